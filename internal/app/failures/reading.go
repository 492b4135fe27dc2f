package failures

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/text/shellwords"
	"fieldnotes/internal/workspace"
)

// An output whose status is hidden may have failed from this Alarm on.
const alarmBar = 0.6

// Reading is an event that has been read: all that can be worked out before the lock is taken.
type Reading struct {
	Event
	// Shown is the output, if it is worth a search for a note.
	Shown *output.Output

	script script
	// status is the command's own exit code, or nil if that is hidden.
	status *int
	// ignored says that the event neither failed nor passed.
	ignored bool
	// failure is nil unless the command failed.
	failure *failed.Failure
	// doubtful says that the command printed an error but exited 0, as a script does that catches
	// its errors. That counts only once a step has mended the error.
	doubtful   bool
	clues      failed.Clues
	complaints []output.Complaint
	suspects   []place
	// look is what a terminal's work tree showed, if it was looked at.
	look *look
}

// wasStopped knows the codes with which a shell reports Ctrl-C, a closed pipe, a request to end, and Ctrl-Z.
func wasStopped(exit int) bool { return slices.Contains([]int{130, 141, 143, 146, 148}, exit) }

// Read works out whether an event's command failed, in which stage and with which error.
func Read(ws *workspace.Workspace, e Event) *Reading {
	if e.At.IsZero() {
		e.At = ws.Now()
	}
	r := &Reading{Event: e, status: e.Exit}
	secrets := func() secret.Known { return ws.SecretsAt(cmp.Or(e.Dir, ws.WorkDir)) }
	if strings.TrimSpace(e.Command) == "" {
		r.script.secrets = secrets
		return r
	}
	r.script, r.Output = readScript(e.Command, e.Dir), bounded(e.Output)
	r.script.secrets = secrets
	answeredNo := e.Exit != nil && *e.Exit == 1 && r.script.endsInQuestion()
	if answeredNo || e.Exit != nil && *e.Exit == 0 && r.script.hidesStatus {
		r.status = nil
	}
	_, unstarted, _ := r.script.unstarted(r.Output)
	switch {
	case r.script.isOurs(), r.status != nil && wasStopped(*r.status), len(r.script.parts) == 0:
		r.ignored = true
	case unstarted != "", r.status != nil && *r.status != 0:
		r.Shown = output.Read(r.Output)
		r.describe(ws)
	case r.status == nil && !r.script.onlyShows:
		shown := output.Read(r.Output)
		if hasFailed(ws, shown) {
			r.Shown = shown
			r.describe(ws)
		} else if e.Exit == nil || answeredNo {
			r.Shown = shown
		}
	case answeredNo: // it is no failure, but what it printed on the way may have a note
		r.Shown = output.Read(r.Output)
	case !e.asksGit() && mayComplain(r.Output) && r.script.runsUnknown():
		r.Shown = output.Read(r.Output)
		if hasFailed(ws, r.Shown) {
			r.describe(ws)
		}
		r.Shown, r.doubtful = nil, r.failure != nil
	}
	return r
}

// HasFailed reports whether the event is a command that failed.
func (r *Reading) HasFailed() bool { return r.failure != nil }

// mayComplain is a quick test that spares most passing commands the reading of their output.
func mayComplain(text string) bool {
	const longest = 16 << 10
	return len(text) < longest && slices.ContainsFunc([]string{"Error", "ERROR", "error:", "Failed"}, func(word string) bool {
		return strings.Contains(text, word)
	})
}

// hasFailed judges an output whose status is hidden. A known error is enough, however calmly it is worded.
func hasFailed(ws *workspace.Workspace, shown *output.Output) bool {
	const leastAlarm = 0.05
	alarm := shown.Alarm()
	if alarm < leastAlarm || shown.EndsWell() {
		return false
	}
	return slices.ContainsFunc(shown.Complaints(), func(c output.Complaint) bool {
		isKnown := func() bool { return c.Key != "" && safefile.Exists(recordPath(ws.FailuresDir(), idOf(c))) }
		return alarm >= alarmBar && c.Announces || isKnown()
	})
}

func idOf(c output.Complaint) string { return digest("error", c.Key) }

