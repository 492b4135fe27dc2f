//go:build browser

package main

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestBrowserKeepsAReplyWithItsNote(t *testing.T) {
	b, ids := reviewedTab(t, "A.", "B.")
	first, second := "#reply-"+ids[0], "#reply-"+ids[1]
	b.paste(second, "For B.")
	b.open("/patches")
	result[struct{}](b.user, "", "review", "resolve", ids[0])
	b.back()
	b.sees("#threads", "Closed · 1")
	b.holds(second, "For B.")
	b.holds(first, "")
	result[struct{}](b.user, "", "review", "reply", ids[1], "Meanwhile.")
	b.comeBack()
	b.sees(".reply", "Meanwhile.")
	b.holds(second, "For B.")
	b.reload()
	b.holds(second, "For B.")

	b.holdAnswers()
	b.click("#send-" + ids[1])
	b.paste(second, " And more.")
	b.eval(`deliver()`)
	b.sees(".reply", "For B.")
	b.holds(second, "And more.")
}

func TestBrowserKeepsANewNoteWithItsPassage(t *testing.T) {
	b, _ := reviewedTab(t)
	composeOn := func(words string) {
		b.selectText(words, words)
		b.click("#annotate")
		b.sees("#about", words)
	}
	composeOn("One")
	b.paste("#draft", "Cancelled.")
	b.click("#cancel")
	composeOn("two")
	b.holds("#draft", "")
	b.paste("#draft", "Put aside.")
	b.press(kb.Escape)
	composeOn("One")
	b.holds("#draft", "")
	b.paste("#draft", "Under way.")
	b.reload()
	b.sees("#about", "One")
	b.holds("#draft", "Under way.")
	b.click("#unsent button")
	b.holds("#draft", "Put aside.")
	b.click("#composer .primary")
	b.sees(".thread", "Put aside.")
	if n := b.lastNote("doc"); n.Anchor.Quote != "two" {
		t.Errorf("%+v", n)
	}
}

func TestBrowserResendsWithoutADuplicate(t *testing.T) {
	b, ids := reviewedTab(t, "A.")
	sendTwice := func(button, complaint string) {
		b.holdAnswers()
		b.click(button)
		b.until(`window.isHeld`)
		b.eval(`lose()`)
		b.sees(complaint, "does not answer")
		b.reload()
		b.click(button)
	}
	b.paste("#reply-"+ids[0], "Only once.")
	sendTwice("#send-"+ids[0], "#toast")
	b.holds("#reply-"+ids[0], "")
	if digest := b.run("", "review", "doc").stdout; strings.Count(digest, "Only once.") != 1 {
		t.Error(digest)
	}

	b.open("/new")
	b.paste("[name=title]", "Single")
	b.paste("[name=summary]", "Only once.")
	sendTwice("#editor .primary", "#refusal")
	b.until(`location.pathname.endsWith("-single")`)
	if index := b.read("INDEX.md"); strings.Count(index, "Only once.") != 1 {
		t.Error(index)
	}
}

func TestBrowserKeepsWhatWasWrittenOnAPaste(t *testing.T) {
	u := newUser(t)
	b := u.browse(u.serve())
	record := func() {
		b.click("#record")
		b.arrives("/new")
		b.sees("#rendered pre", ledgerFault)
	}
	b.paste("#q", ledgerFault)
	record()
	b.paste("[name=body]", "It needs WAL.")
	b.back()
	record()
	b.sees("[name=body]", "It needs WAL.")
}
