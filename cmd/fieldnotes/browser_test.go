//go:build browser

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

type placedNote struct {
	ID, Text, Author, Status string
	Anchor                   struct {
		Kind, Section, Quote, Prefix, File, Take, Entry string
		T                                               float64
	}
	Placed struct {
		How  string
		Line int
	}
}

// lastNote asks the command line for the newest note on a target.
func (b *tab) lastNote(target string) placedNote {
	b.Helper()
	notes := result[struct{ Notes []placedNote }](b.user, "", "review", target).Notes
	return notes[len(notes)-1]
}

func TestBrowserPastesAndFinds(t *testing.T) {
	b, _ := furnishedTab(t)
	log, err := os.ReadFile(filepath.Join("..", "..", "docs", "example", "paste.log"))
	b.must(err)
	b.paste("#q", string(log))
	b.sees(".hit.sure", "the inodes ran out")
	b.sees(".hit.sure mark", "space")
	b.press(kb.ArrowDown + kb.Enter)
	b.sees("h1", "the inodes ran out")

	b.open("/?type=patch&q=spool")
	b.eval(`document.querySelector("#q").select()`)
	b.press("depot link")
	b.sees(".hit:first-of-type", "Slow links")
	b.press(kb.Enter)
	b.until(`location.pathname.endsWith("/notes/timeout")`)

	b.open("/?type=observation")
	b.paste("#q", strings.Repeat("-", 400)+"\nENOSPC")
	b.click("#unfiltered")
	b.sees(".hit", "the inodes ran out")
	b.sees("#q", "ENOSPC")
}

func TestBrowserScrollsToTheSection(t *testing.T) {
	b, _ := furnishedTab(t)
	filler := strings.Repeat("More words.\n\n", 80)
	b.write("notes/faq.md", "# FAQ\n## Mail is late\n"+filler+"## Tape is stuck\nThe capstan slips.\n\n"+filler)
	b.paste("#q", "capstan slips")
	b.sees(".hit h2", "Tape is stuck")
	b.press(kb.Enter)
	b.sees("#section", "Tape is stuck")
	b.until(`scrollY > 1000 && Math.abs(document.querySelector("#section").getBoundingClientRect().top - 100) < 100`)
}

func TestBrowserSelectionIsPlacedExactly(t *testing.T) {
	b, pages := furnishedTab(t)
	b.open(pages["article"])
	b.selectText("closed until", "closed until")
	b.click("#annotate")
	b.save("Which spring?")
	b.sees("#text mark", "closed until")
	if n := b.lastNote("harbour/tolls"); n.Placed.How != "exact" || n.Author != "operator" ||
		n.Anchor.Section != "plans" || n.Anchor.Quote != "closed until" ||
		!strings.HasSuffix(n.Anchor.Prefix, "👩‍🔧 West quay: ") {
		t.Errorf("%+v", n)
	}

	// A triple click also takes in the start of the next block, which is another section.
	b.tripleClick("#text p:not(.lead)")
	b.click("#annotate")
	b.save("How much?")
	if n := b.lastNote("harbour/tolls"); n.Anchor.Section != "summary" ||
		n.Anchor.Quote != "Small boats carry most of the cost." {
		t.Errorf("%+v", n)
	}

	b.write("notes/odd.md", "---\r\ntitle: Odd\r\n---\r\n# Top 🎉\r\n\r\n"+
		"🇬🇧 é 𝒳 very **bold** R&amp;D \\* and\r\n`code` here.\r\n\r\n- see <https://example.com/a> now\r\n\r\n"+
		"| a |\r\n|---|\r\n| 😀 cell `x\\|y` |\r\n\r\n```\r\n😀\tfenced line\r\n```\r\n")
	b.open("/review?document=odd")
	for i, test := range []struct {
		first, last, quote string
		line               int
	}{
		{"very", "here", "very **bold** R&amp;D \\* and\n`code` here", 6},
		{"&", "*", "&amp;D \\*", 6},
		{"example", "now", "example.com/a> now", 9},
		{"cell", "y", "cell `x\\|y", 13},
		{"Top", "🎉", "Top 🎉", 4},
		{"fenced", "fenced", "fenced", 16},
	} {
		b.selectText(test.first, test.last)
		b.shortcut("n")
		b.save(fmt.Sprint("Note ", i))
		if n := b.lastNote("odd"); n.Placed.How != "exact" || n.Anchor.Quote != test.quote ||
			n.Placed.Line != test.line {
			t.Errorf("want %+v, got %+v", test, n)
		}
	}
}

