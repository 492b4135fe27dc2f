package notes

import (
	"cmp"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// Duplicates are notes that quote the same failure.
type Duplicates struct {
	// IDs starts with the note to keep.
	IDs []string `json:"ids"`
	// Command merges them.
	Command string `json:"command"`
}

// NewDuplicates returns the notes with the command that merges them into the first.
func NewDuplicates(ws *workspace.Workspace, ids ...string) Duplicates {
	words := []string{"fieldnotes", "note", "merge"}
	if ws.WasNamed {
		words = []string{"fieldnotes", "--store", plain.ShellWord(ws.Dir), "note", "merge"}
	}
	if slices.ContainsFunc(ids, func(id string) bool { return strings.HasPrefix(id, "-") }) {
		words = append(words, "--")
	}
	for _, id := range ids {
		words = append(words, plain.ShellWord(id))
	}
	return Duplicates{ids, strings.Join(words, " ")}
}

// Quotation is the failure that a note quotes.
type Quotation struct {
	// Text is the output, and Signature what it shares with every other output of the same failure, or "".
	Text, Signature string
}

// QuotationOf returns nothing for a retired note, which is no longer an answer.
func QuotationOf(n *note.Note) Quotation {
	const mostBytes, leastAlarm = 32 << 10, 0.5
	text, isCode := n.Quoted()
	text = plain.Ends(text, mostBytes/2, "\n")
	if text == "" || note.Retired(n.Status) {
		return Quotation{}
	}
	quoted := output.Read(text)
	if !isCode && quoted.Alarm() < leastAlarm {
		return Quotation{} // the author's own words
	}
	return Quotation{text, quoted.Signature()}
}

// quotes says which failure a note quotes, if any.
type quotes struct {
	Date, Signature string
	Line            int
	IsPatch         bool
}

func quotesOf(n *note.Note) quotes {
	date := strings.Clone(cmp.Or(note.SortDate(n.Date), "undated")) // which sorts last
	return quotes{date, QuotationOf(n).Signature, n.BodyLine, n.Type == note.TypePatch}
}

// quoter is a note that quotes a failure.
type quoter struct {
	file records.File
	quotes
}

// duplicatesAmong groups the notes by their failures, and warns of all but the oldest of each group.
func duplicatesAmong(ws *workspace.Workspace, quoters []quoter) (all []Duplicates, found []fault.Problem) {
	slices.SortStableFunc(quoters, func(a, b quoter) int {
		return cmp.Or(strings.Compare(a.Date, b.Date), strings.Compare(a.file.ID(), b.file.ID()))
	})
	groups, hasPatch := map[string][]string{}, map[string]bool{}
	var doubled []string
	for _, q := range quoters {
		if q.IsPatch && hasPatch[q.Signature] { // two patches cannot be merged
			continue
		}
		groups[q.Signature] = append(groups[q.Signature], q.file.ID())
		hasPatch[q.Signature] = hasPatch[q.Signature] || q.IsPatch
		ids := groups[q.Signature]
		if len(ids) == 2 {
			doubled = append(doubled, q.Signature)
		}
		if len(ids) > 1 {
			found = append(found, fault.Warningf(q.file.Path(), q.Line,
				"it quotes the same failure as %s; if the cause is the same too, run `%s`",
				ids[0], NewDuplicates(ws, ids[0], q.file.ID()).Command))
		}
	}
	all = []Duplicates{}
	for _, signature := range doubled {
		all = append(all, NewDuplicates(ws, groups[signature]...))
	}
	return all, found
}
