package fault

import "fmt"

// Severity says whether a finding fails lint.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is a Problem that lint reports. Its message ends with what to do.
type Finding struct {
	Problem
	Severity Severity `json:"severity"`
}

// Errorf returns a finding that fails lint.
func Errorf(path string, line int, format string, args ...any) Finding {
	return Finding{Problem{path, line, fmt.Sprintf(format, args...)}, Error}
}

// Warningf returns a finding that does not.
func Warningf(path string, line int, format string, args ...any) Finding {
	return Finding{Problem{path, line, fmt.Sprintf(format, args...)}, Warning}
}
