package search

import "testing"

func TestALogLineOfAnotherProgramOrStateIsNotSure(t *testing.T) {
	const (
		at    = "Mar  3 04:10:22 web1 "
		seal  = "[90]: cannot seal the amber vault journal: quorum lost"
		moved = "2026-03-03 04:10:22 INFO relay: amber vault replica moved from "
	)
	for _, c := range []struct{ noted, sure, doubted string }{
		{at + "relayd" + seal, at + "/usr/sbin/relayd-worker" + seal, at + "ledgerd" + seal},
		{moved + "SEALING to FAILED", moved + "WAITING to FAILED", moved + "SEALING to UNASSIGNED"},
		{moved + "FAIL_SEAL to FAILED", moved + "FAIL_SEAL to FAILED", moved + "FAIL_OPEN to FAIL_SEAL"},
	} {
		for text, want := range map[string]bool{c.sure: true, c.doubted: false} {
			if got := ask(t, Query{Text: text}, quoting(c.noted, "Wait.")).Confident; got != want {
				t.Errorf("%s: sure is %t", text, got)
			}
		}
	}
}

func TestTheNoteThatQuotesWordForWordComesFirst(t *testing.T) {
	const line = "Mar  3 04:10:22 web1 relayd[90]: authentication failure; logname= uid=0 euid=0 tty=ssh rhost="
	result := ask(t, Query{Text: line + "host8.example.net"},
		quoting(line+"host4.example.net user=root", "Wait."), quoting(line+"10.0.0.7", "Wait."))
	if ids(result)[0] != "b" {
		t.Errorf("got %v", ids(result))
	}
}
