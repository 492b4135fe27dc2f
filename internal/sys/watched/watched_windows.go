package watched

import "fieldnotes/internal/sys/terminal"

// Run returns terminal.ErrNone.
func Run(string, Steps) (int, error) { return 0, terminal.ErrNone }

// Ended returns terminal.ErrNone.
func Ended(string) (Command, error) { return Command{}, terminal.ErrNone }

// Startup leaves every shell as it is.
func Startup(string, int, Steps) string { return "" }

// TakeOver leaves every shell as it is.
func TakeOver([]string, Steps) int { return 0 }

// Try says that no shell is watched.
func Try(program string) Status { return Status{Shell: program, Problem: terminal.ErrNone.Error()} }

// InTrial is false.
func InTrial() bool { return false }
