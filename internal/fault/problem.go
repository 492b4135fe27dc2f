package fault

import (
	"errors"
	"fmt"
)

// Severity says whether a problem fails lint.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Problem is something wrong in one file that does not stop work on the others.
type Problem struct {
	// Path is empty if the finder was given only the file's content.
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	// Kind is set where a format has names for its problems, as the journal has.
	Kind string `json:"kind,omitempty"`
	// Message ends with what to do, if the finder knows.
	Message string `json:"message"`
	// Severity is set for lint.
	Severity Severity `json:"severity,omitempty"`
}

func (p Problem) Error() string {
	switch {
	case p.Path == "" && p.Line == 0:
		return p.Message
	case p.Path == "":
		return fmt.Sprintf("line %d: %s", p.Line, p.Message)
	case p.Line > 0:
		return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Message)
	}
	return p.Path + ": " + p.Message
}

// At returns the problem at a line of a text whose file is not known.
func At(line int, message string) Problem { return Problem{Line: line, Message: message} }

// In returns an error in the file at path as a problem, which keeps its line if it has one.
func In(path string, err error) Problem {
	problem, placed := errors.AsType[Problem](err)
	if !placed {
		problem.Message = err.Error()
	}
	problem.Path = path
	return problem
}

// Then returns the problem with the next step at the end of its message.
func (p Problem) Then(next string) Problem {
	p.Message += "; " + next
	return p
}

// Graded returns the problem as lint reports it, which is never without a line.
func (p Problem) Graded(severity Severity) Problem {
	p.Line, p.Severity = max(1, p.Line), severity
	return p
}

// Errorf returns a problem that fails lint.
func Errorf(path string, line int, format string, args ...any) Problem {
	return Problem{Path: path, Line: line, Message: fmt.Sprintf(format, args...), Severity: Error}
}

// Warningf returns a problem that lint only mentions.
func Warningf(path string, line int, format string, args ...any) Problem {
	return Problem{Path: path, Line: line, Message: fmt.Sprintf(format, args...), Severity: Warning}
}

// Advised is an error whose text ends with the next step, so that no caller adds another.
type Advised string

func (a Advised) Error() string { return string(a) }

// Unreadable is the Problem of a file or folder that could not be read.
func Unreadable(path string, err error) Problem {
	problem := Problem{Path: path, Message: fmt.Sprintf("cannot be read: %v", Cause(err))}
	if errors.As(err, new(Advised)) {
		return problem
	}
	return problem.Then("check the path and its permissions")
}
