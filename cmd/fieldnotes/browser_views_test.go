//go:build browser

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestBrowserShowsTheSubjectThatAReplySpeaksOf(t *testing.T) {
	b, pages := furnishedTab(t)
	b.open(pages["project"])
	b.until(`document.querySelector("video").duration === 3`)
	const takes = "../reports/harbour/film/takes/"
	b.write(takes+"t1.wav", strings.Replace(silence(), "\x40\x1f\x00\x00\x40\x1f", "\x80\x3e\x00\x00\x80\x3e", 1))
	b.write(takes+"t2.wav", silence())
	b.comeBack()
	b.until(`[...document.querySelectorAll("video")].map((video) => video.duration).join() === "1.5,3"`)

	// A cut that has not changed plays on.
	b.eval(`document.querySelector("video").currentTime = 1`)
	result[struct{}](b.user, "", "review", "reply", b.lastNote("harbour/film").ID, "Twice as fast.")
	b.comeBack()
	b.sees(".reply", "Twice as fast.")
	b.until(`document.querySelector("video").currentTime === 1`)

	b.open(pages["article"])
	const report = "../sites/harbour/reports/tolls/report.json"
	b.write(report, strings.ReplaceAll(b.read(report), "the harbour master", "the lock keeper"))
	b.comeBack()
	b.sees("[id^=cite-]", "the lock keeper")
}

