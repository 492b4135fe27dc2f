package search

import (
	"strings"
	"testing"

	"fieldnotes/internal/dev/labelled"
)

// A new user's store has one note. It must be the sure answer when its fault returns, and not for another
// fault of the same program.
func TestFloorsOfAStoreWithOneNote(t *testing.T) {
	t.Parallel()
	faults := labelled.Faults()
	var own, others, asked int
	for _, f := range faults {
		set := labelled.Set{Notes: []labelled.Note{f.Note(f.A.Output)}}
		program, _, _ := strings.Cut(f.ID, "-")
		for _, other := range faults {
			if strings.HasPrefix(other.ID, program+"-") {
				set.Queries = append(set.Queries, labelled.Query{Text: other.B.Output, Relevant: []string{other.ID}})
			}
		}
		tally := measure(t, set, &fitted)[0]
		own, others, asked = own+tally.Right, others+tally.Confident-tally.Right, asked+len(set.Queries)-1
	}
	t.Logf("sure of %d of %d faults that return, and of %d of %d others", own, len(faults), others, asked)
	if own < len(faults)*95/100 || others > 0 {
		t.Fail()
	}
}

func TestAnotherFaultInLikeWordsIsNotSure(t *testing.T) {
	const exited = "web.service: Main process exited, code=exited, status="
	for _, c := range []struct{ noted, sure, doubted string }{
		{exited + "203/EXEC", exited + "203/EXEC", exited + "217/USER"},
		{"web.service: Failed with result 'oom-kill'.", "web.service: Failed with result 'oom-kill'.", "web.service: Failed with result 'timeout'."},
		{
			"curl: (60) SSL certificate problem: self-signed certificate",
			"fetch failed: curl: (60) SSL certificate problem: self-signed certificate",
			"curl: (60) SSL certificate problem: certificate has expired",
		},
	} {
		for text, want := range map[string]bool{c.sure: true, c.doubted: false} {
			if got := ask(t, Query{Text: text}, quoting(c.noted, "Wait.")).Confident; got != want {
				t.Errorf("%s: sure is %t", text, got)
			}
		}
	}
}

func TestANameInAWrittenTitleIsWhatTheNoteIsAbout(t *testing.T) {
	const title = "Rotate the amber vault signing key for relay-07"
	for text, want := range map[string]bool{title: true, strings.Replace(title, "relay-07", "ledger-12", 1): false} {
		set := labelled.Set{Notes: []labelled.Note{{ID: "a", Title: title, Body: "Ask Ann."}}, Queries: []labelled.Query{{Text: text}}}
		if got := measure(t, set, &fitted)[0].Confident == 1; got != want {
			t.Errorf("%s: sure is %t", text, got)
		}
	}
}

func TestALoneNoteOnASideLineIsNotSure(t *testing.T) {
	const aside = "note: using the bundled amber ledger plugin for vault docs"
	const failure = "fatal: cannot seal the relay journal: quorum lost\nerror: the spool worker died"
	if ask(t, Query{Text: aside + "\n" + failure}, quoting(aside, "Ignore it.")).Confident {
		t.Error("a note on a side line is the sure answer to the failure")
	}
}
