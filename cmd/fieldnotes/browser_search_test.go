//go:build browser

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestBrowserKeepsTheQueryAndThePlace(t *testing.T) {
	u := newUser(t)
	for i := range 30 {
		const text = "---\ntitle: Reel %d\narea: tape\n---\nThe capstan slips.\n"
		u.write(fmt.Sprintf("notes/n%02d.md", i), fmt.Sprintf(text, i))
	}
	b := u.browse(u.serve())
	paste := strings.Repeat(strings.Repeat("= ", 60)+"\n", 80) + "capstan slips"
	b.paste("#q", paste)
	b.click("#search summary")
	b.sees("#more", "")
	b.paste("[name=area]", "tape")
	b.press(kb.Enter)
	b.rests()
	b.reload()
	b.holds("#q", paste)
	b.holds("[name=area]", "tape")
	b.sees(".snippet", "capstan")
	b.sees("#results", "10 of 30")

	b.click("#more")
	b.until(`document.querySelectorAll(".hit").length === 30`)
	b.aim(".hit:nth-of-type(25) a")
	place := b.text(`scrollY`)
	b.click(".hit:nth-of-type(25) a")
	b.arrives("/notes/")
	b.back()
	b.until(`scrollY === ` + place + ` && document.activeElement.matches(".hit:nth-of-type(25) a")`)
}

func TestBrowserNeverOffersAnOldAnswer(t *testing.T) {
	u := newUser(t)
	u.write("notes/tape.md", "# Tape\n\n```\nerror: the capstan slips on reel seven\n```\n")
	u.write("notes/mail.md", "# Mail\n\nThe spool is locked.\n")
	b := u.browse(u.serve())
	b.open("/?q=capstan")
	b.holdAnswers()
	b.eval(`document.querySelector("#q").select()`)
	b.press("spool" + kb.ArrowDown + kb.Enter)
	b.until(`window.isHeld`)
	b.eval(`deliver()`)
	b.arrives("/notes/mail")

	b.open("/?q=error:+the+capstan+slips+on+reel+seven")
	b.sees("#results", "This looks like it")
	u.write("config.jsonc", "{")
	b.press("teen")
	b.sees("#stale", "config.jsonc")
	b.until(`!document.querySelector("#results").checkVisibility()`)
	u.write("config.jsonc", "{}")
	b.press(kb.Enter)
	b.arrives("/notes/tape")
}

func TestBrowserRecordsOneOfSeveralFaults(t *testing.T) {
	u := newOperator(t)
	b := u.browse(u.serve())
	b.paste("#q", syslog(tornSpool, "backup: "+unusable))
	b.sees("#faults", "Run relayctl mend")
	b.click("#faults button")
	b.arrives("/new")
	b.until(`(body => body.includes("Unusable") && !body.includes("torn"))(document.querySelector("textarea[name=body]").value)`)
}
