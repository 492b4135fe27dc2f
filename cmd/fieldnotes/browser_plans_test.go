//go:build browser

package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// openPlan waits until the graph has been laid out for the window, since that moves its boxes.
func (b *tab) openPlan(path string) {
	b.Helper()
	b.open(path)
	b.until(`performance.getEntriesByType("resource").some(({ name }) => name.includes("room="))`)
}

func TestBrowserWatchesABoxTurnGreen(t *testing.T) {
	b, pages := furnishedTab(t)
	b.openPlan(pages["canvas"])
	const isGreen = `(([r, g, b]) => g > 1.4 * r && g > 1.4 * b)(
		getComputedStyle(document.querySelector("#tile-sweep")).borderColor.match(/\d+/g))`
	b.click("#tile-sweep")
	b.paste("#note-sweep", "Nightly")
	b.write("../uploader/sweep.go", "package main\n")
	b.sees("#tile-sweep", "doing")
	b.until("!" + isGreen)
	b.run("", "canvas", "check", "sweep")
	b.until(isGreen)
	b.press(", please" + kb.Tab + kb.Enter)
	b.sees("#tile-sweep", "noted")
	b.write("../uploader/sweep.go", "package main // edited after it passed\n")
	b.sees("#tile-sweep", "doing")

	for _, step := range []struct{ box, button, state string }{
		{"keep", "answer", "done"}, {"docs", "remove", "removed"}, {"docs", "restore", "todo"},
		{"drift-1", "undo", "You asked"}, {"drift-1", "adopt", "doing"},
	} {
		b.click("#tile-" + step.box)
		b.sees("#box .facts code", step.box)
		b.click(":is(#options, #decisions) [value=" + step.button + "]")
		b.sees("#box :is(.badge, .notice)", step.state)
	}
	edits := result[planView](b.user, "", "canvas").UserEdits
	if len(edits) != 6 || !slices.Contains(edits, "Note on box sweep: Nightly, please") {
		t.Errorf("the agent will read %q", edits)
	}
}

func TestBrowserShowsALargePlanWhole(t *testing.T) {
	u := newUser(t)
	const check = `seq -f 'compiling part %g' 60; echo 'error: cannot open depot.db: permission denied'; ` +
		`seq -f 'cleaning %g' 40; false`
	boxes := []string{fmt.Sprintf(`{"id":"first","label":"Start","check":%q}`, check)}
	for i := range 39 {
		after := "first"
		if i >= 13 {
			after = fmt.Sprint("step-", i-13)
		}
		boxes = append(boxes, fmt.Sprintf(`{"id":"step-%d","after":[%q],"label":"Move the billing service's `+
			`nightly reconciliation onto the new queue, and keep its retries"}`, i, after))
	}
	u.draw(strings.Join(boxes, ","))
	u.run("", "canvas", "check", "first")
	u.write("../stray.txt", "drift")
	b := u.browse(u.serve())
	b.do(chromedp.EmulateViewport(1800, 900))
	b.open("/canvas")
	b.click(".hit a")
	b.sees("#summary", "1 failed")
	b.sees("#summary", "1 drift")
	b.sees("#tile-step-38", "step-38")
	const allWhole = `[...document.querySelectorAll("#view .tile")].filter((tile) =>
		tile.scrollHeight <= tile.clientHeight && tile.getBoundingClientRect().width >= 200).length === 40 &&
		(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth)(document.querySelector(".board"))`
	b.until(`document.querySelector(".drawing").clientWidth > 1100 && ` + allWhole)
	b.until(`[...document.querySelectorAll(".tile b")].every((b) => parseFloat(getComputedStyle(b).fontSize) >= 14)`)
	b.picture("large-plan")
	b.click("#failed")
	b.sees(".output mark", "permission denied")
	b.until(`((output, mark) => output.scrollTop > 0 && mark.offsetTop > output.scrollTop &&
		mark.offsetTop < output.scrollTop + output.clientHeight)(
		...document.querySelectorAll(".output, .output mark"))`)
	b.do(chromedp.EmulateViewport(375, 760))
	b.click("#close-box")
	b.click("[data-view=list]")
	b.sees(".steps", "after step-25")
	b.until(allWhole)
}

