//go:build browser

package main

import (
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const seriousViolations = `axe.run({ preload: false, resultTypes: ["violations"] }).then(({ violations }) => violations
	.filter(({ impact }) => impact === "serious" || impact === "critical")
	.flatMap(({ id, nodes }) => nodes.map((node) => id + ": " + node.html + " " + node.failureSummary)).join("\n"))`

// inspect checks that the page, as it is now, fits and is accessible. Colours depend on the theme and the layout on
// the width, so two looks cover both; the other two are only for pictures.
func (b *tab) inspect(name string) {
	b.Helper()
	axe, err := os.ReadFile(os.Getenv("AXE"))
	if err != nil {
		b.Fatalf("AXE names no copy of axe.min.js (%v); run `make browser-test`", err)
	}
	b.eval(string(axe) + ";null")
	type look struct {
		theme string
		width int64
	}
	looks := []look{{"dark", 375}, {"light", 1200}}
	if os.Getenv("SCREENSHOTS") != "" {
		looks = append([]look{{"light", 375}, {"dark", 1200}}, looks...)
	}
	for _, l := range looks {
		theme := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: l.theme}}
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: theme})
		b.must(err)
		b.do(chromedp.EmulateViewport(l.width, 760))
		b.until(`[...document.querySelectorAll("html, .board")].every((e) => e.scrollWidth <= e.clientWidth)`)
		const isDark = `getComputedStyle(document.body).color.match(/\d+/)[0] > 128`
		b.until(fmt.Sprintf("%s === %t", isDark, l.theme == "dark"))
		if found := b.text(seriousViolations); found != "" {
			b.Errorf("%s, %+v:\n%s", name, l, found)
		}
		b.picture(fmt.Sprintf("%s-%s-%d", name, l.theme, l.width))
	}
}

func (b *tab) inspectAll(pages map[string]string) {
	b.Helper()
	for name, path := range pages {
		b.open(path)
		b.inspect(name)
	}
}

func TestBrowserPagesFitAndAreAccessible(t *testing.T) {
	b, pages := furnishedTab(t)
	pages["error"], pages["new"], pages["edit"] = "/notes/none", "/new", "/edit/retry"
	pages["unsure"], pages["list"] = "/?q=spool+rotation+hangs", pages["canvas"]+"?view=list&box=worker"
	pages["log"] = pages["canvas"] + "?view=log&box=drift-1"
	pages["failure"], pages["failures"] = "/failures/"+b.mendAFailure(), "/failures"
	b.inspectAll(pages)
	b.open(pages["article"])
	b.selectText("closed until", "closed until")
	b.click("#annotate")
	b.paste("#draft", "Which spring?")
	b.inspect("composer")
}

func TestBrowserEmptyPagesFitAndAreAccessible(t *testing.T) {
	u := newUser(t)
	pages := map[string]string{}
	for _, page := range []string{"", "failures", "patches", "reviews", "canvas", "journal"} {
		pages["empty-"+page] = "/" + page
	}
	u.browse(u.serve()).inspectAll(pages)
}
