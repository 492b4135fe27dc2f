package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	front "fieldnotes/internal/front/cli"
)

const manOpening = `.TH FIELDNOTES 1 "" "fieldnotes %s"
.SH NAME
fieldnotes \- %s
.SH SYNOPSIS
.nf
%s
.fi
.SH DESCRIPTION
fieldnotes keeps the notes, local patches, review notes, plans and decisions of an operator and
their coding agent as plain files, and searches them through an index that may be deleted at any
moment. It uses no network. Flags may stand before or after a command and its words; \-\- ends them.
.SH EXAMPLES
.nf
make 2>&1 | fieldnotes search
fieldnotes new \-\-title "The inodes ran out" \-\-summary "No space left, although df shows room"
fieldnotes doctor
.fi
`

const manClosing = `.SH ENVIRONMENT
.TP
.B FIELDNOTES_STORE_DIR
The store. Without it: the nearest .fieldnotes folder, then the store_dir setting, then fieldnotes
in the user's data folder.
.TP
.B FIELDNOTES_CONFIG, FIELDNOTES_SESSION
As \-\-config and \-\-session.
.TP
.B FIELDNOTES_INDEX
The index's file, in place of one in the user's cache folder.
.SH EXIT STATUS
0 fine, also with no hits; 1 usage, bad input or lint errors; 2 a patch is MISSING; 3 a patch is
UNKNOWN; 4 the store, tree or record was not found; 70 a bug in fieldnotes.
journal, canvas check, hook and run have codes of their own.
.SH SEE ALSO
The full manual, in share/doc/fieldnotes beside this page's share/man.
`

// manPage is written here because the library's has no place for a command's arguments.
func manPage(app *cli.App) string {
	var page strings.Builder
	fmt.Fprintf(&page, manOpening, roff(app.Version), roff(app.Usage), roff(strings.ReplaceAll(app.UsageText, "…  ", "…")))
	page.WriteString(".SH OPTIONS\n" + manFlags(app.Flags) + ".SH COMMANDS\n")
	front.EachCommand(app.Commands, "", func(path string, c *cli.Command) {
		fmt.Fprintf(&page, ".TP\n.B %s\n%s.\n", roff(strings.TrimSpace(path+" "+c.ArgsUsage)), roff(strings.ToUpper(c.Usage[:1])+c.Usage[1:]))
		if c.Description != "" {
			page.WriteString(roff(c.Description) + "\n")
		}
		if len(c.Aliases) > 0 {
			page.WriteString("Also called " + roff(strings.Join(c.Aliases, ", ")) + ".\n")
		}
		if len(c.VisibleFlags()) > 0 {
			page.WriteString(".RS\n" + manFlags(c.VisibleFlags()) + ".RE\n")
		}
	})
	return page.String() + manClosing
}

func manFlags(flags []cli.Flag) (text string) {
	for _, flag := range flags {
		spelling, usage, _ := strings.Cut(flag.String(), "\t")
		text += ".TP\n.B " + roff(spelling) + "\n" + roff(usage) + "\n"
	}
	return text
}

// roff keeps text from being read as requests, and its dashes and quotes as they are typed.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, `"`, `\(dq`, "`", `\(ga`, "…", "...", "\n", "\n\\&").Replace(text)
}