func TestBrowserShowsABoxsDiffAndPast(t *testing.T) {
	u := newUser(t)
	const fault = "capstand: error: cannot thread reel 7: tension arm jammed"
	u.write("notes/arm.md", "# Free the arm\n\n```\n"+fault+"\n```\n")
	u.write("../shop/reel.sql", "-- old\nkept\n")
	u.script("cd shop && git init -q && git add . && git commit -qm start")
	draw := func(replace bool) string {
		return result[struct {
			ID string `json:"canvas_id"`
		}](u, fmt.Sprintf(`{"title":"Reels","root":"%s/shop","replace":%t,"boxes":[{"id":"other","label":"Other"},
			{"id":"reel","label":"Thread it","files":["reel.sql"],"check":"echo '%s'; false"}]}`,
			u.home, replace, fault), "tool", "canvas_draw", "-").ID
	}
	plan := draw(false)
	u.write("../shop/reel.sql", "<b>new</b>\nkept\n")
	u.write("../shop/stray.txt", "strayed\n")
	u.run("", "canvas", "check", "reel")
	u.run("", "canvas", "note", "other", "Elsewhere.")
	b := u.browse(u.serve())
	b.openPlan("/canvas/" + plan + "?box=reel")
	b.sees("#explained a[href$='/notes/arm']", "Free the arm")
	const events = `[...document.querySelectorAll("#box .events li")].map((li) => li.lastChild.data).join("|")`
	b.until(events + ` === 'Box reel is failed: its check exited 1|Box reel is doing: reel.sql was written|` +
		`Drew the plan "Reels"'`)
	b.click("#changes")
	b.sees("#view del", "--- old")
	b.sees("#view ins", "+<b>new</b>")
	b.until(`!document.querySelector("#view").textContent.includes("strayed")`)
	b.inspect("diff")

	b.click("#tile-drift-1")
	b.sees("#view ins", "+strayed")
	b.eval(`document.querySelector("[name=into]").value = "reel"`)
	b.click("#adopt-into")
	b.sees("#box .events", "Adopted box drift-1 into box reel")
	b.sees("#view", "2 files changed")
	b.click("#unadopt-drift-1")
	b.sees("#card-reel .events", "Took back the adoption")
	b.click("[data-view=log]")
	b.sees("#view", "Note on box other: Elsewhere.")

	// A box of a new plan does not inherit the past of its namesake.
	draw(true)
	b.until(events + ` === 'Drew the plan "Reels"'`)
}

func TestBrowserTellsTheAgentEachEditOnce(t *testing.T) {
	u := newUser(t)
	u.draw(`{"id":"docs","label":"Docs"},{"id":"cache","label":"Which cache?","options":["redis","none"]}`)
	b := u.browse(u.serve())
	b.openPlan("/canvas/" + result[struct {
		ID string `json:"canvas_id"`
	}](u, "", "canvas").ID)
	sendTwice := func(button string) {
		b.holdAnswers()
		b.click(button)
		b.until(`window.isHeld`)
		b.eval(`lose()`)
		b.sees("#toast", "does not answer")
		b.click(button)
		b.rests()
	}
	b.click("#new-box summary")
	b.paste("#new-label", "Tell support")
	b.paste("#new-files", "mail/**")
	b.inspect("new-box")
	sendTwice("#add")
	b.sees("#box h2", "Tell support")
	b.holds("#new-label", "")

	b.click("#tile-docs")
	b.click("#rewording-docs summary")
	b.eval(`document.querySelector("#label-docs").select()`)
	b.press("Manual")
	b.click("#send-label")
	b.sees("#tile-docs", "Manual")
	for _, status := range []string{"done", "todo"} {
		b.click("#done")
		b.sees("#box .badge", status)
		b.rests()
	}
	b.click("#tile-cache")
	sendTwice("#options [value=answer]")
	b.sees("#toast", "already so")

	edits := result[planView](u, "{}", "tool", "canvas_get", "-").UserEdits
	want := []string{"Tell support", "Manual", "done", "Reopened", "redis"}
	if !slices.EqualFunc(edits, want, strings.Contains) {
		t.Errorf("the agent reads %q", edits)
	}
}

func TestBrowserOpensABoxInPlaceOnAPhone(t *testing.T) {
	u := newUser(t)
	var boxes []string
	for i := range 40 {
		boxes = append(boxes, fmt.Sprintf(`{"id":"s%d","label":"Step %[1]d"}`, i))
	}
	u.draw(strings.Join(boxes, ","))
	b := u.browse(u.serve())
	b.do(chromedp.EmulateViewport(375, 760))
	b.open("/canvas")
	b.click(".hit a")
	b.arrives("/canvas/") // the list of plans asks for its room too
	b.until(`performance.getEntriesByType("resource").some(({ name }) => name.includes("room="))`)
	at := b.aim("#tile-s20")
	place := b.text("scrollY")
	b.clickAt(at, 1)
	b.sees("#box h2", "Step 20")
	b.until(`document.activeElement.id === "box" && document.querySelector("#box h2").getBoundingClientRect().bottom < innerHeight`)
	b.picture("phone-box")
	b.click("#close-box")
	b.until(`document.activeElement.id === "tile-s20" && document.querySelector("#box").getBoundingClientRect().top > innerHeight`)
	if now := b.text("scrollY"); now != place || place == "0" {
		t.Errorf("the page was at %s, and is at %s", place, now)
	}
}
