//go:build browser

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// awaitsDraft waits until the server has some text, as it does within a moment of each key.
func (b *tab) awaitsDraft(text string) {
	b.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		if kept, _ := contents(filepath.Join(b.store, "local/drafts")); strings.Contains(fmt.Sprint(kept), text) {
			return
		} else if time.Since(start) > time.Minute {
			b.Fatalf("the drafts are %v", kept)
		}
	}
}

// another opens a second tab, which shares no storage of the first's own.
func (b *tab) another(s *server) *tab {
	ctx, closeTab := chromedp.NewContext(b.ctx)
	b.Cleanup(func() { closeTab(); <-ctx.Done() })
	return b.enter(ctx, chromium{ctx}, s)
}

func (u *user) restart(s *server) *server {
	u.must(s.cmd.Process.Signal(os.Interrupt))
	u.must(s.cmd.Wait())
	return u.serve()
}

func TestBrowserDraftOutlivesItsTabAndItsServer(t *testing.T) {
	u := newUser(t)
	u.write("notes/reel.md", "# Reel\n\nFirst.\n")
	u.write("notes/gone.md", "# Gone\n")
	first := u.serve()
	b := u.browse(first)
	for _, typed := range [][3]string{{"/new", "title", "Half a thought"}, {"/edit/reel", "text", "Mine."}, {"/edit/gone", "text", "Rescue me."}} {
		b.open(typed[0])
		b.paste("[name="+typed[1]+"]", typed[2])
		b.awaitsDraft(typed[2])
	}
	u.must(os.Rename(filepath.Join(u.store, "notes/reel.md"), filepath.Join(u.store, "notes/spool.md")))
	u.must(os.Remove(filepath.Join(u.store, "notes/gone.md")))

	b = b.another(u.restart(first))
	b.sees("#unsaved details", "Rescue me.")
	b.inspect("unsaved")
	b.click(`#unsaved a[href$="/new"]`)
	b.holds("[name=title]", "Half a thought")
	for _, address := range []string{"/edit/spool", "/edit/reel"} {
		b.open(address)
		b.sees("[name=text]", "Mine.")
	}
	b.click("#editor .primary")
	b.arrives("/notes/spool")
	b.sees(".prose", "Mine.")
	b.open("/")
	b.until(`!document.querySelector("#unsaved").textContent.includes("Reel")`)
}

func TestBrowserKeepsKeysTypedBeforeItsScript(t *testing.T) {
	u := newUser(t)
	b := u.browse(u.serve())
	// The page is built anew without its script, typed into, and only then given the script.
	typeEarly := func(text string) {
		b.open("/patches")
		b.eval(fmt.Sprintf(`fetch(%q).then((r) => r.text()).then((html) => {
			document.body.replaceWith(new DOMParser().parseFromString(html, "text/html").body);
			document.querySelector("[name=title]").value = %q;
			return import(%q);
		}).then(() => { window.isReady = true }); null`, b.base+"/new", text, b.base+"/assets/editor.js"))
		b.until("window.isReady")
	}
	typeEarly("Early")
	b.holds("[name=title]", "Early")
	typeEarly(" again")
	b.holds("[name=title]", "Early again")
}

func TestBrowserOpensALongPasteInASecondTab(t *testing.T) {
	u := newUser(t)
	u.write("notes/quoted.md", "# Quoted\n\n```\n"+ledgerFault+"\n```\n")
	s := u.serve()
	b := u.browse(s)
	paste := strings.Repeat(strings.Repeat("step [ok]: ", 14)+"\n", 50) + ledgerFault
	b.paste("#q", paste)
	b.sees(".hit.sure", "Quoted")
	b.until(`location.search.includes("unsupported")`)
	address := b.text("location.search")
	b = b.another(s)
	b.open("/" + address)
	b.holds("#q", paste)
	b.sees(".hit.sure", "Quoted")
}

