package labelled

import (
	_ "embed"
	"strings"
)

//go:embed faults.jsonl
var faults string

// Fault was provoked twice with a real program, in two projects, and is model-labelled.
type Fault struct {
	// ID starts with the program and a dash.
	ID, Title, Fix string
	A, B           Run
	// Session, if there is one, is how A was mended.
	Session []Step
}

// Note returns a note on the fault that quotes symptom.
func (f Fault) Note(symptom string) Note {
	return Note{ID: f.ID, Title: f.Title, Body: "## Symptom\n```\n" + symptom + "\n```\n\n## Fix\n" + f.Fix}
}

// Run is a command that failed. ErrorLines are the lines of its output that name the failure.
type Run struct {
	Command, Output string
	Exit            int
	ErrorLines      []string `json:"error_lines"`
}

// Step is a shell command or, if Edit names a file, a replacement in that file.
type Step struct {
	// Role is fail, look, wrong, fix or pass.
	Role           string
	Sh, Output     string
	Exit           int
	Edit, Old, New string
}

// Faults returns the project's own corpus.
func Faults() []Fault {
	all, err := decode[Fault](strings.NewReader(faults))
	if err != nil {
		panic(err) // it is part of the source
	}
	return all
}

// FaultSets returns the corpus as two sets. Three faults in five have a note, which quotes the
// whole first output in one set and only its error lines in the other.
func FaultSets() []Set {
	whole, lines := Set{Name: "faults"}, Set{Name: "faults-line"}
	for i, f := range Faults() {
		query := Query{ID: "q-" + f.ID, Text: f.B.Output}
		if i%5 < 3 {
			query.Relevant = []string{f.ID}
			whole.Notes = append(whole.Notes, f.Note(f.A.Output))
			lines.Notes = append(lines.Notes, f.Note(strings.Join(f.A.ErrorLines, "\n")))
		}
		whole.Queries, lines.Queries = append(whole.Queries, query), append(lines.Queries, query)
	}
	return []Set{whole, lines}
}
