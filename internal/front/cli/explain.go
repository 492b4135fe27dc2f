package cli

import (
	"fmt"
	"strings"

	"fieldnotes/internal/app"
)

func (p *printer) explanation(answer app.Answer) {
	e := answer.Explanation
	if len(answer.Failure) > 0 {
		p.linef("\n%s", p.paint(bold, "Lines that name the failure"))
	}
	for _, line := range answer.Failure {
		p.linef("  %s", line)
	}
	p.linef("\n%s", p.paint(bold, "Terms that counted (* is in the first hit)"))
	for _, term := range e.Terms {
		mark, also := " ", ""
		if term.InFirst {
			mark = "*"
		}
		if len(term.Also) > 0 {
			also = "also " + strings.Join(term.Also, ", ")
		}
		p.linef("  %s %-24s weight %5.2f  in %-6d %s", mark, term.Term, term.Weight, term.Docs, also)
	}
	if len(e.Unknown) > 0 {
		p.linef("  In no note: %s", strings.Join(e.Unknown, " "))
	}
	if len(e.Masked) > 0 {
		p.linef("  Masked as times, ids or addresses: %s", strings.Join(e.Masked, " "))
	}
	for i, score := range e.Scores {
		p.linef("\n%s", p.paint(bold, fmt.Sprintf("%d. %s scored %.2f", i+1, score.ID, score.Score)))
		p.linef("  %5.2f  it quotes the query's failure", score.Failure)
		p.linef("  %5.2f  it quotes a line of the query", score.SameLine)
		p.linef("  %5.2f  it has the words of whole query lines", score.Cover)
		p.linef("  %5.2f  the query has the words of its title", score.Title)
		p.linef("  %5.2f  words that stand together in both", score.Overlap)
		p.linef("  %5.2f  the words of the query's failure, anywhere", score.Words)
		if score.NoteLine != "" {
			p.linef("  query: %s\n  note:  %s", score.QueryLine, score.NoteLine)
		}
		if score.Literal {
			p.linef("  raised, because it holds the query as written")
		}
		if score.Minor {
			p.linef("  lowered, because it is retired or is not a note")
		}
	}
	verdict := "Not confident"
	if answer.Confident {
		verdict = "Confident"
	}
	p.linef("\n%s: the first hit resembles the query by %.2f, and leads by %.2f.", verdict, e.Resemblance, e.Lead)
	if e.Doubt != "" {
		p.linef("It cannot be sure, because %s.", e.Doubt)
	}
}
