package search

import (
	"testing"

	"fieldnotes/internal/dev/labelled"
	"fieldnotes/internal/index"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// measure answers a set's queries with each of the models.
func measure(t *testing.T, set labelled.Set, models ...*model) []labelled.Tally {
	t.Helper()
	ix, err := set.Index(t.Context())
	must(t, err)
	defer ix.Close()
	tallies := make([]labelled.Tally, len(models))
	must(t, index.Read(t.Context(), ix, func(tx index.Tx) error {
		for _, q := range set.Queries {
			for i, m := range models {
				result, err := find(tx, Query{Text: q.Text}, m)
				must(t, err)
				var ids []string
				for _, hit := range result.Hits {
					ids = append(ids, hit.ID)
				}
				tallies[i].Add(q, ids, result.Confident)
			}
		}
		return nil
	}))
	return tallies
}

func TestRankingFloors(t *testing.T) {
	for _, set := range labelled.FaultSets() {
		t.Run(set.Name, func(t *testing.T) {
			t.Parallel()
			if got := &measure(t, set, &fitted)[0]; got.MRR() < 0.99 || got.Precision() < 0.985 || got.Coverage() < 0.93 {
				t.Error(got)
			}
		})
	}
}

// contests hold, for each kind of evidence, a query that only this evidence answers rightly.
var contests = [featureCount]struct {
	query        string
	right, wrong labelled.Note
}{
	sameFailure: {
		"warning: the legacy mirror list is deprecated\nfatal: cannot seal the vault: quorum lost",
		labelled.Note{Title: "One", Body: "fatal: cannot seal the vault: quorum lost"},
		labelled.Note{Title: "Two", Body: "warning: the legacy mirror list is deprecated\n\n" +
			"## Then\n\nQuorum.\nLost.\nSeal.\nVault.\nFatal.\nCannot."},
	},
	sameLine: {
		"relayd rotated its spool journal early\nfatal: cannot seal the vault: quorum lost",
		labelled.Note{Title: "One", Body: "relayd rotated its spool journal early\nrelayd closed its ledger archive late"},
		labelled.Note{Title: "Quorum lost, vault to seal", Body: "Fatal.\nCannot.\nSpool."},
	},
	quotationCovered: {
		"error: cannot seal the vault: quorum lost",
		labelled.Note{Title: "One", Body: "error: cannot seal the vault: quorum lost\n\n## Then\n\nerror: no disk left: giving up"},
		labelled.Note{Title: "Two", Body: "error: cannot seal the vault: quorum lost\nerror: no disk left: giving up\n\n## Then"},
	},
	failureCovered: {
		"loading amber birch cedar\nfatal: cannot seal vault quorum",
		labelled.Note{Title: "One", Body: "Vault.\nSeal.\nQuorum."},
		labelled.Note{Title: "Two", Body: "Amber.\nBirch.\nCedar.\nLoading."},
	},
	linesCovered: {
		"loading amber birch cedar\nfatal: cannot seal vault quorum",
		labelled.Note{Title: "One", Body: "Amber.\nBirch.\nCedar.\nLoading."},
		labelled.Note{Title: "Two", Body: "Vault.\nSeal."},
	},
	titleCovered: {
		"vault quorum backup",
		labelled.Note{Title: "Quorum of the vault", Body: "Rotate mirrors weekly."},
		labelled.Note{Title: "Quorum of the vault: rotate mirrors weekly", Body: "Vault."},
	},
	overlap: {
		"vault quorum backup tonight",
		labelled.Note{Title: "One", Body: "The quorum guards each old, large, slow and cold vault.\nSo."},
		labelled.Note{Title: "Two", Body: "The quorum guards each old, large, slow and cold.\nVault."},
	},
}

func TestEachKindOfEvidenceDecidesSomething(t *testing.T) {
	for f, c := range contests {
		// On a tie, the ids put the wrong note first.
		c.wrong.ID, c.right.ID = "a", "b"
		set := labelled.Set{
			Notes:   []labelled.Note{c.right, c.wrong},
			Queries: []labelled.Query{{Text: c.query, Relevant: []string{c.right.ID}}},
		}
		without := fitted
		without.shares[f] = 0
		if got := measure(t, set, &fitted, &without); got[0].First != 1 || got[1].First != 0 {
			t.Errorf("feature %d: right with it %d, and without it %d", f, got[0].First, got[1].First)
		}
	}
}
