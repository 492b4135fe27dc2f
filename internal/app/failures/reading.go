package failures

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/shellwords"
)

// An output whose status is hidden has failed from this Alarm on, and passed below it.
const alarmBar = 0.6

// reading is an event with all that can be worked out before the lock is taken.
type reading struct {
	Event
	script script
	// status is the command's own exit code, or nil if that is hidden.
	status *int
	// ignored says that the event neither failed nor passed.
	ignored bool
	// failure is nil unless the command failed.
	failure *failed.Failure
	// tree is what git shows now, and edited the files that have changed since each watch's failure.
	tree   *tree
	edited map[string][]failed.Step
}

// wasStopped knows the codes with which a shell reports Ctrl-C, a closed pipe, a request to end, and Ctrl-Z.
func wasStopped(exit int) bool { return slices.Contains([]int{130, 141, 143, 146, 148}, exit) }

func read(e Event) *reading {
	r := &reading{Event: e, status: e.Exit}
	if strings.TrimSpace(e.Command) == "" {
		return r
	}
	r.script = readScript(e.Command, e.Dir)
	answeredNo := e.Exit != nil && *e.Exit == 1 && r.script.endsInQuestion()
	if answeredNo || e.Exit != nil && *e.Exit == 0 && r.script.hidesStatus {
		r.status = nil
	}
	switch {
	case r.script.isOurs(), r.status != nil && wasStopped(*r.status), r.status == nil && r.script.onlyShows:
		r.ignored = true
	case r.status == nil && output.Read(bounded(e.Output)).Alarm() >= alarmBar, r.status != nil && *r.status != 0:
		r.failure = r.describe()
	}
	return r
}

// MayHaveFailed reports whether the event's output is worth a search.
func (e Event) MayHaveFailed() bool {
	switch {
	case e.Exit != nil && *e.Exit != 0:
		return !wasStopped(*e.Exit)
	case e.Command == "", e.Exit != nil && !strings.ContainsAny(e.Command, "|;\n"):
		return false
	}
	s := readScript(e.Command, e.Dir)
	if s.onlyShows || e.Exit == nil {
		return !s.onlyShows
	}
	return s.hidesStatus && output.Read(bounded(e.Output)).Alarm() >= alarmBar
}

func (r *reading) describe() *failed.Failure {
	const reach = 3
	shown := output.Read("")
	if !r.script.printsPrivateFile() {
		shown = output.Read(maskOutput(bounded(r.Output)))
	}
	f := &failed.Failure{Folder: r.Dir, Exit: r.status}
	f.Command, f.Lines = r.script.keptCommand(r.Command), shown.ErrorsOrEnd()
	for i, line := range f.Lines {
		f.Lines[i] = plain.Shorten(line, longestLine)
	}
	f.Headline = plain.Shorten(shown.Headline(), longestLine)
	f.Excerpt = strings.TrimRight(shown.Around(reach), "\n")
	if f.Excerpt == "" || len(f.Excerpt) > longestExcerpt {
		f.Excerpt = plain.Shorten(strings.Join(f.Lines, "\n"), longestExcerpt)
	}
	if f.ID = shown.Fingerprint(); f.ID == "" { // only the command tells one silent failure from another
		f.ID = digest(f.Command, strconv.Itoa(*cmp.Or(r.status, new(0))))
	}
	return f
}

// deeds returns the steps that some pipelines of the command amount to.
func (r *reading) deeds(pipelines []shellwords.Pipeline) (deeds []deed) {
	for _, p := range pipelines {
		if did := effectOf(p, r.Output); did != looks {
			deeds = append(deeds, deed{Step: commandStep(p), Unclear: did == unclear, Failed: r.failure != nil})
		}
	}
	return deeds
}

// stillShows reports whether an output whose status is hidden has the headline of a failure.
func (r *reading) stillShows(headline string) bool {
	if r.status != nil || headline == "" {
		return false
	}
	return output.Read(bounded(r.Output)).Shows(headline)
}
