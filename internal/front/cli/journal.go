package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app/journals"
	"fieldnotes/internal/format/journal"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
)

// exitJournalRefused is the exit code of every refusal by the journal, as in the tool that it replaces.
const exitJournalRefused = 2

func (l commandLine) isJournal() bool { return len(l.path) > 0 && l.path[0] == "journal" }

// answersInJSON is true of every journal command but the one that is for people.
func (l commandLine) answersInJSON() bool {
	return l.wantsJSON() || (l.isJournal() && !slices.Contains(l.path, "log"))
}

func journalCommand() *cli.Command {
	return &cli.Command{
		Name: "journal", Category: groupWork, Usage: "keep an append-only log of a project's decisions",
		Description: "Every answer but that of log is one JSON object, and every refusal exits 2.",
		Flags:       []cli.Flag{journalDirFlag()},
		Action: func(ctx *cli.Context) error {
			const allowed = "allowed: init, append, tail, summary, export, verify, log"
			if ctx.NArg() == 0 {
				return errors.New("the journal needs a command; " + allowed)
			}
			return fmt.Errorf("invalid command '%s'; %s", plain.Shorten(ctx.Args().First(), 60), allowed)
		},
		Subcommands: []*cli.Command{
			journalStep("init", "start the journal, if it is not there yet", func(c *call, j journals.Journal) (any, error) {
				return j.Init(c.ctx())
			}),
			journalStep("append", "add a record", appendRecord,
				&cli.StringFlag{Name: "type", Usage: "the `TYPE`: " + strings.Join(journal.Types, ", ")},
				&cli.StringFlag{Name: "text", Usage: "the `TEXT` to remember"},
				&cli.StringFlag{Name: "effect", Usage: "what follows from it, as `TEXT`"}),
			journalStep("tail", "show the last records", func(c *call, j journals.Journal) (any, error) {
				return j.Tail(c.ctx(), c.Int("limit"))
			}, &cli.IntFlag{Name: "limit", Value: 5, Base: 10, Usage: "show at most `N` records"}),
			journalStep("summary", "count the records by type", func(c *call, j journals.Journal) (any, error) {
				return j.Summarise(c.ctx())
			}),
			journalStep("export", "write the session and its records as one JSON file", func(c *call, j journals.Journal) (any, error) {
				return j.Export(c.ctx(), c.String("output"))
			}, &cli.StringFlag{Name: "output", Usage: "write to `FILE`, not beside the log"}),
			journalStep("verify", "name each line that is torn, altered or out of sequence", verifyJournal),
			journalLogCommand(),
		},
	}
}

func journalDirFlag() cli.Flag {
	return &cli.StringFlag{Name: "dir", Usage: "use the journal in `DIR`, not this project's in the store"}
}

func journalStep(name, usage string, run func(*call, journals.Journal) (any, error), flags ...cli.Flag) *cli.Command {
	return &cli.Command{
		Name: name, Usage: usage, Flags: append(flags, journalDirFlag()),
		Action: action(anyWords, func(c *call) error {
			if c.NArg() > 0 {
				return strayWords(c, name)
			}
			j, err := openJournal(c)
			if err != nil {
				return err
			}
			result, err := run(c, j)
			if err != nil {
				return err
			}
			return printJournalAnswer(true, name, result)
		}),
	}
}

func openJournal(c *call) (journals.Journal, error) {
	if c.IsSet("dir") && c.String("dir") == "" {
		return journals.Journal{}, errors.New("--dir is empty; name a folder, or leave the flag out")
	}
	return journals.At(c.ws, c.String("dir"))
}

// strayWords refuses words that follow no flag, and says what is likely to be missing.
func strayWords(c *call, command string) error {
	first := plain.Shorten(c.Args().First(), 60)
	switch {
	case command != "append":
		return fmt.Errorf("'%s' belongs to no flag; see `fieldnotes journal %s --help`", first, command)
	case c.IsSet("text"):
		return fmt.Errorf("'%s' belongs to no flag; put quotes around a text of several words", first)
	}
	words, kind, missing := c.Args().Slice(), c.String("type"), "--text"
	if !slices.Contains(journal.Types, kind) {
		kind, missing = "decision", "--type ("+strings.Join(journal.Types, ", ")+") and --text"
		if len(words) > 1 && slices.Contains(journal.Types, words[0]) {
			kind, words = words[0], words[1:]
		}
	}
	example := plain.ShellLine("--type", kind, "--text", plain.Shorten(strings.Join(words, " "), 200))
	return fmt.Errorf("append needs %s; write: fieldnotes journal append %s", missing, example)
}

// printJournalAnswer prints result, an object with at least one key, after "ok" and "command".
func printJournalAnswer(ok bool, command string, result any) error {
	data, err := jsonio.Marshal(result)
	if err == nil {
		_, err = fmt.Printf(`{"ok":%t,"command":%q,%s`+"\n", ok, command, data[1:])
	}
	return err
}

func appendRecord(c *call, j journals.Journal) (any, error) {
	if !c.IsSet("type") || !c.IsSet("text") {
		return nil, fmt.Errorf("append needs --type and --text; the types are %s", strings.Join(journal.Types, ", "))
	}
	entry := journal.Entry{Type: c.String("type"), Text: c.String("text"), Effect: c.String("effect")}
	receipt, err := j.Append(c.ctx(), entry)
	if err == nil {
		warn(receipt.Warning)
	}
	return receipt, err
}

func verifyJournal(c *call, j journals.Journal) (any, error) {
	verified, err := j.Verify(c.ctx())
	if err != nil || len(verified.Problems) == 0 {
		return verified, err
	}
	first := verified.Problems[0]
	message := fmt.Sprintf("%s has %s; line %d: %s", verified.Path, plain.Count(len(verified.Problems), "problem"), first.Line, first.Message)
	if err := printJournalAnswer(false, "verify", struct {
		Error string `json:"error"`
		journals.Verified
	}{message, verified}); err != nil {
		return nil, err
	}
	return nil, exitCode(exitJournalRefused)
}
