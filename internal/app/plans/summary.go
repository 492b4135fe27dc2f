package plans

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/records"
	"fieldnotes/internal/workspace"
)

// Summary is a plan at a glance. Its lists hold ids of boxes.
type Summary struct {
	State
	Session string    `json:"session"`
	Title   string    `json:"title"`
	Root    string    `json:"root"`
	File    string    `json:"file"`
	Updated time.Time `json:"updated"`
	// Steps counts the live components and questions, and Done those of them that are done.
	Steps         int      `json:"steps"`
	Done          int      `json:"done"`
	Doing         []string `json:"doing"`
	Failed        []string `json:"failed"`
	Drift         []string `json:"drift"`
	OpenQuestions []string `json:"open_questions"`
}

// Listed is every plan of a store, the last changed first.
type Listed struct {
	Plans    []Summary       `json:"canvases"`
	Problems []fault.Problem `json:"problems"`
}

// List sums up every plan, each compared with its tree. It writes nothing.
func List(ctx context.Context, ws *workspace.Workspace) (Listed, error) {
	if err := ws.Readable(); err != nil {
		return Listed{}, err
	}
	storedPlans, problems := all(ws)
	listed := Listed{[]Summary{}, append([]fault.Problem{}, problems...)}
	for _, c := range storedPlans {
		pl, err := c.open(ctx)
		if err != nil {
			listed.Problems = append(listed.Problems, fault.Problem{Path: c.path(), Message: err.Error()})
			continue
		}
		listed.Plans = append(listed.Plans, Summary{
			State: pl.state(), Session: pl.session, Title: pl.Title, Root: pl.Root, File: pl.path(), Updated: pl.Updated.Time().UTC(),
			Steps: len(pl.Where((*plan.Box).IsStep)), Done: len(pl.stepsThatAre(plan.Done)),
			Doing: pl.stepsThatAre(plan.Doing), Failed: pl.stepsThatAre(plan.Failed),
			Drift:         plan.IDs(pl.Where((*plan.Box).IsDrift)),
			OpenQuestions: plan.IDs(pl.Where((*plan.Box).IsOpenQuestion)),
		})
	}
	return listed, ctx.Err()
}

// Lint checks the plan files as they are stored.
func Lint(ws *workspace.Workspace) []fault.Problem {
	storedPlans, found := all(ws)
	for i := range found {
		found[i].Severity = fault.Error
	}
	for _, c := range storedPlans {
		for _, b := range c.Boxes {
			if err := c.CheckLinks(b); err != nil {
				found = append(found, fault.Warningf(c.path(), 0, "%v", err))
			}
		}
	}
	names, _ := records.Entries(ws.PlansDir()) // a failure has been found above
	for _, name := range names {
		if _, named := plan.SessionOf(name); !named && strings.HasSuffix(name, ".json") && name[0] != '.' {
			found = append(found, fault.Warningf(filepath.Join(ws.PlansDir(), name), 0, "is never read, because a canvas is named by its session in hex; rename it or move it away"))
		}
	}
	return found
}
