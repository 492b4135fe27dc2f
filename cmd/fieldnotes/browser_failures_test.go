//go:build browser

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const ledgerFault = "zorbd: error: the ledger journal mode is unsupported"

// mendAFailure keeps a failure that was seen twice and passed after an edit.
func (u *user) mendAFailure() (id string) {
	u.Helper()
	u.write("../shop/app.conf", "ledger = off\n")
	const script = `cd shop && git init -q && git add . && git commit -qm start
		build() {
			fieldnotes --store ../store run -- sh -c 'grep -q wal app.conf || { echo "` + ledgerFault + `"; exit 3; }'
		}
		build; build; echo 'ledger = wal' > app.conf; build`
	u.script(script)
	return result[struct{ Failures []struct{ ID string } }](u, "", "failures", "list").Failures[0].ID
}

func TestBrowserMakesANoteOfAFailure(t *testing.T) {
	u := newUser(t)
	id := u.mendAFailure()
	b := u.browse(u.serve())
	b.paste("#q", ledgerFault)
	b.sees(".hit.sure .fix pre", "edit app.conf")
	b.click(".hit.sure a")
	b.arrives("/failures/" + id)
	b.open("/failures")
	b.sees(".failure", "seen 2 times")
	b.sees(".remedy ins", "+ledger = wal")
	b.click(".failure .button")
	b.arrives("/new")
	b.sees("#rendered", "+ledger = wal")
	b.click("#editor .primary")
	b.arrives("/notes/")
	if body := b.text(`document.querySelector(".prose").textContent`); strings.Count(body, "+ledger = wal") != 1 {
		t.Errorf("the note says %q", body)
	}
	b.open("/failures")
	b.sees(".failure .badge", "noted")
	b.sees(".failure .button", "Its note")
	b.click(".failure .button")
	b.arrives("/notes/")
	u.must(os.Remove(filepath.Join(u.store, "notes", u.onlyFailure().Note+".md")))
	b.open("/failures")
	b.click(".failure .button")
	b.arrives("/new")
	b.sees("#rendered", "+ledger = wal")
}

func TestBrowserObeysAVerdict(t *testing.T) {
	u := newUser(t)
	u.write("notes/quoted.md", "# Quoted\n\n```\n"+ledgerFault+"\n```\n")
	u.write("notes/other.md", "# Other\n\nThe ledger needs a journal. See [[quoted]].\n")
	b := u.browse(u.serve())
	b.paste("#q", "starting\n"+ledgerFault)
	b.sees(".hit.sure", "Quoted")
	b.rests()
	b.click("[data-note=quoted][value=reject]")
	b.sees("#results", "No sure match")
	b.rests()
	b.click("[data-note=other][value=confirm]")
	b.sees(".hit.sure", "Other")
	if found := u.search(ledgerFault); !found.Confident || found.ids()[0] != "other" {
		t.Errorf("the command line finds %+v", found)
	}
	b.sees(".hit:not(.sure) .verdicts", "rejected for this failure")
	b.inspect("verdicts")
	b.rests()
	b.click("[data-note=quoted][value=undo]")
	b.sees("[data-note=quoted][value=reject]", "Not this")
	b.open("/notes/quoted")
	b.click("#backlinks a")
	b.arrives("/notes/other")
	b.sees("#verdicts", "for: "+ledgerFault)
	b.click("[data-undo]")
	b.until(`!document.querySelector("#verdicts")`)
	if found := u.search(ledgerFault); !found.Confident || found.ids()[0] != "quoted" {
		t.Errorf("after both were undone, the command line finds %+v", found)
	}
}

func TestBrowserSaysHowOftenANoteHelped(t *testing.T) {
	u := newUser(t).patient().withLedgerNote("", "Run `zorbctl mode set wal`.")
	u.meetsLedger("a", "zorbctl mode set wal", "make")
	u.meetsLedger("b", "zorbctl db migrate", "make")
	b := u.browse(u.serve())
	b.open("/notes/ledger")
	b.sees("#recalled", "helped 1 of 2 times, last on ")
}
