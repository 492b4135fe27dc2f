package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/app/find"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/text/logs"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/secret"
)

// FaultState says what is known of a fault.
type FaultState string

// The states.
const (
	NewFault      FaultState = "new"
	RemediedFault FaultState = "remedy"
	KnownFault    FaultState = "known"
)

const (
	// harmlessTag marks a note on a message that needs no action.
	harmlessTag = "harmless"
	// fewNames is how many names one wording may come with, and each be a fault of its own. With more,
	// as with the users that someone tries to log in as, they are no better than ids.
	fewNames = 4
)

// Fault is a row of a triage: one fault of a log, and what is known of it. Its texts are masked.
type Fault struct {
	State FaultState `json:"state"`
	Text  string     `json:"text"`
	Count int        `json:"count"`
	// File and Line are where it first appears, and LastLine where it last does in that file.
	File     string `json:"file"`
	Line     int    `json:"line"`
	LastLine int    `json:"last_line"`
	// Note is the id of the note that explains it. The next three are that note's, but Fix may be a remedy.
	Note     *string           `json:"note"`
	Title    string            `json:"title,omitempty"`
	Section  string            `json:"section"`
	Fix      string            `json:"fix"`
	Differs  []find.Difference `json:"differs"`
	Harmless bool              `json:"harmless,omitempty"`
	// Failure is the id of the kept failure whose remedy Fix is.
	Failure string `json:"failure,omitempty"`

	// Quotation is the lines of its first event, as a note should quote them.
	Quotation string `json:"-"`
	// Groups are the messages that it stands for, the one that Text shows first.
	Groups []*logs.Group `json:"-"`
	// Answer is what a search for it says.
	Answer Answer `json:"-"`

	// remedy is the kept failure that is sure, if no note is.
	remedy *find.Hit
}

// mayBeWhyItFailed is false for a warning, and for what is harmless. An error may have no word of trouble.
func (f *Fault) mayBeWhyItFailed() bool {
	g := f.Groups[0]
	isWarning := g.Part == output.Caution || g.Part == output.Quiet && strings.Contains(strings.ToLower(g.Headline), "warn")
	return !isWarning && !f.Harmless
}

func (f *Fault) ended() (line int) {
	for _, g := range f.Groups {
		line = max(line, g.Ended)
	}
	return line
}

// HasManyNames reports whether the fault stands for a wording with whatever name.
func (f *Fault) HasManyNames() bool { return len(f.Groups) > fewNames }

// NoteKey names the note or section that is nearest to the fault, sure or not.
func (f *Fault) NoteKey() string {
	if len(f.Answer.Result.Hits) == 0 {
		return ""
	}
	hit := f.Answer.Result.Hits[0]
	return hit.Path + "#" + hit.Section
}

// complete fills in a row from its groups and its answer.
func (f *Fault) complete(describe func(find.Hit) Hit, secrets secret.Known) {
	const longestText = 400
	first := f.Groups[0]
	f.State, f.File, f.Line, f.Differs = NewFault, first.First.File, first.First.Line, []find.Difference{}
	// A word of the headline may be a secret only by the lines around it.
	secrets = secrets.WithThoseIn(first.Plain())
	f.Text, f.Quotation = secret.Excerpt(secrets.Mask(first.Entry.Said()), longestText), secrets.Mask(first.Plain())
	for _, g := range f.Groups {
		f.Count += g.Count
		if g.First.File == f.File {
			f.LastLine = max(f.LastLine, g.LastLine)
		}
	}
	if f.remedy != nil {
		f.State, f.Failure, f.Fix = RemediedFault, f.remedy.ID, secrets.Mask(f.remedy.Fix)
	}
	if !f.Answer.Confident {
		return
	}
	hit := describe(f.Answer.Result.Hits[0])
	hit.standInForFix()
	f.Answer.Hits = []Hit{hit}
	f.State, f.Note, f.Title, f.Section = KnownFault, &hit.ID, secrets.Mask(hit.Title), secrets.Mask(hit.Section)
	f.Fix = secrets.Mask(cmp.Or(hit.Fix, hit.Summary))
	f.Harmless = f.isHarmless()
	if note.Retired(hit.Status) { // its fix is no advice
		f.Title, f.Fix = f.Title+" · "+hit.History(), ""
	}
	// A difference may be half a secret, which only its line gives away.
	for _, d := range f.Answer.Differs {
		if strings.Contains(f.Quotation, d.Query) {
			f.Differs = append(f.Differs, find.Difference{Note: secrets.Mask(d.Note), Query: d.Query})
		}
	}
	f.Answer.Differs = f.Differs
}

func (f *Fault) isHarmless() bool {
	return f.Answer.Confident && !note.Retired(f.Answer.Result.Hits[0].Status) &&
		slices.ContainsFunc(f.Answer.Result.Hits[0].Tags, func(tag string) bool { return strings.EqualFold(tag, harmlessTag) })
}

func (f *Fault) rank() int {
	if f.Harmless {
		return 3
	}
	return slices.Index([]FaultState{NewFault, RemediedFault, KnownFault}, f.State)
}

// Tally counts rows by their state: "2 new, 1 known".
func Tally(faults []Fault) string {
	counts := map[FaultState]int{}
	for _, f := range faults {
		counts[f.State]++
	}
	if counts[RemediedFault] == 0 {
		return fmt.Sprintf("%d new, %d known", counts[NewFault], counts[KnownFault])
	}
	return fmt.Sprintf("%d new, %d with a remedy, %d known", counts[NewFault], counts[RemediedFault], counts[KnownFault])
}
