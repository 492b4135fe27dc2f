package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/app/triage"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/text/textfile"
)

func allowSecretFlag() cli.Flag {
	return switchFlag("allow-secret", "write text that looks like a key or token")
}

// offerAllowSecret adds the remedy that only the commands with that flag have.
func offerAllowSecret(err error) error {
	if errors.Is(err, secret.ErrRefused) {
		return fmt.Errorf("%w, or pass --allow-secret", err)
	}
	return err
}

func showCommand() *cli.Command {
	return &cli.Command{
		Name: "show", Category: groupDaily, ArgsUsage: "ID[#HEADING]",
		Usage: "show a note, or one section of it",
		Action: action(oneWord, func(c *call) error {
			shown, err := app.Show(c.ctx(), c.ws, c.word(0))
			return c.show(shown, err, func(p *printer) { p.note(shown) })
		}),
	}
}

func (p *printer) note(n app.Shown) {
	p.title(n.Title, n.Section)
	if n.Unclassified {
		n.Status, n.Type = "", "included"
	}
	p.linef("%s", plain.Facts(p.paint(yellow, n.Status), p.paint(dim, plain.Facts(n.Type, n.Area, n.Date, strings.Join(n.Tags, ", ")))))
	for _, key := range slices.Sorted(maps.Keys(n.Extra)) {
		if n.Extra[key] != "" {
			p.linef("%s", p.paint(dim, key+": "+n.Extra[key]))
		}
	}
	p.linef("%s", plain.Facts(p.paint(dim, shortPath(n.Path)), p.recalled(n.Recalled)))
	for _, text := range []string{n.Summary, note.WithoutTitle(n.Body, n.Title), strings.TrimSuffix(n.Diff, "\n")} {
		if text != "" {
			p.linef("")
			p.block("", "", text)
		}
	}
	if len(n.Verdicts) > 0 {
		p.linef("\nVerdicts, of which `fieldnotes note undo` takes back the first:")
	}
	for _, v := range n.Verdicts {
		p.linef("  %s", v.Words())
	}
	if len(n.Backlinks) > 0 {
		p.linef("\nLinked from:")
	}
	for _, from := range n.Backlinks {
		p.linef("  %s  %s", from.Ref, p.paint(dim, from.Title))
	}
}

func newCommand() *cli.Command {
	return &cli.Command{
		Name: "new", Category: groupDaily, Usage: "record a note",
		UsageText: "fieldnotes new TITLE\nfieldnotes new --last | --from-failure ID [TITLE]\n" +
			"fieldnotes new TITLE --from-log FILE:LINE\n" +
			"fieldnotes new --title TEXT --summary TEXT [options]\n" +
			"fieldnotes new 'A TITLE' --from-git|--from-edits|--clean RELEASE [PATH…]",
		Description: "After a TITLE, a pipe is the body. At a terminal, `new` alone opens $EDITOR on a template,\n" +
			"and so does --title with no body.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "title", Usage: "the claim that the note makes, as `TEXT`"},
			&cli.StringFlag{Name: "summary", Usage: "symptom, cause and fix in one line of `TEXT`"},
			&cli.StringFlag{Name: "type", Usage: "the `TYPE`: pitfall (default), patch or observation"},
			&cli.StringFlag{Name: "area", Usage: "the `AREA` of your system"},
			&cli.StringFlag{Name: "status", Usage: "the `STATUS`: " + strings.Join(note.Statuses, ", ")},
			&cli.StringSliceFlag{Name: "tags", Usage: "`TAGS`, with commas between them"},
			&cli.StringFlag{Name: "body", Usage: "the note's Markdown `TEXT`"},
			&cli.StringFlag{Name: "body-file", Usage: "read the body from `FILE`, or - for standard input"},
			switchFlag("user", "record it in your own store, which every project searches"),
			switchFlag("last", "make it of the latest failure in this shell or folder"),
			&cli.StringFlag{Name: "from-failure", Usage: "make it of the kept failure with this `ID`"},
			&cli.StringFlag{Name: "from-log", Usage: "quote the fault at `FILE:LINE` of a log; the body is then the fix"},
			allowSecretFlag(),
		}, patchFlags()...),
		Action: action(anyWords, record),
	}
}

