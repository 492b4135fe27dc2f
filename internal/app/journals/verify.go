package journals

import (
	"context"
	"errors"
	"io/fs"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/journal"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// Verified is what is wrong with a log.
type Verified struct {
	Total    int             `json:"total"`
	Path     string          `json:"path"`
	Problems []fault.Problem `json:"problems"`
}

// Verify checks every line of the log.
func (j Journal) Verify(ctx context.Context) (Verified, error) {
	if _, err := j.open(); err != nil {
		return Verified{}, err
	}
	if !j.exists() {
		return Verified{}, j.absent()
	}
	verifier := journal.Verifier{Problems: []fault.Problem{}}
	err := j.eachLine(ctx, verifier.Check)
	return Verified{verifier.Total, j.logPath(), verifier.Problems}, err
}

// Lint returns what is wrong with the journals in the store.
func Lint(ws *workspace.Workspace) []fault.Problem {
	all, found := inStore(ws)
	for i := range found {
		found[i] = found[i].Graded(fault.Error)
	}
	for _, j := range all {
		found = append(found, j.lint()...)
	}
	return found
}

func (j Journal) lint() (found []fault.Problem) {
	var verifier journal.Verifier
	_, metaErr := j.session()
	logErr := j.eachLine(context.Background(), func(line journal.Line) {
		verifier.Check(line)
		for _, leak := range secret.Find(line.Record.Text + "\n" + line.Record.Effect) {
			found = append(found, fault.Warningf(j.logPath(), line.Number, "this looks like %s; revoke it, since a record is never rewritten", leak.What))
		}
	})
	if metaErr != nil && !errors.Is(metaErr, fs.ErrNotExist) {
		found = append(found, fault.In(j.metaPath(), metaErr).Graded(fault.Error))
	}
	if logErr != nil {
		found = append(found, fault.In(j.logPath(), logErr).Graded(fault.Error))
	}
	for _, problem := range verifier.Problems {
		found = append(found, fault.Errorf(j.logPath(), problem.Line, "%s", problem.Message))
	}
	return found
}
