package reviews

import (
	"strings"
	"testing"

	"fieldnotes/internal/format/review"
	"fieldnotes/internal/text/anchor"
)

// marked reads a document in which « and » stand around the quote, if it is there.
func marked(text string) *draft {
	return &draft{lines: []string{strings.NewReplacer("«", opening, "»", closing).Replace(text)}}
}

func TestNoteKeepsItsPlaceOrHasNone(t *testing.T) {
	const (
		pumps  = "The pumps «restart nightly» and then warm up.\n"
		edited = "The pumps «restart nightly» at 02:00, and then warm up.\n"
		step   = "Check the gauge before you go on. Drain the tank slowly. Then wait until the lamp is green.\n\n"
	)
	noted, reworded := strings.Replace(step, "Drain", "«Drain»", 1), strings.Replace(step, "Drain", "«Empty»", 1)
	for _, c := range []struct{ name, before, after string }{
		{"title", "# Runbook\n## Schedule\n" + pumps, "# Pump runbook\n## Schedule\n" + edited},
		{"title's number", "# Runbook 1\n## Schedule\n" + pumps, "# Runbook 2\n## Schedule\n" + edited},
		{"new parent", "# Runbook\n## Schedule\n" + pumps, "# Runbook\n## Operations\n### Schedule\n" + edited},
		{"parent put between", "# R\n## Basics\n### Schedule\n" + pumps, "# R\n## Basics\n## Operations\n### Schedule\n" + edited},
		{"renumbered", "# G\n## 1. Set\n«Set the limit.»\n## 2. Run\nGo.\n", "# G\n## 1. Check\nLook.\n## 2. Set\n«Set the limit.»\n## 3. Run\nGo.\n"},
		{"step renumbered", "# G\n## Step 1: Set\n" + pumps, "# G\n## Step 1: Check\nLook.\n## Step 2: Set\n" + edited},
		{
			"namesake's parent renumbered", "# G\n## 1. East\n### Times\n" + pumps + "## 2. West\n### Times\nNone.\n",
			"# G\n## 1. West\n### Times\nNone.\n## 2. East\n### Times\n" + edited,
		},
		{
			"namesake is left", "# G\n## East\n### Times\n" + pumps + "## West\n### Times\nNone.\n",
			"# G\n## West\n### Times\nThe pumps restart nightly and cool down.\n",
		},
		{"next release", "# Log\n## 1.1\n### Fixed\n- «Minor fixes»\n", "# Log\n## 1.2\n### Fixed\n- Minor fixes\n"},
		{
			"written again", "# Log\n## Unreleased\n- New spool\n## 1.1\n- Faster start\n- «Updated dependencies»\n",
			"# Log\n## Unreleased\n- New spool\n- Updated dependencies\n## 1.1\n- Faster start\n",
		},
		{
			"a part written again", "# Log\n## Unreleased\n- New spool\n## 1.1\n- Faster start\n- Updated «dependencies»\n",
			"# Log\n## Unreleased\n- New spool\n- Updated dependencies\n## 1.1\n- Faster start\n",
		},
		{
			"written again without headings", "Unreleased\n- New spool\n- «Updated dependencies»\n\nSpring\n- Faster start\n",
			"Unreleased\n- New spool\n\nSpring\n- Faster start\n- Updated dependencies\n",
		},
		{
			"caption of the next release", "# Log\n## 1.1\nFixed:\n- The «spool» no longer hangs at night\n",
			"# Log\n## 1.2\nFixed:\n- The spool no longer hangs at night\n## 1.1\nNothing.\n",
		},
		{"reordered", "# Log\n## 1.1\n- One thing\n- «Two things»\n- Three\n", "# Log\n## 1.1\n- «Two things»\n- One thing\n- Three\n"},
		{"twin", "Start.\n\n" + step + noted + step + "End.\n", "New. Start.\n\n" + step + noted + step + "The end.\n"},
		{"twin reworded", "Start.\n\n" + step + noted + step + "End.\n", "Start.\n\n" + step + reworded + step + "End.\n"},
		{"twin deleted", "Start.\n\n" + noted + step + step + "End.\n", "Start.\n\n" + step + step + "End.\n"},
		{"twin after other words", "East:\n\n" + noted + "West:\n\n" + step, "West:\n\n" + step + "East:\n\n" + noted},
		{"twin after other words deleted", "East:\n\n" + noted + "West:\n\n" + step, "West:\n\n" + step},
	} {
		n, err := marked(c.before).note(t)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
			continue
		}
		for _, text := range []string{c.before, c.after} {
			content, want := marked(text).content(t)
			if span, how := content.findText(n); span != want {
				t.Errorf("%s: %s at %v, want %v in %q", c.name, how, span, want, text)
			}
		}
	}
}

func TestNoteOnASectionOutlastsItsNumber(t *testing.T) {
	c, _ := marked("# Guide\n## 2. Verify\n## 3. Configure\n## Version 2\n").content(t)
	for id, want := range map[string]anchor.How{"2-configure": anchor.Exact, "version-1": anchor.Orphaned} {
		if placed := c.place(review.Note{Anchor: review.NewAnchor(review.AtSection).With("section", id)}); placed.How != want {
			t.Errorf("%s: %+v", id, placed)
		}
	}
}
