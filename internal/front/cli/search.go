package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/find"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/textfile"
)

func filterFlags(limit string) []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "limit", Usage: "show at most `N`", DefaultText: limit},
		&cli.StringFlag{Name: "kind", Usage: "only this `KIND`: note, review, plan, journal or failure"},
		&cli.StringFlag{Name: "type", Usage: "only this `TYPE`: pitfall, patch or observation"},
		&cli.StringFlag{Name: "area", Usage: "only this `AREA`"},
		&cli.StringFlag{Name: "status", Usage: "only this `STATUS`"},
		&cli.StringSliceFlag{Name: "tag", Usage: "only with this `TAG`"},
		&cli.StringFlag{Name: "since", Usage: "only from this `DATE` on"},
		switchFlag("no-refresh", "do not first bring the index level with the files"),
	}
}

func searchCommand() *cli.Command {
	return &cli.Command{
		Name: "search", Category: groupDaily, ArgsUsage: "[TEXT… | -]",
		Usage:       "find the note for an error, a log or a few words",
		Description: "Any text is a valid query. Text wrapped whole in double quotes must occur as written.\nWith -, or with no words and a pipe, the text is standard input.",
		Flags:       append(filterFlags("10"), switchFlag("explain", "show which terms counted and why the first hit won")),
		Action: action(anyWords, func(c *call) error {
			text, err := queryText(c.Args().Slice())
			if err != nil {
				return err
			}
			answer, err := c.search(text, 10)
			if !c.Bool("json") && !c.IsSet("limit") && strings.Contains(strings.TrimSpace(text), "\n") {
				answer.Hits = withoutStragglers(answer)
			}
			if text == "help" && !c.Bool("json") {
				warn("searching for the word \"help\"; `fieldnotes --help` lists the commands")
			}
			return c.show(answer, err, func(p *printer) { p.answer(c.ws, answer) })
		}),
	}
}

// withoutStragglers drops, below a sure hit, the notes that merely share a word with a long paste.
func withoutStragglers(answer app.Answer) []app.Hit {
	if !answer.Confident {
		return answer.Hits
	}
	bar := answer.Hits[0].Score / 4
	return slices.DeleteFunc(answer.Hits, func(hit app.Hit) bool { return hit.Score < bar })
}

func (c *call) request(text string, limit int) (find.Request, error) {
	if c.IsSet("limit") {
		limit = c.Int("limit")
		if limit < 1 {
			return find.Request{}, fmt.Errorf("--limit is %d; give 1 or more", limit)
		}
	}
	return find.Request{
		Query: text, Limit: limit, NoRefresh: c.Bool("no-refresh"), Explain: c.Bool("explain"),
		Filters: find.Filters{
			Kind: c.String("kind"), Type: c.String("type"), Area: c.String("area"),
			Status: c.String("status"), Tag: c.StringSlice("tag"), Since: c.String("since"),
		},
	}, nil
}

func (c *call) search(text string, limit int) (app.Answer, error) {
	request, err := c.request(text, limit)
	if err != nil {
		return app.Answer{}, err
	}
	answer, err := app.Search(c.ctx(), c.ws, request)
	warnOfSkipped(answer)
	return answer, err
}

func warnOfSkipped(answer app.Answer) {
	const most = 3
	for _, problem := range answer.Problems[:min(len(answer.Problems), most)] {
		warn(problem.Path + ": " + problem.Message)
	}
	if more := len(answer.Problems) - most; more > 0 {
		warn(fmt.Sprintf("%d more could not be searched; `fieldnotes reindex` lists them", more))
	}
}

func queryText(words []string) (string, error) {
	if len(words) > 0 && !slices.Equal(words, []string{"-"}) {
		return strings.Join(words, " "), nil
	}
	if isTerminal(os.Stdin) {
		fmt.Fprintln(os.Stderr, "Paste the error, then press Ctrl-D on an empty line.")
	}
	paste := plain.EndsBuffer{Head: find.MaxQuery, Tail: find.MaxQuery}
	if _, err := io.Copy(&paste, os.Stdin); err != nil {
		return "", fmt.Errorf("cannot read standard input: %w", err)
	}
	return textfile.Read([]byte(paste.String())), nil
}
