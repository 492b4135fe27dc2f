package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fieldnotes/db"
	"fieldnotes/internal/dev/labelled"
	"fieldnotes/internal/index"
	"fieldnotes/internal/text/output"
)

// ask searches a store whose notes have these bodies, and the ids a, b, c and so on.
func ask(t *testing.T, query Query, bodies ...string) Result {
	t.Helper()
	query.Explain = true
	result, err := Find(t.Context(), indexOf(t, bodies...), query)
	must(t, err)
	return result
}

func indexOf(t *testing.T, bodies ...string) *db.Index {
	t.Helper()
	var set labelled.Set
	for i, body := range bodies {
		set.Notes = append(set.Notes, labelled.Note{ID: string(rune('a' + i)), Title: "A fault", Body: body})
	}
	ix, err := set.Index(t.Context())
	must(t, err)
	t.Cleanup(func() { ix.Close() })
	return ix
}

func quoting(symptom, fix string) string {
	return "## Symptom\n```\n" + symptom + "\n```\n\n## Fix\n" + fix
}

func ids(result Result) (ids []string) {
	for _, hit := range result.Hits {
		ids = append(ids, hit.ID)
	}
	return ids
}

func TestWhatRulesOutConfidence(t *testing.T) {
	const (
		sibling = "another reason"
		routine = "words that any failure prints"
		banner  = "relayd opened the amber spool journal beside its ledger archive"
	)
	for name, c := range map[string]struct{ note, sure, doubted, doubt string }{
		"other words": {
			quoting("relayd: cannot seal the amber vault journal: quorum lost", "Wait."),
			"relayd: cannot seal the amber vault journal: quorum lost",
			"relayd: cannot seal the amber vault journal: disk offline", sibling,
		},
		"another code": {
			quoting("relayd: sealing the amber vault journal ended with status 137 today", "Wait."),
			"relayd: sealing the amber vault journal ended with status 137 today",
			"relayd: sealing the amber vault journal ended with status 139 today", sibling,
		},
		"another code in another place": {
			quoting("relayd: ECONNREFUSED while sealing the amber vault journal", "Wait."),
			"relayd: ECONNREFUSED while sealing the amber vault journal",
			"relayd: while sealing the amber vault journal ETIMEDOUT", sibling,
		},
		"another class of error": {
			quoting("KeyError: the amber vault journal lacks its quorum", "Wait."),
			"KeyError: the amber vault journal lacks its quorum",
			"TypeError: the amber vault journal lacks its quorum", sibling,
		},
		"a negation": {
			quoting("relayd: error: the amber vault journal is not sealed by the quorum", "Wait."),
			"relayd: error: the amber vault journal is not sealed by the quorum",
			"relayd: error: the amber vault journal is sealed by the quorum", sibling,
		},
		"another reason on the next line": {
			quoting("error: cannot seal the amber vault journal:\n  the quorum has dissolved overnight", "Wait."),
			"error: cannot seal the amber vault journal:\n  the quorum has dissolved overnight",
			"error: cannot seal the amber vault journal:\n  the ledger looks torn somewhere", sibling,
		},
		"a line that came along": {
			quoting(banner+"\nloading birch\nloading cedar\nfatal: cannot seal the vault: quorum lost", "Wait."),
			banner + "\nfatal: cannot seal the vault: quorum lost",
			banner + "\nfatal: no route to the mirror", "does not name the failure",
		},
		"routine words": {
			quoting("error: exit status 1\nerror: cannot seal the amber vault: quorum lost", "Wait."),
			"error: cannot seal the amber vault: quorum lost", "error: exit status 1", routine,
		},
		"the system's words": {
			quoting("relayd: /srv/amber: Too many levels of symbolic links", "Wait."),
			"relayd: /srv/amber: Too many levels of symbolic links",
			"tar: /home/birch: Too many levels of symbolic links", routine,
		},
		"a name that the fix needs": {
			quoting("ModuleNotFoundError: No module named 'yaml'", "Run `pip install pyyaml`."),
			"ModuleNotFoundError: No module named 'yaml'",
			"ModuleNotFoundError: No module named 'requests'", "rest on yaml",
		},
		"a name that the fix does not also cover": {
			quoting("relayd: cannot seal the vault journal 'amber': quorum lost", "Reopen amber, or else birch."),
			"relayd: cannot seal the vault journal 'birch': quorum lost",
			"relayd: cannot seal the vault journal 'cedar': quorum lost", "rest on amber",
		},
		"a typo": {
			quoting("dissolved amber quorum overnight", "Wait."),
			"dissolved amber quorum overnight", "disolved amber quorum overnight", "typo",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := ask(t, Query{Text: c.sure}, c.note); !got.Confident {
				t.Errorf("not sure of %q: %s", c.sure, got.Explanation.Doubt)
			}
			got := ask(t, Query{Text: c.doubted}, c.note)
			if got.Confident || !strings.Contains(got.Explanation.Doubt, c.doubt) {
				t.Errorf("of %q: sure %t, doubt %q", c.doubted, got.Confident, got.Explanation.Doubt)
			}
		})
	}
}