// describe fills in the failure. All of it comes from the masked output, but for the fingerprint.
func (r *Reading) describe(ws *workspace.Workspace) {
	const reach, adviceLines, longestAdvice = 3, 12, 1200
	shown := r.Shown
	if r.script.printsPrivateFile() {
		shown = output.Read("")
	} else if masked := maskOutput(r.script.secrets(), r.Output); masked != r.Output {
		shown = output.Read(masked)
	}
	r.complaints = shown.Complaints()
	line, missing, at := r.script.unstarted(shown.Text)
	if missing != "" {
		r.complaints = slices.Insert(r.complaints, 0, output.ComplaintOf(line))
	}
	if len(r.complaints) > 0 {
		r.clues = failed.CluesOf(r.complaints, plain.Head(shown.After(r.complaints[0], adviceLines), longestAdvice))
	}
	r.suspects, r.clues.Missing, r.clues.Output = []place{at}, missing, shown.Text
	if missing == "" {
		r.suspects = r.script.suspects(r.clues)
	}
	if len(r.suspects) == 1 {
		r.clues.Part = keptStage(r.script, r.suspects[0])
	}

	f := &failed.Failure{Folder: r.Dir, Exit: r.status}
	f.Command, f.Headline = r.script.keptCommand(r.Command), plain.Shorten(r.clues.Error, longestLine)
	for _, line := range shown.ErrorsOrEnd() {
		f.Lines = append(f.Lines, plain.Shorten(line, longestLine))
	}
	f.Lines = append([]string{}, f.Lines...)
	if f.Headline != "" && !slices.ContainsFunc(f.Lines, func(line string) bool { return strings.HasPrefix(f.Headline, line) }) {
		f.Lines = slices.Insert(f.Lines, 0, f.Headline)
	}
	f.Excerpt = strings.TrimRight(shown.Around(reach), "\n")
	if len(f.Lines) > 0 && !strings.Contains(f.Excerpt, f.Lines[0]) || len(f.Excerpt) > longestExcerpt {
		f.Excerpt = plain.Shorten(strings.Join(f.Lines, "\n"), longestExcerpt)
	}
	r.failure = f
	r.identify(ws, shown)
}

// identify names the failure by its error. Version 1 named it by its fingerprint, and such a record goes on.
func (r *Reading) identify(ws *workspace.Workspace, shown *output.Output) {
	f := r.failure
	if len(shown.Lines) == 0 { // only the command tells one silent failure from another
		f.ID = digest(f.Command, strconv.Itoa(*cmp.Or(r.status, new(0))))
		return
	}
	f.Fingerprint, f.ID = r.Shown.Fingerprint(), idOf(r.complaints[0])
	if r.clues.Key == "" {
		f.ID = digest(cmp.Or(r.clues.Part, f.Command), f.Fingerprint)
	}
	f.ID = cmp.Or(firstKept(ws, f.ID, r.Shown), f.ID)
}

// IDFor returns the id of the kept failure that an output shows, or "".
func IDFor(ws *workspace.Workspace, shown *output.Output) string {
	complaints := shown.Complaints()
	if len(complaints) == 0 {
		return ""
	}
	return firstKept(ws, idOf(complaints[0]), shown)
}

func firstKept(ws *workspace.Workspace, id string, shown *output.Output) string {
	for _, id := range slices.Concat([]string{id}, shown.Fingerprints()) {
		if safefile.Exists(recordPath(ws.FailuresDir(), id)) {
			return id
		}
	}
	return ""
}

// shows reports whether the command has failed with a watch's error.
func (r *Reading) shows(w *watch) bool {
	hasKey := func(c output.Complaint) bool { return c.Key == w.Key }
	return r.failure != nil && (r.failure.ID == w.ID || w.Key != "" && (slices.ContainsFunc(r.complaints, hasKey) || strings.Contains(r.Output, w.Error)))
}

// hides reports whether a command that seems to have passed has printed a watch's error all the same.
func (r *Reading) hides(w *watch) bool {
	return r.failure == nil && r.status == nil && w.Error != "" && strings.Contains(r.Output, w.Error)
}

// outcomeOf tells whether the parts from first to last ran, and whether they passed.
func (r *Reading) outcomeOf(first, last int) (ran, passed bool) {
	if r.failure == nil || r.doubtful || len(r.suspects) > 0 && r.suspects[0].part > last {
		return true, true
	}
	return len(r.suspects) > 0 && r.suspects[0].part >= first && r.suspects[len(r.suspects)-1].part <= last, false
}

// stepsTaken returns the steps that the parts before end amount to, but for those that have one of the keys.
func (r *Reading) stepsTaken(end int, leftOut []string) (steps []takenStep) {
	for i, p := range r.script.parts[:end] {
		did := p.Effect(r.Output)
		if did == shellwords.Looks || slices.Contains(leftOut, p.key) {
			continue
		}
		d := takenStep{Step: r.script.commandStep(p.Pipeline), Unclear: did == shellwords.Unclear || r.script.unparsed, Began: r.Started, Ended: r.At}
		if r.failure != nil && !r.doubtful && (len(r.suspects) == 0 || i >= r.suspects[0].part) {
			d.Failed = true
		}
		steps = append(steps, d)
	}
	return steps
}
