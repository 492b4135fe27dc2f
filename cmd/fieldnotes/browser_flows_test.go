//go:build browser

package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// The flows share one browser, since Firefox takes long to start.
func TestBrowserMainFlows(t *testing.T) {
	inBothBrowsers(t, func(b *tab, pages map[string]string) {
		b.recordsAPasteAndFindsItAgain()
		b.editsBesideAnotherWriter()
		b.reviewsAPassage(pages["article"])
		b.steersAPlan(pages["canvas"])
	})
}

func (b *tab) recordsAPasteAndFindsItAgain() {
	const fault = "capstand: error: cannot thread reel 7: tension arm jammed"
	paste := strings.Repeat("winding on\n", 30) + fault + "\n"
	b.paste("#q", paste)
	b.click("#record")
	b.arrives("/new")
	b.paste("[name=title]", "The tension arm jams")
	b.reload()
	b.holds("[name=title]", "The tension arm jams")
	b.sees("#rendered pre", fault)
	b.paste("[name=summary]", "Free the arm.")
	b.sees("#rendered .lead", "Free the arm.")
	b.click("#editor .primary")
	b.arrives("the-tension-arm-jams")
	body := result[struct{ Body string }](b.user, "", "show", "the-tension-arm-jams").Body
	if !strings.Contains(body, fault+"\n```\n\n## Root cause") || strings.Count(body, "winding") > 2 {
		b.Errorf("the note says %q", body)
	}

	b.open("/")
	b.paste("#q", paste)
	b.press(kb.ArrowDown + kb.Enter)
	b.arrives("the-tension-arm-jams")
	b.back()
	b.holds("#q", paste)
	b.sees(".hit.sure", "The tension arm jams")
}

func (b *tab) editsBesideAnotherWriter() {
	const file, text = "notes/reel.md", "---\r\ntitle: Reel\r\nowner: me # kept\r\n---\r\nFirst.\r\n"
	b.write(file, text)
	b.open("/notes/reel")
	b.click("#edit")
	b.arrives("/edit/reel")
	b.paste("[name=text]", "**Mine.**\n")
	b.sees("#rendered strong", "Mine.")
	b.write(file, text+"Theirs.\r\n")
	b.click("#editor .primary")
	b.sees("#refusal", "changed while you were editing")
	b.reload()
	b.sees("#conflict del", "Theirs.")
	b.sees("[name=text]", "**Mine.**")
	if now := b.read(file); now != text+"Theirs.\r\n" {
		b.Errorf("after the conflict the file is %q", now)
	}
	b.click("#overwrite")
	b.arrives("/notes/reel")
	b.sees(".prose strong", "Mine.")
	if now := b.read(file); !strings.HasSuffix(now, "First.\r\n**Mine.**\r\n") || !strings.Contains(now, "# kept\r\n") {
		b.Errorf("the file is %q", now)
	}
}

func (b *tab) reviewsAPassage(article string) {
	b.open(article)
	b.selectText("closed until", "closed until")
	b.click("#annotate")
	b.save("Which spring?")
	b.sees("#text mark", "closed until")
	id := b.lastNote("harbour/tolls").ID
	b.paste("#reply-"+id, "Next year's.")
	b.open("/patches")
	b.back()
	b.holds("#reply-"+id, "Next year's.")
	b.click("#toggle-" + id)
	b.sees(".closed .reply", "Next year's.")
	if n := b.lastNote("harbour/tolls"); n.Anchor.Quote != "closed until" || n.Status != "resolved" {
		b.Errorf("%+v", n)
	}
}

func (b *tab) steersAPlan(canvas string) {
	b.openPlan(canvas)
	b.click("#tile-sweep")
	b.paste("#note-sweep", "Nightly")
	b.write("../uploader/sweep.go", "package main\n")
	b.sees("#tile-sweep", "doing")
	b.click("#send-note")
	b.sees("#tile-sweep", "noted")
	edits := result[planView](b.user, "", "canvas").UserEdits
	if !slices.Equal(edits, []string{"Note on box sweep: Nightly"}) {
		b.Errorf("the agent will read %q", edits)
	}
}

func TestBrowserNamesSimilarNotesAfterSaving(t *testing.T) {
	const body = "## Symptom\n\n```\n" + ledgerFault + "\n```\n"
	u := newUser(t)
	u.write("notes/twin.md", "# The <b>ledger</b> will not open\n\n"+body)
	u.write("notes/kettle.md", "# Descale the kettle\n")
	b := u.browse(u.serve())
	b.open("/new")
	b.paste("[name=title]", "Ledger trouble")
	b.paste("[name=summary]", "The ledger will not open.")
	b.eval(`document.querySelector("[name=body]").value = ""`)
	b.paste("[name=body]", body)
	b.click("#editor .primary")
	b.arrives("ledger-trouble")
	b.sees("#alike a", "The <b>ledger</b> will not open")
	b.sees("#alike .command", " note merge twin ")
	b.until(`document.querySelectorAll("#alike li").length === 1`)
	b.inspect("similar")

	// A note that has gone since is left out.
	b.open("/notes/twin?similar=gone&similar=twin")
	b.until(`document.querySelector("article") && !document.querySelector("#alike")`)
}

func TestBrowserRefusesANewSecret(t *testing.T) {
	u := newUser(t)
	oldKey, newKey := "ghp_"+strings.Repeat("aB3dE6", 6), "ghp_"+strings.Repeat("Zy9xW8", 6)
	u.write("notes/keys.md", "# Keys\n\n"+oldKey+"\n")
	b := u.browse(u.serve())
	b.open("/edit/keys")
	b.paste("[name=text]", newKey)
	b.click("#editor .primary")
	b.sees("#refusal", "line 4")
	u.write("notes/keys.md", "# Keys\n\n"+oldKey+"\n\nTheirs.\n")
	b.comeBack()
	b.sees("#conflict del", "Theirs.")
	b.inspect("conflict")
	u.write("notes/keys.md", "# Keys\n\n"+oldKey+"\n")
	if strings.Contains(u.read("notes/keys.md"), newKey) {
		t.Error("the secret was written")
	}
	b.click("#anyway")
	b.arrives("/notes/keys")
	b.sees(".prose", newKey)

	b.open("/new")
	b.press("Leak" + kb.Tab + newKey + kb.Enter)
	b.sees("#refusal", "nothing was written")
}

func TestBrowserWritesInTheUsersStoreFromAProject(t *testing.T) {
	u := newUser(t)
	u.write("../shop/kept", "")
	u.script("cd shop && fieldnotes init")
	serve := exec.Command(binary, "serve")
	serve.Dir, serve.Env = filepath.Join(u.home, "shop"), u.env
	b := u.browse(startServer(t, serve))
	b.open("/new")
	b.press("Everywhere" + kb.Tab + "A fault of the tool.")
	b.eval(`document.querySelector("[name=store]").value = "user"`)
	b.click("#editor .primary")
	b.sees(".facts", "your store")
	b.click("#edit")
	b.arrives("/edit/")
	b.paste("[name=text]", "Amended.")
	b.click("#editor .primary")
	b.sees(".prose", "Amended.")
	u.script("grep -q Amended .local/share/fieldnotes/notes/*-everywhere.md && ! grep -rq Everywhere shop")
}