func TestBrowserNeverMovesANoteToALookalike(t *testing.T) {
	b, _ := reviewedTab(t)
	const money, fixed = "## Money\n\n%s\n\n", "## %s\n\n### Fixed\n\nMinor bug fixes.\n\n"
	b.write("notes/doc.md", fmt.Sprintf(money+fixed, "The firm has never paid its share.", "1.1"))
	b.reload()
	for _, quote := range []string{"never", "Minor bug fixes."} {
		b.selectText(quote, quote)
		b.click("#annotate")
		b.save("On " + quote)
	}
	b.write("notes/doc.md", fmt.Sprintf(money+fixed+fixed+"Come whenever.\n", "Nothing is owed.", "1.2", "1.1"))
	b.comeBack()
	b.sees(".placed-orphaned", "On never")
	b.until(`document.querySelectorAll("#text mark").length === 1 &&
		document.querySelector("#text h2:nth-of-type(3) ~ p mark").textContent === "Minor bug fixes."`)
}

func TestBrowserNotesOneOfSeveralLikePassages(t *testing.T) {
	b, _ := reviewedTab(t)
	steps := strings.Repeat("Check the gauge before you go on. Drain the tank slowly. Wait until the lamp is green.\n\n", 3)
	b.write("notes/doc.md", steps)
	b.sees("#text", "Drain")
	b.selectText("Drain", "Drain")
	b.click("#annotate")
	b.save("Why a third time?")
	b.write("notes/doc.md", "First.\n\n"+steps)
	b.sees("#text p:nth-of-type(4) mark", "Drain")
	if n := b.lastNote("doc"); n.Placed.How != "exact" || n.Placed.Line != 7 {
		t.Errorf("%+v", n)
	}
}

func TestBrowserShowsNoMarkdownOnACard(t *testing.T) {
	b, _ := reviewedTab(t)
	b.write("notes/doc.md", "Run it **with `read_timeout`** as [the guide](guide.md) says, R&amp;D.\n")
	b.sees("#text", "guide")
	b.selectText("with", "D")
	b.click("#annotate")
	b.save("Why <b>?")
	const words = "“with read_timeout as the guide says, R&D”"
	b.sees("button.where", words)
	b.run("", "review", "reply", b.lastNote("doc").ID, "It is **gone**; see `run.sh`.")
	b.write("notes/doc.md", "Nothing.\n")
	b.sees(".placed-orphaned .where", words)
	b.sees(".reply strong", "gone")
	b.sees(".reply code", "run.sh")
	b.inspect("card")
}

func TestBrowserKeepsASelectionOnlyOnItsWords(t *testing.T) {
	b, ids := reviewedTab(t, "A.")
	b.selectText("three", "six")
	b.run("", "review", "reply", ids[0], "Seen.")
	b.sees(".reply", "Seen.")
	b.sees("#annotate", "selection")
	b.write("notes/doc.md", "Zero.\n\nOne two three four.\n\nFive six.\n")
	b.sees("#text", "Zero")
	b.until(`getSelection().isCollapsed && document.querySelector("#annotate").hidden`)
}

func TestBrowserKeepsWhatWasTypedOnAConflict(t *testing.T) {
	b, pages := furnishedTab(t)
	b.open(pages["article"])
	b.stopFollowing()
	b.paste(".thread textarea", "Half a reply")
	b.selectText("Dredging", "doubled")
	b.click("#annotate")
	b.paste("#draft", "Since when?")
	result[struct{}](b.user, "", "review", "add", "harbour/tolls", "Meanwhile.", "--as", "agent")
	b.click("#composer .primary")
	b.sees("#toast", "reloaded")
	b.sees(".thread", "Meanwhile.")
	b.sees("#draft", "Since when?")
	b.sees(".thread textarea", "Half a reply")
	if n := b.lastNote("harbour/tolls"); n.Text != "Meanwhile." {
		t.Errorf("the refused note was written: %+v", n)
	}
	b.click("#composer .primary")
	b.sees("#text mark", "Dredging doubled")
	if said := b.text(`document.querySelector("#toast").textContent`); said != "" {
		t.Errorf("after the note is saved, the page says %q", said)
	}
}

