//go:build browser

package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

type point struct{ X, Y float64 }

// aim moves the pointer to the middle of an element.
func (b *tab) aim(selector string) (at point) {
	b.Helper()
	b.sees(selector, "")
	b.must(json.Unmarshal([]byte(b.text(fmt.Sprintf(`((element) => {
		element.scrollIntoView({ block: "nearest" });
		const { x, y, width, height } = element.getBoundingClientRect();
		return JSON.stringify({ x: x + width / 2, y: y + height / 2 });
	})(document.querySelector(%q))`, selector))), &at))
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at.X, at.Y))
	return at
}

func (b *tab) clickAt(at point, count int) {
	b.Helper()
	b.do(chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(count)))
}

func (b *tab) halfClick(half input.DispatchMouseEventType, at point) {
	b.Helper()
	b.do(chromedp.MouseEvent(half, at.X, at.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

func (b *tab) isUnder(at point, selector string) {
	b.Helper()
	b.until(fmt.Sprintf(`document.elementFromPoint(%f, %f).matches(%q)`, at.X, at.Y, selector))
}

// rests waits until no action is under way.
func (b *tab) rests() {
	b.Helper()
	b.until(`!document.querySelector("[aria-busy]")`)
}

// reviewedTab shows a document with a note on the whole for each text.
func reviewedTab(t *testing.T, texts ...string) (b *tab, ids []string) {
	u := newUser(t)
	u.write("notes/doc.md", "One two three four.\n\nFive six.\n")
	for _, text := range texts {
		ids = append(ids, result[reviewed](u, "", "review", "add", "doc", text).ID)
	}
	b = u.browse(u.serve())
	b.open("/review?document=doc")
	return b, ids
}

func TestBrowserResolvesOnlyWhatWasAimedAt(t *testing.T) {
	b, ids := reviewedTab(t, "A.", "B.", "C.")
	at := b.aim("#toggle-" + ids[0])
	b.clickAt(at, 1)
	b.isUnder(at, "#toggle-"+ids[1])
	b.rests()
	b.clickAt(at, 2)
	b.rests()
	b.sees("#threads", "Open · 2")

	// The agent closes the note under the pointer. The clock stands still, so the click is too soon on any machine.
	b.eval(`performance.now = () => Infinity`)
	result[struct{}](b.user, "", "review", "resolve", ids[1])
	b.comeBack()
	b.isUnder(at, "#toggle-"+ids[2])
	b.clickAt(at, 1)
	b.sees("#toast", "changed under the pointer")
	if n := b.lastNote("doc"); n.Status != "open" {
		t.Errorf("%+v", n)
	}
}

func TestBrowserTakesAClickWhileAnotherIsSaved(t *testing.T) {
	b, ids := reviewedTab(t, "A.", "B.")
	b.stopFollowing() // or the second card slides away before its click
	b.holdAnswers()
	b.click("#toggle-" + ids[0])
	b.click("#toggle-" + ids[1])
	b.eval(`deliver()`)
	b.sees("#threads", "Closed · 2")
}

func TestBrowserNeitherDoublesNorLosesAClickOnABox(t *testing.T) {
	u := newUser(t)
	plan := u.drawUploadPlan()
	b := u.browse(u.serve())
	b.openPlan("/canvas/" + plan + "?box=drift-1")
	b.clickAt(b.aim("#adopt"), 1)
	b.until(`!document.querySelector("#adopt")`)
	b.rests()
	b.clickAt(b.aim("#presence"), 2)
	b.rests()

	// The agent writes to the box, and a look at the plan comes back, between the press and its release.
	b.click("#tile-sweep")
	b.paste("#note-sweep", "Nightly")
	at := b.aim("#send-note")
	b.halfClick(input.DispatchMouseEventTypeMousePressed, at)
	u.write("../uploader/sweep.go", "package main\n")
	b.eval(`import("` + b.base + `/assets/live.js").then((live) => live.refresh()); {
		const parse = DOMParser.prototype.parseFromString;
		DOMParser.prototype.parseFromString = function (...given) {
			window.hasAnswer = true;
			return parse.apply(this, given);
		};
	}; null`)
	b.until(`window.hasAnswer`)
	b.halfClick(input.DispatchMouseEventTypeMouseReleased, at)
	b.sees("#tile-sweep", "doing · noted")
	edits := result[planView](u, "", "canvas").UserEdits
	if len(edits) != 2 || !slices.Contains(edits, "Note on box sweep: Nightly") {
		t.Errorf("the agent will read %q", edits)
	}
}