func record(c *call) error {
	request, err := c.newNote()
	if err != nil {
		return err
	}
	var session editorSession
	if c.isShortForm() {
		if wanted, err := c.completeShortForm(&request, &session); err != nil {
			return session.end(err)
		} else if !wanted {
			return c.show(struct{}{}, session.end(nil), func(p *printer) { p.linef("Nothing was recorded.") })
		}
	}
	if c.IsSet("from-log") {
		if request.Body, err = triage.NoteBody(c.ws, c.String("from-log"), request.Body); err != nil {
			return err
		}
	}
	draft, err := app.Prepare(c.ctx(), c.ws, request)
	if err != nil {
		return session.end(offerAllowSecret(err))
	}
	lacksBody := !c.isShortForm() && !c.IsSet("body") && !c.IsSet("body-file") && draft.Body == ""
	if lacksBody && isTerminal(os.Stdin) && isTerminal(os.Stdout) {
		body, err := session.edit([]byte(note.Template))
		if err != nil {
			return session.end(err)
		}
		draft.Body = textfile.Read(body)
	}
	recorded, err := app.Record(c.ctx(), c.ws, draft)
	if err == nil && c.IsSet("title") && strings.TrimSpace(draft.Body) == "" {
		warn("the note has no body, so no error will find it; --body-file - reads one from a pipe")
	}
	return c.show(recorded, session.end(offerAllowSecret(err)), func(p *printer) {
		p.linef("Recorded %s\n  %s", p.paint(bold, recorded.ID), p.paint(dim, shortPath(recorded.File)))
		if recorded.Patch != nil {
			p.linef("The patch is %s now; `fieldnotes check %s` shows the evidence.", p.status(recorded.Patch.Status, recorded.Patch.Reason), plain.ShellWord(recorded.ID))
		}
		if len(recorded.Similar) > 0 {
			p.linef("Similar notes, in case one already says it:")
		}
		for _, similar := range recorded.Similar {
			p.linef("  %s  %s", similar.ID, p.paint(dim, similar.Title))
		}
		p.duplicates(recorded.Duplicates)
	})
}

func (c *call) newNote() (app.NewNote, error) {
	request := app.NewNote{AllowSecret: c.Bool("allow-secret"), User: c.Bool("user"), Input: notes.Input{
		Title: c.String("title"), Summary: c.String("summary"), Type: c.String("type"), Area: c.String("area"),
		Status: c.String("status"), Tags: c.StringSlice("tags"), Body: c.String("body"),
	}}
	var err error
	request.Failure, err = c.failureFlag()
	switch {
	case err != nil:
		return request, err
	case c.NArg() > 0 && !c.takesPaths() && !c.isShortForm():
		return request, fmt.Errorf("%q belongs to no flag; put quotes around a title or summary of several words", c.Args().First())
	case (!c.IsSet("title") || !c.IsSet("summary")) && !c.IsSet("from-diff") &&
		!c.isShortForm() && request.Failure == "":
		next := "see `fieldnotes new --help`"
		if c.NArg() > 0 && !c.IsSet("title") {
			next = fmt.Sprintf("%q was read as a path, since a title in front of paths has several words, in quotes",
				c.Args().First())
		}
		return request, errors.New("a note needs --title and --summary; " + next)
	case request.Failure != "" && c.IsSet("from-log"):
		return request, errors.New("a note is made of a kept failure or of a log; leave out --from-log, or the other")
	case c.IsSet("body") && c.IsSet("body-file"):
		return request, errors.New("--body and --body-file are both set; give one")
	}
	request.PatchInput, err = c.patchInput()
	if err != nil || !c.IsSet("body-file") {
		return request, err
	}
	body, err := readInput(c.String("body-file"))
	request.Body = textfile.Read(body)
	return request, err
}

func editCommand() *cli.Command {
	return &cli.Command{
		Name: "edit", Category: groupRecord, ArgsUsage: "ID", Usage: "open a note in $EDITOR",
		Action: action(oneWord, func(c *call) error {
			var session editorSession
			shown, changed, err := notes.Edit(c.ctx(), c.ws, c.word(0), session.edit)
			return c.show(shown, session.end(err), func(p *printer) {
				if changed {
					p.linef("Updated %s", p.paint(bold, shown.ID))
				} else {
					p.linef("No change to %s", shown.ID)
				}
			})
		}),
	}
}

func setCommand() *cli.Command {
	return &cli.Command{
		Name: "set", Category: groupRecord, ArgsUsage: "ID [KEY=VALUE…]", Usage: "change a note's fields, or append to it",
		Flags: []cli.Flag{&cli.StringFlag{Name: "append", Usage: "add `TEXT` at the end"}, allowSecretFlag()},
		Action: action(someWords, func(c *call) error {
			change := notes.Change{ID: c.word(0), Append: c.String("append"), AllowSecret: c.Bool("allow-secret")}
			for _, word := range c.Args().Tail() {
				key, value, ok := strings.Cut(word, "=")
				if !ok {
					return fmt.Errorf("%q is not KEY=VALUE; write, for example, status=obsolete", word)
				}
				change.Set = append(change.Set, [2]string{key, value})
			}
			shown, err := notes.Update(c.ctx(), c.ws, change)
			return c.show(shown, offerAllowSecret(err), func(p *printer) {
				p.linef("Updated %s", p.paint(bold, shown.ID))
			})
		}),
	}
}
