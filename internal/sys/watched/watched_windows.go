package watched

import "fieldnotes/internal/sys/terminal"

// Run returns terminal.ErrNone.
func (Shell) Run() (int, error) { return 0, terminal.ErrNone }

// Ended returns terminal.ErrNone.
func Ended(string, int) (Command, error) { return Command{}, terminal.ErrNone }

// Startup leaves every shell as it is.
func Startup(string, string, []string) string { return "" }

// TakeOver returns terminal.ErrNone.
func TakeOver(_, _ []string) (int, error) { return 0, terminal.ErrNone }
