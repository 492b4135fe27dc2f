package plans

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

// report records an event that leaves no trace in the plan's files: a check's exit code and output, or an
// agent's write to a file that git ignores. It is written to a file of its own at once, without the store's
// lock and without reading the tree, so it is kept even if the store is busy or the tree is slow. Whoever
// reads the plan applies the waiting reports, and the next save removes them.
type report struct {
	Plan     string         `json:"canvas_id"`
	Attempts []plan.Attempt `json:"attempts,omitempty"`
	// Exit is nil if the status is unknown.
	Exit   *int   `json:"exit,omitempty"`
	Output string `json:"output,omitempty"`
	// Writes are relative to the root.
	Writes []string `json:"writes,omitempty"`

	path string
}

func (p place) reportsDir() string {
	return p.Path(fmt.Sprintf("%s/reports/%x", records.LocalFolder, p.session))
}

// submit returns the path of the report's file. Their names sort by time.
func (p place) submit(ctx context.Context, r report) (path string, err error) {
	data, err := json.Marshal(r)
	if err != nil {
		return "", err
	}
	path = filepath.Join(p.reportsDir(), fmt.Sprintf("%020d-%d.json", p.Now().UnixNano(), os.Getpid()))
	first, err := p.Claim(ctx, path, data)
	if err != nil && first {
		p.Discard(path)
	}
	if err != nil {
		return "", fmt.Errorf("cannot write %s: %w; check the folder's permissions and free space",
			path, fault.Cause(err))
	}
	return path, nil
}

// reports returns those that wait, the oldest first.
func (p place) reports() (waiting []report) {
	entries, _ := safefile.ReadDir(p.reportsDir()) // without reports there may be no folder
	for _, entry := range entries {
		r := report{path: filepath.Join(p.reportsDir(), entry.Name())}
		if data, err := safefile.Read(r.path); err == nil && json.Unmarshal(data, &r) == nil {
			waiting = append(waiting, r)
		} else if info, err := entry.Info(); err == nil && p.Now().Sub(info.ModTime()) > time.Hour {
			waiting = append(waiting, report{path: r.path}) // a crash tore it; a newer one may be being written
		}
	}
	return waiting
}

// refusal says why the check of a box proves nothing.
type refusal struct{ box, why string }

// takeInReports lets the plan draw its conclusions from the reports. Without a tree, no pass that
// depends on a file counts.
func (pl *compared) takeInReports() {
	pl.refusals = map[string][]refusal{}
	for _, r := range pl.waiting {
		if r.Plan != pl.ID || !pl.isRoot(pl.Root) {
			continue
		}
		for _, path := range r.Writes {
			// The snapshot leaves out ignored files, which may be caches.
			if !slices.ContainsFunc(pl.tree, func(file plan.File) bool { return file.Path == path }) {
				pl.Observe([]plan.Write{{File: plan.File{Path: path, Sum: 1}}}, pl.tree)
			}
		}
		for _, attempt := range r.Attempts {
			if why := pl.Finish(attempt, r.Exit, r.Output, pl.tree); why != "" {
				pl.refusals[r.path] = append(pl.refusals[r.path], refusal{attempt.Box, why})
			}
		}
	}
}

// discard goes from the oldest on, so that what a kill leaves leads to the same status again.
func (p place) discard(reports []report) {
	for _, r := range reports {
		p.Discard(r.path)
	}
}