func TestBrowserMergesWhatDoesNotOverlap(t *testing.T) {
	u := newUser(t)
	note := func(top, end string) string {
		return "# Long\n\n" + top + "\n" + strings.Repeat("\nA line.\n", 100) + "\n" + end + "\n"
	}
	u.write("notes/long.md", note("Top.", "End."))
	b := u.browse(u.serve())
	b.open("/edit/long")
	b.paste("[name=text]", "Mine.\n")
	u.write("notes/long.md", note("Their top.", "End."))
	b.comeBack()
	b.sees("#meanwhile", "keeps both changes")
	b.click("#editor .primary")
	b.arrives("/notes/long")
	if now := u.read("notes/long.md"); !strings.Contains(now, "Their top.") || !strings.Contains(now, "Mine.") {
		t.Fatalf("the file is %s", now)
	}

	u.write("notes/long.md", note("Top.", "End."))
	b.open("/edit/long")
	b.eval(`{ const field = document.querySelector("[name=text]"); field.value = field.value.replace("End.", "My end.");
		field.dispatchEvent(new Event("input", { bubbles: true })) }`)
	u.write("notes/long.md", note("Their top.", "Their end."))
	b.click("#editor .primary")
	b.sees("#refusal", "changed while you were editing")
	b.until(`!document.querySelector("#editor").ariaBusy`)
	b.sees("#conflict del", "Their end.")
	b.sees("#conflict ins", "My end.")
	b.until(`!document.querySelector("#conflict").textContent.includes("top")`)
	b.click("#overwrite")
	b.arrives("/notes/long")
	trash, err := contents(filepath.Join(u.store, "local/trash"))
	if now := u.read("notes/long.md"); !strings.HasSuffix(now, note("Their top.", "My end.")) || !strings.Contains(fmt.Sprint(trash), "Their end.") {
		t.Errorf("the file is %s, and the trash %v, %v", now, trash, err)
	}
}

func TestBrowserRefusesAnEditThatBreaksTheFields(t *testing.T) {
	u := newUser(t)
	const text = "---\ntitle: Reel\nstatus: active\n---\nFirst.\n"
	u.write("notes/reel.md", text)
	b := u.browse(u.serve())
	b.open("/edit/reel")
	for broken, complaint := range map[string]string{strings.Replace(text, "active", "bogus", 1): "bogus", strings.Replace(text, "---\nFirst", "First", 1): "Line 1"} {
		b.eval(fmt.Sprintf(`{ const field = document.querySelector("[name=text]"); field.value = %q;
			field.dispatchEvent(new Event("input", { bubbles: true })) }`, broken))
		b.sees("#rendered .notice", complaint)
		b.click("#editor .primary")
		b.sees("#refusal", complaint)
	}
	if now := u.read("notes/reel.md"); now != text {
		t.Errorf("the file is %q", now)
	}
}

func TestBrowserMakesOneNoteAfterALostAnswerAndARestart(t *testing.T) {
	u := newUser(t)
	first := u.serve()
	b := u.browse(first)
	b.open("/new")
	b.paste("[name=title]", "Single")
	b.paste("[name=summary]", "Only once.")
	b.holdAnswers()
	b.click("#editor .primary")
	b.until(`fetch("` + b.base + `/").then((r) => r.text()).then((html) => { window.isSaved = html.includes("Only once.") }, () => {}), window.isSaved`)
	b.until(`window.isHeld`)
	b.eval(`lose()`)
	b.sees("#refusal", "does not answer")
	b.awaitsDraft("sending note")

	b = b.another(u.restart(first))
	b.open("/new")
	b.paste("[name=summary]", " Truly.")
	b.click("#editor .primary")
	b.sees("#refusal", "your earlier try was saved as")
	b.holds("[name=summary]", "Only once. Truly.")
	if notes, err := contents(filepath.Join(u.store, "notes")); len(notes) != 1 {
		t.Errorf("the notes are %v, %v", notes, err)
	}
}

func TestBrowserFitsANoteOnAPhone(t *testing.T) {
	u := newUser(t)
	u.write("notes/wide.md", "---\ntitle: Wide\n"+strings.Repeat("a_long_key_", 8)+": value\n---\n| 症状 | 处理 |\n|---|---|\n| "+
		strings.Repeat("磁带机无法读取", 12)+" | 重启 |\n\n- [x] Clean the head\n- [ ] Thread the tape\n")
	b := u.browse(u.serve())
	b.open("/notes/wide")
	b.inspect("wide")
	b.do(chromedp.EmulateViewport(375, 760))
	b.until(`(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth)(document.querySelector(".prose table"))`)
	b.until(`[...document.querySelectorAll(".prose input")].map((box) => box.checked).join() === "true,false"`)
	b.until(`!document.querySelector(".prose").textContent.includes("[")`)
}
