package cli

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/textfile"
)

// hasPipe reports whether standard input is a pipe or a file, and not a terminal or the like.
func hasPipe() bool {
	info, _ := os.Stdin.Stat() // it may be closed
	return info != nil && (info.Mode()&os.ModeNamedPipe != 0 || info.Mode().IsRegular())
}

// pipedText returns what a pipe or a file gives on standard input.
func pipedText() (string, error) {
	if !hasPipe() {
		return "", nil
	}
	data, err := readInput("-")
	return textfile.Read(data), err
}

// isShortForm is true of `new TITLE`, `new --last` and `new` alone.
func (c *call) isShortForm() bool {
	title, _ := c.titleAndPaths()
	return !c.IsSet("title") && (title != "" || !c.takesPaths() && !c.IsSet("from-diff"))
}

func (c *call) takesPaths() bool {
	return c.Bool("from-git") || c.Bool("from-edits") || c.IsSet("clean")
}

// titleAndPaths divides the words of `new`. Among paths, only a quoted phrase in front is a title,
// so that a forgotten title does not turn a path into one.
func (c *call) titleAndPaths() (title string, paths []string) {
	switch first := c.Args().First(); {
	case !c.takesPaths():
		return strings.Join(c.Args().Slice(), " "), nil
	case !c.IsSet("title") && strings.Contains(first, " ") && !safefile.Exists(first):
		return first, c.Args().Tail()
	default:
		return "", c.Args().Slice()
	}
}

// failureFlag returns the failure that the note is to be made of, if any.
func (c *call) failureFlag() (string, error) {
	switch id := c.String("from-failure"); {
	case c.IsSet("from-failure") && (c.Bool("last") || id == ""):
		return "", errors.New("give --last, or --from-failure with an id from `fieldnotes failures list`")
	case c.Bool("last"):
		return failures.Last, nil
	default:
		return id, nil
	}
}

// completeShortForm takes the title from the words and the body from a pipe, or else both from the
// editor. It reports false if the editor's text was left as it was.
func (c *call) completeShortForm(request *app.NewNote, session *editorSession) (wanted bool, err error) {
	hasBody := c.IsSet("body") || c.IsSet("body-file") || c.IsSet("from-log")
	request.Title, _ = c.titleAndPaths()
	switch {
	case request.Failure != "" && isTerminal(os.Stdin) && isTerminal(os.Stdout) && !c.Bool("json"):
		return true, c.untickSteps(request)
	case request.Failure != "":
		return true, nil
	case request.Title != "" && !hasBody:
		piped, err := pipedText()
		request.Body = notes.BodyOf(piped)
		if err != nil {
			return false, err
		}
	case request.Title != "":
	case hasBody || !isTerminal(os.Stdin) || !isTerminal(os.Stdout):
		return false, errors.New("a note needs a title, or --title and --summary; see `fieldnotes new --help`")
	default:
		if err := c.ws.Writable(); err != nil {
			return false, err
		}
		edited, err := session.edit([]byte("# \n\n" + note.Template))
		text := strings.TrimSpace(textfile.Read(edited))
		if err != nil || !session.typed || text == "" {
			return false, err
		}
		first, body, _ := strings.Cut(text, "\n")
		request.Title, request.Body = strings.TrimSpace(strings.TrimPrefix(first, "#")), strings.TrimSpace(body)
	}
	request.Summary = cmp.Or(request.Summary, request.Title)
	return true, nil
}
