package cli

import (
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/agent"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/text/plain"
)

func learnCommand() *cli.Command {
	return &cli.Command{
		Name: "learn", ArgsUsage: "[" + strings.Join(agent.Learnable(), "|") + "]",
		Usage: "keep the failures in the agents' past chats, and what mended them",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "from", Usage: "read the transcripts in `DIR`, not in the agent's own folder"},
			&cli.StringFlag{Name: "since", Usage: "only from this `DATE` on"},
		},
		Action: action(optionalWord, func(c *call) error {
			learnt, err := c.learn(agent.LearnRequest{Agent: c.word(0), From: c.String("from"), Since: c.String("since")})
			return c.show(learnt, err, func(p *printer) {
				p.learnt(learnt)
				if learnt.Failures > 0 {
					p.mostRecurring(failures.MostRecurring(c.ws))
				}
			})
		}),
	}
}

// learn reads past chats, with a progress bar.
func (c *call) learn(request agent.LearnRequest) (agent.Learnt, error) {
	// Little stays in memory, so at the usual pace most of the time would go to collecting.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(38 << 20)
	bar := progress{doing: "Reading past chats, in MB"}
	defer bar.clear()
	request.Progress = func(done, total int64) { bar.update(int(done/1e6), int(total/1e6)) }
	return agent.Learn(c.ctx(), c.ws, request)
}

func (p *printer) learnt(l agent.Learnt) {
	const mostNamed = 5
	for _, problem := range l.Problems[:min(len(l.Problems), mostNamed)] {
		warn(problem.Error())
	}
	if len(l.Problems) > mostNamed {
		warn(fmt.Sprintf("%d more could not be read; --json names them all", len(l.Problems)-mostNamed))
	}
	if len(l.Problems) > 0 {
		p.linef("Could not read %s.", plain.Count(len(l.Problems), "file"))
	}
	switch {
	case l.Transcripts+l.Unchanged == 0 && len(l.Problems) > 0:
		return
	case l.Transcripts+l.Unchanged == 0:
		for i, folder := range l.Folders {
			l.Folders[i] = shortPath(folder)
		}
		p.linef("Found no transcripts in %s; name their folder with `fieldnotes failures learn --from DIR`.", strings.Join(l.Folders, ", "))
		return
	case l.Transcripts == 0:
		p.linef("Nothing is new in %s.", plain.Count(l.Unchanged, "transcript"))
		return
	}
	p.linef("Read %s (%.1f MB): %s, %d of a new kind, and a remedy for %d.", plain.Count(l.Transcripts, "transcript"),
		float64(l.Bytes)/1e6, plain.Count(l.Failures, "failure"), l.New, l.Fixed)
	if l.Old > 0 {
		p.linef("Met %s over %d days old. Such a failure is kept only if it was mended.",
			plain.Count(l.Old, "failure"), int(failed.ShortLife/(24*time.Hour)))
	}
	if s := l.Skipped; s != (agent.Skipped{}) {
		kinds := fmt.Sprintf("%d torn, %d too long, %d of an unknown kind", s.Torn, s.Huge, s.Unknown)
		p.linef("Skipped %s: %s.", plain.Count(s.Torn+s.Huge+s.Unknown, "record"), kinds)
		for _, path := range l.SkippedIn[:min(len(l.SkippedIn), mostNamed)] {
			p.linef("  in %s", shortPath(path))
		}
		if len(l.SkippedIn) > mostNamed {
			p.linef("  and in %d more; --json names them all", len(l.SkippedIn)-mostNamed)
		}
	}
	if l.Failures > 0 {
		p.linef("They are kept masked and for you alone; `fieldnotes failures list` shows them.")
	}
}