const sealed = "relayd: cannot seal the amber vault journal: quorum lost"

func TestASiblingIsNoDoubtIfTheQueryHasTheLineToo(t *testing.T) {
	query := "relayd: cannot seal the amber vault journal: lease expired\n" + sealed
	if got := ask(t, Query{Text: query}, quoting(sealed, "Wait.")); got.Explanation.Doubt != "" {
		t.Error(got.Explanation.Doubt)
	}
}

func TestOnlyNotesOnTheSameFailureAreAlsoNamed(t *testing.T) {
	const line = "relayd: cannot seal the amber vault journal '%s': quorum lost"
	birch, cedar := fmt.Sprintf(line, "birch"), fmt.Sprintf(line, "cedar")
	got := ask(t, Query{Text: birch}, quoting(birch, "Wait."), quoting(birch, "Vote."), quoting(cedar, "Reopen cedar."))
	if !got.Confident || len(got.Also) != 1 || got.Also[0] == "c" {
		t.Errorf("sure %t, also %v", got.Confident, got.Also)
	}
}

func TestVerdictsOverruleTheWords(t *testing.T) {
	notes := []string{quoting(sealed, "Wait."), "Nothing alike."}
	rejected := ask(t, Query{Text: sealed, Verdicts: []Verdict{{ID: "a"}}}, notes...)
	if rejected.Confident {
		t.Error("sure of a rejected note")
	}
	confirm := []Verdict{{ID: "b", Confirmed: true}}
	confirmed := ask(t, Query{Text: sealed, Verdicts: confirm}, notes...)
	if !confirmed.Confident || !slices.Equal(ids(confirmed), []string{"b", "a"}) {
		t.Errorf("sure %t of %v", confirmed.Confident, ids(confirmed))
	}
	filtered := ask(t, Query{Text: sealed, Verdicts: confirm, Filter: Filter{Area: "mail"}}, notes...)
	if len(filtered.Hits) > 0 {
		t.Errorf("a confirmed note passed a filter: %v", ids(filtered))
	}
}

func TestWhatGrepFindsIsNotCutForWhatItDoesNot(t *testing.T) {
	first, loose, asWritten := &match{score: 3}, &match{score: 2}, &match{score: 1, literal: true}
	if got := keepLiterals([]*match{first, loose, asWritten}, 2); !slices.Equal(got, []*match{first, asWritten}) {
		t.Errorf("kept the scores %v and %v", got[0].score, got[1].score)
	}
}

func TestAKeptFailureGivesWayToASureNote(t *testing.T) {
	ix := indexOf(t, quoting(sealed, "Wait."), quoting(sealed, "Vote."))
	must(t, index.Read(t.Context(), ix, func(tx index.Tx) error {
		s, err := newSearcher(tx, Query{Output: output.Read(sealed)})
		must(t, err)
		ranked, _, err := s.shortlist(defaultLimit)
		must(t, err)
		fitted.order(ranked)
		ranked[0].doc.Kind = "failure"
		if ranked, verdict := fitted.decide(s.query, nil, ranked); !verdict.confident || ranked[0].doc.IsFailure() || !ranked[1].doc.IsFailure() {
			t.Errorf("sure %t of a %s", verdict.confident, ranked[0].doc.Kind)
		}
		return nil
	}))
}

func TestAListThatNamesNoDocumentIsDamage(t *testing.T) {
	if _, err := new(searcher).inRange([]index.Doc{1 << 40}); err == nil {
		t.Error("the list was believed")
	}
}
