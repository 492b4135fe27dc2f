// Package fault gives errors a class, so that every front end reports them alike.
package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// ErrNotFound matches every error about a store, tree or record that is not there.
var ErrNotFound = errors.New("not found")

// ErrBug matches every error that is our own mistake, such as a recovered panic.
var ErrBug = errors.New("internal error")

type classed struct {
	class error
	text  string
}

func (c classed) Error() string { return c.text }
func (c classed) Unwrap() error { return c.class }

// NotFound returns an error that matches ErrNotFound.
func NotFound(format string, args ...any) error {
	return classed{ErrNotFound, fmt.Sprintf(format, args...)}
}

// Recover turns a panic into an error that matches ErrBug. Defer it at every door and at
// the top of every goroutine: an unrecovered panic exits 2, which means "a patch is missing".
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = Bug(cause)
	}
}

// Bug returns an error that matches ErrBug, and nothing that its cause matches.
func Bug(cause any) error {
	const next = "this is a bug in fieldnotes, please report it with the command that you ran"
	return classed{ErrBug, fmt.Sprintf("internal error: %v; %s", cause, next)}
}

// Cause strips the operation and path from a file error, for messages that name the file themselves.
func Cause(err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		return path.Err
	}
	if link, ok := errors.AsType[*os.LinkError](err); ok {
		return link.Err
	}
	return err
}

// Cannot returns the error of a file operation, such as "write PATH". It ends with the next step, unless its cause
// has one of its own.
func Cannot(do string, err error, next string) error {
	if errors.As(err, new(Advised)) {
		return fmt.Errorf("cannot %s: %w", do, Cause(err))
	}
	return fmt.Errorf("cannot %s: %w; %s", do, Cause(err), next)
}
