package failures

import (
	"path"
	"slices"
	"time"

	"fieldnotes/internal/format/failed"
)

// The bounds of a trail.
const (
	mostWatches    = 10
	mostTrailSteps = 2 * failed.MostSteps
	mostKinds      = 30
	trailLife      = 7 * 24 * time.Hour
	// A correction comes within correctionWindow commands of its failure, and any remedy within longestWait.
	correctionWindow, longestWait = 4, 50
)

// trail is the failures of one chat whose commands have not passed yet, and what has been done since.
type trail struct {
	Watches []*watch    `json:"watches"`
	Steps   []takenStep `json:"deeds"`
	// Edited has the kinds of file, such as ".go", that the chat is working on.
	Edited []string  `json:"edited,omitempty"`
	Tree   *baseline `json:"baseline,omitempty"`
	// past says that it comes from a transcript, and ongoing that more of that may follow.
	past, ongoing bool
}

// watch waits for an error to go.
type watch struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
	failed.Clues
	// Keys are those of the parts that may have failed, and Others those of the script's other parts.
	Keys   []string `json:"keys"`
	Others []string `json:"others,omitempty"`
	// Around digests the script's other stages, so that a correction is known by standing in the same place.
	// Dir is where the failed stage ran.
	Around string `json:"around,omitempty"`
	Dir    string `json:"dir,omitempty"`
	// From is the first of the trail's Steps since the failure, and Age counts the commands since.
	From int `json:"from"`
	Age  int `json:"age,omitempty"`
	// Edited has the kinds of file that the chat had edited when the error first came.
	Edited []string `json:"edited,omitempty"`
	// Doubtful says that the command printed an error but exited 0. Unkept is then the record, which is saved
	// only if it gains a remedy.
	Doubtful bool           `json:"doubtful,omitempty"`
	Unkept   *failed.Record `json:"unkept,omitempty"`
	// Note is the one that arrived for the failure, if any did.
	Note *arrival `json:"note,omitempty"`
	// Gone says that the command has failed in another way since, and Until counts the steps before that.
	Gone  bool `json:"gone,omitempty"`
	Until int  `json:"until,omitempty"`
}

// takenStep is a step that may turn out to be a remedy, or a vain attempt.
type takenStep struct {
	failed.Step
	Unclear bool `json:"unclear,omitempty"`
	Failed  bool `json:"failed,omitempty"`
	// Began and Ended tell the files that a command wrote from those that an editor did.
	Began time.Time `json:"began,omitzero"`
	Ended time.Time `json:"ended,omitzero"`
}

func kindOf(file string) string {
	if ext := path.Ext(file); ext != "" {
		return ext
	}
	return path.Base(file)
}

// edits notes that the chat works on a file, and reports whether its kind is new.
func (t *trail) edits(file string) (isNew bool) {
	isNew = file != "" && !slices.Contains(t.Edited, kindOf(file)) && len(t.Edited) < mostKinds
	if isNew {
		t.Edited = append(t.Edited, kindOf(file))
	}
	return isNew
}

// wasEditing reports whether the chat was at work on files like this one before it failed.
func (w *watch) wasEditing(file string) bool {
	return file != "" && slices.Contains(w.Edited, kindOf(file))
}

// since sorts the steps taken since a watch's failure into those that may have helped and those that were in vain.
// Once the error has gone, a step counts only if it replaces one of the first kind.
func (t *trail) since(w *watch, more []takenStep) (steps, vain []failed.Step) {
	var doubtful []failed.Step
	for i, d := range slices.Concat(t.Steps[min(max(0, w.From), len(t.Steps)):], more) {
		isLate := w.Gone && i >= w.Until
		replaced := slices.IndexFunc(steps, d.Replaces)
		switch {
		case d.Failed && !d.Unclear && !isLate:
			vain = append(vain, d.Step)
		case d.Failed:
		case replaced >= 0 && (isLate || d.File == ""):
			vain, steps[replaced] = append(vain, steps[replaced]), d.Step
		case isLate:
		case d.Unclear:
			doubtful = append(doubtful, d.Step)
		default:
			steps = append(steps, d.Step)
		}
	}
	if steps == nil {
		steps = doubtful
	}
	return slices.Compact(steps), vain
}

// trim drops the watches that are too old or too many, and the steps that no watch needs. A watch that
// would lose a step goes too, since what is left might pass for the only change.
func (t *trail) trim(now time.Time) {
	t.Watches = slices.DeleteFunc(t.Watches, func(w *watch) bool {
		return w == nil || now.Sub(w.At) > trailLife || w.Age > longestWait || len(t.Steps)-w.From > mostTrailSteps
	})
	t.Watches = t.Watches[max(0, len(t.Watches)-mostWatches):]
	dropped := len(t.Steps)
	for _, w := range t.Watches {
		dropped = min(dropped, max(0, w.From))
	}
	t.Steps = t.Steps[dropped:]
	for _, w := range t.Watches {
		w.From = max(0, w.From-dropped)
	}
}