func TestBrowserFollowsLinksAndNeverAGuess(t *testing.T) {
	u := newUser(t)
	filler := strings.Repeat("More words.\n\n", 60)
	u.write("notes/2026-03-03-lock-2.md", "# Another lock\n")
	u.write("notes/sub/start.md", "[Down](#fix) [Guide](../../../docs/guide.md#second-step) ![A dot](img/dot.svg)\n\n"+
		filler+"## Fix / workaround\n\n"+filler)
	u.write("notes/sub/img/dot.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>`)
	guide := u.write("../docs/guide.md", "# Guide\n\n"+filler+"## Second step\n\n"+filler)
	result[struct{}](u, "", "review", "add", u.write("../private/diary.md", "Words.\n"), "From the command line.")
	b := u.browse(u.serve("--include", filepath.Dir(guide)))
	b.open("/notes/2026-03-03-lock")
	b.sees("#error", "deleted")

	const isAtHeading = `Math.abs(document.querySelector(".prose h2").getBoundingClientRect().top) < 50`
	b.open("/notes/sub/start")
	b.until(`document.querySelector(".prose img[alt='A dot']").naturalWidth === 9`)
	b.click(".prose a")
	b.until(isAtHeading)
	b.click(".prose a:nth-of-type(2)")
	b.arrives("/notes/docs/guide")
	b.until(isAtHeading)

	b.open("/reviews")
	b.sees(".notice", "diary.md")
	b.until(`!document.querySelector("a[href*=diary]")`)
	b.click("#documents a")
	b.sees("#text", "Second step")
}

func TestBrowserLocatesEachOfOverlappingNotes(t *testing.T) {
	b, _ := reviewedTab(t)
	ids := map[string]string{}
	for _, quote := range []string{"One two three", "two"} {
		ids[quote] = result[reviewed](b.user, "", "review", "add", "doc", "Why?", "--quote", quote).ID
	}
	b.reload()
	for quote, id := range ids {
		b.click("#note-" + id + " [data-show]")
		b.until(`[...document.querySelectorAll(".chosen")].map((m) => m.textContent).join("") === "` + quote + `"`)
	}
	reached := map[string]bool{}
	for range 2 {
		b.click("#text mark:nth-of-type(2)")
		reached[b.text(`document.activeElement.dataset.id`)] = true
	}
	if !reached[ids["two"]] || !reached[ids["One two three"]] {
		t.Errorf("the passage leads to %v", reached)
	}
}

func TestBrowserShowsOutputAsItWasPrinted(t *testing.T) {
	u := newUser(t)
	const log = "Traceback (most recent call last):\n  File \"/app/__main__.py\", line 3, in <module>\n" +
		"    run(*a, *b)\nKeyError: 'x'"
	u.write("notes/log.md", log+"\n\n| 名称 | 说明 | 原因 | 处理 | 状态 | 备注 |\n|-|-|-|-|-|-|\n"+
		strings.Repeat("| 磁盘空间不足无法写入", 6)+" |\n\n```console\n$ kubectl get pods\n"+
		"NAME                       READY   STATUS             RESTARTS   AGE\n```\n\nThen run `df -i`.\n")
	b := u.browse(u.serve())
	b.do(chromedp.EmulateViewport(375, 760))
	b.open("/notes/log")
	b.sees("pre", log)
	b.until(`document.querySelector("td").clientWidth > 100 && document.documentElement.scrollWidth <= innerWidth`)
	b.until(`document.querySelectorAll("pre code")[1].getClientRects().length === 2`)
	b.eval(`navigator.clipboard.writeText = async (text) => { window.copied = text }; null`)
	for button, command := range map[string]string{"table + .code .copy": "kubectl get pods", "p .copy": "df -i"} {
		b.click(button)
		b.until(fmt.Sprintf(`window.copied === %q`, command))
	}
	b.inspect("output")
}

func TestBrowserHelpsANewUser(t *testing.T) {
	u := newUser(t)
	store := filepath.Join(u.home, "my store")
	u.must(os.Mkdir(store, 0o755))
	s := u.serve("--store", store)
	b := u.browse(s)
	b.sees(".store", store)
	u.script(b.text(`document.querySelector(".empty pre").textContent`))
	b.comeBack()
	b.sees(".hit", "What went wrong")

	u.write("../docs/guide.md", "# A guide\n")
	u.write("../my store/config.jsonc", `{"field-notes": {"include": ["../docs"]}}`)
	b.comeBack()
	b.sees(".hit", "A guide")

	b.open("/review?article=harbour/none")
	b.until(`document.querySelector("#error").innerText.startsWith('"harbour/none"')`)

	// To a browser, localhost is another site than 127.0.0.1.
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><a href="`+s.origin+`/?q=guide">A link</a>`)
	}))
	defer elsewhere.Close()
	u.must(b.driver.open(strings.Replace(elsewhere.URL, "127.0.0.1", "localhost", 1)))
	b.click("a")
	b.sees("h1", "another site")
	b.inspect("doorstep")
	b.click("a")
	b.sees(".hit", "A guide")
}

func TestBrowserEmptyPagesGiveCommandsThatWork(t *testing.T) {
	u := newUser(t)
	u.write("../shop/app.conf", "ledger = off\n")
	u.script("cd shop && git init -q && git add . && git commit -qm start && echo 'ledger = wal' > app.conf")
	b := u.browse(u.serve())
	for page, then := range map[string]string{
		"/patches": "What it mends", "/canvas": "0 of 1 done", "/journal": "What you chose",
	} {
		b.open(page)
		u.script("cd shop && " + b.text(`document.querySelector(".empty [data-copy]").dataset.copy`))
		b.comeBack()
		b.sees(".card, .timeline", then)
	}
}

// keepAPatch registers an edit together with its diff.
func (u *user) keepAPatch() (id string) {
	u.Helper()
	tree := filepath.Dir(u.write("../relay/relay.py", "import os\nworkers = 1\nqueue = []\n"))
	u.script("cd relay && git init -q && git add . && git commit -qm start")
	u.write("../relay/relay.py", "import os\nworkers = os.cpu_count() or 2\nqueue = []\n")
	return result[struct{ ID string }](u, "", "--core-root", tree, "new", "--patch-kind", "bugfix", "--from-git",
		"--title", "Use every core", "--summary", "One worker cannot keep up.").ID
}

func TestBrowserShowsAPatchsDiff(t *testing.T) {
	u := newUser(t)
	u.keepAPatch()
	b := u.browse(u.serve("--core-root", filepath.Join(u.home, "relay")))
	b.open("/patches")
	b.click("article h2 a")
	b.sees("#diff del", "-workers = 1")
	b.sees("#diff ins", "+workers = os.cpu_count() or 2")
	u.script("cd relay && git checkout -q .")
	b.comeBack()
	b.sees(".facts", "MISSING")
	b.sees(".command", "patch apply")
	b.inspect("patch")
	if now := u.read("../relay/relay.py"); strings.Contains(now, "cpu_count") {
		t.Errorf("looking at the patch has applied it: %q", now)
	}
}

func TestBrowserShowsAJournalsDamage(t *testing.T) {
	u := newUser(t)
	lines := slices.Delete(journalLines("text", 1, 14), 1, 11)
	lines[2] = strings.Replace(lines[2], "text13x", "forged", 1)
	u.writeJournal(lines)
	u.write("../shop/kept", "")
	u.script("cd shop && fieldnotes --store ../store journal append --type decision --text Elsewhere.")
	b := u.browse(u.serve())
	b.paste("#q", "forged")
	b.sees(".hit .badge", "changed")
	b.click(".hit a")
	b.sees(".timeline .chosen", "changed after it was written")
	b.sees(".timeline li:not(.chosen)", "n00002 to n00011 are missing before it")
	b.until(`document.querySelectorAll(".timeline .notice").length === 2`)
	b.inspect("damage")
	b.until(`document.querySelector(".tabs a:not([aria-current])").textContent === "shop"`)
	b.click(".tabs a:not([aria-current])")
	b.sees(".timeline", "Elsewhere.")
}

func TestBrowserStaysInItsJournalAndPagesBothWays(t *testing.T) {
	u := newUser(t)
	u.writeJournal(slices.Insert(journalLines("text", 1, 150), 50, "{\n"))
	u.write("../shop/kept", "")
	b := u.browse(u.serve())
	b.open("/journal")
	b.sees(".timeline .torn", "line 51 is torn")
	u.script("cd shop && fieldnotes --store ../store journal append --type decision --text Elsewhere.")
	b.comeBack()
	b.sees(".tabs a:not([aria-current])", "shop")
	b.click("#older")
	b.sees(".timeline", "text1x")
	b.inspect("older")
	b.click("#newer")
	b.sees(".timeline", "text150x")
}