func TestBrowserKeepsAReplyToANoteThatWasClosedOrDeleted(t *testing.T) {
	b, pages := furnishedTab(t)
	id := b.lastNote("harbour/film").ID
	b.open(pages["project"])
	b.stopFollowing()
	b.paste(".thread textarea", "Only on the left.")
	result[struct{}](b.user, "", "review", "resolve", id)
	b.click(".thread [value=reply]")
	b.sees(".closed textarea", "Only on the left.")

	result[struct{}](b.user, "", "review", "delete", id)
	b.click(".thread [value=reply]")
	b.sees("#draft", "Only on the left.")
	b.click("#composer .primary")
	b.sees(".thread .said", "Only on the left.")
}

func TestBrowserShowsTheAgentsReplyLive(t *testing.T) {
	b, pages := furnishedTab(t)
	b.open(pages["project"])
	result[struct{}](b.user, "", "review", "reply", b.lastNote("harbour/film").ID, "Raised by 3 dB.")
	b.sees(".reply:has(.is-agent)", "Raised by 3 dB.")
}

func TestBrowserLoadsNothingThatANoteNames(t *testing.T) {
	u := newUser(t)
	var asked atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { asked.Add(1) }))
	defer elsewhere.Close()
	u.write("notes/odd.md", strings.ReplaceAll(`![chart](THERE/a.png)
<img src="THERE/b.png" onerror="window.ran = true">

<script>window.ran = true</script><link rel="stylesheet" href="THERE/c.css">
`, "THERE", elsewhere.URL))
	b := u.browse(u.serve())
	for _, path := range []string{"/notes/odd", "/review?document=odd", "/?q=script"} {
		b.open(path)
		b.sees("main", "<script>")
		b.until(`document.readyState === "complete" && !window.ran`)
	}
	if count := asked.Load(); count > 0 {
		t.Errorf("%d requests went elsewhere", count)
	}
}

func TestBrowserWorksAThreadByKeyboard(t *testing.T) {
	b, _ := furnishedTab(t)
	b.open("/review?article=harbour/quays")
	b.shortcut("n")
	b.do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(kb.ModifierShift)))
	b.press("two" + kb.Tab + "Three?" + kb.Tab + kb.Enter)
	b.until(`document.activeElement.matches(".thread")`)
	if n := b.lastNote("harbour/quays"); n.Text != "Three?" || n.Anchor.Quote != "two" {
		t.Errorf("%+v", n)
	}
	b.press(kb.Tab + kb.Tab + "Count again." + kb.Tab + kb.Enter)
	b.sees(".reply", "Count again.")

	_, err := chromedp.CallBrowser(b.ctx, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: "granted",
	})
	b.must(err)
	b.press(kb.Tab + kb.Enter)
	b.sees(".thread.closed", "resolved")
	b.press(kb.Enter)
	b.sees(".thread:not(.closed)", "Resolve")

	b.click("#brief")
	b.sees("#toast", "Copied")
	brief := b.text(`navigator.clipboard.readText()`)
	if want := b.run("", "review", "harbour/quays").stdout; brief != want {
		t.Errorf("copied %q; want %q", brief, want)
	}
	b.eval(`window.confirm = () => true`)
	b.click(`.thread [value=delete]`)
	b.sees("#threads", "No notes yet")
}

func TestBrowserNotesAMomentOfACut(t *testing.T) {
	b, pages := furnishedTab(t)
	b.open(pages["project"])
	b.until(`document.querySelector("video").duration === 3`)
	b.click("[data-second]")
	b.until(`document.querySelector("video").currentTime === 1.5`)
	b.click("[data-anchor=moment]")
	b.save("Louder.")
	if a := b.lastNote("harbour/film").Anchor; a.Kind != "moment" || a.File != "takes/t1.wav" || a.T != 1.5 ||
		a.Take != "t1" {
		t.Errorf("%+v", a)
	}
	b.run("", "review", "add", "harbour/film", "Late.", "--anchor", `{"kind":"moment","file":"takes/t1.wav","t":42}`)
	b.sees(".thread .notice", "beyond the end: the cut is 3 s long")
	b.until(`document.querySelectorAll(".thread .notice:not(:empty)").length === 1`)
	b.click("[data-anchor=entry]")
	b.save("Start earlier.")
	if n := b.lastNote("harbour/film"); n.Anchor.Entry != "e1" || n.Placed.How != "exact" {
		t.Errorf("%+v", n)
	}
}
