//go:build agents

package agenttest

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"
)

const manual = "../../../docs/agents.md"

// column is what the manual's table says of one agent, by row, less the rows that have been seen.
type column map[string]string

// TestTheManualsTableIsWhatEachClientDoes fails for a cell that differs, and for a row that no story shows.
func TestTheManualsTableIsWhatEachClientDoes(t *testing.T) {
	for _, c := range clients {
		t.Run(cmp.Or(c.label, c.name), func(t *testing.T) {
			c.skipIfAbsent(t)
			t.Parallel()
			c.unseen = columnOf(t, c.title)
			t.Run("whole chat", func(t *testing.T) { wholeChat(t, c) })
			t.Run("user's store", func(t *testing.T) { usersStore(t, c) })
			t.Run("subfolder", func(t *testing.T) { subfolder(t, c) })
			for row := range c.unseen {
				t.Errorf("no story got as far as the row %q", row)
			}
		})
	}
}

func columnOf(t *testing.T, title string) column {
	text, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(text), "# What each agent supports\n")
	_, table, _ := strings.Cut(section, "\n|")
	table, _, _ = strings.Cut("|"+table, "\n\n")
	cells, at := column{}, -1
	for i, line := range strings.Split(table, "\n") {
		row := strings.Split(strings.TrimSuffix(line, " |"), " | ")
		if i == 0 {
			at = slices.Index(row, title)
		} else if i > 1 && at > 0 {
			cells[strings.TrimPrefix(row[0], "| ")] = row[at]
		}
	}
	return cells
}

// shows holds one cell of the table against what has just happened.
func (w *world) shows(row, seen string) {
	w.Helper()
	if said := w.unseen[row]; said != seen {
		w.Errorf("%s: the manual says %q of %s, but it is %q", row, said, w.title, seen)
	}
	delete(w.unseen, row)
}

func (w *world) showsIf(row string, works bool) {
	w.Helper()
	w.shows(row, map[bool]string{true: "yes", false: "no"}[works])
}
