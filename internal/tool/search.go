package tool

import (
	"context"
	"fmt"
	"strings"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/find"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/text/textfile"
	"fieldnotes/internal/workspace"
)

type searchInput struct {
	Query string `json:"query,omitempty" jsonschema:"the error or log as it is, or words; empty lists the newest"`
	Limit *int   `json:"limit,omitempty" jsonschema:"whole hits, 1 to 50; default only the best"`
	find.Filters
}

type searchReply struct {
	app.Answer
	// Others are the ids of the next hits, which a short reply does not show.
	Others []string `json:"others,omitempty"`
	Hint   string   `json:"hint,omitempty"`
}

func searchNotes(ctx context.Context, ws *workspace.Workspace, in searchInput) (searchReply, error) {
	const usualHits, mostHits = 10, 50
	request := find.Request{Filters: in.Filters, Query: in.Query, Limit: usualHits}
	if in.Limit != nil {
		request.Limit = *in.Limit
	}
	if request.Limit < 1 || request.Limit > mostHits {
		return searchReply{}, fmt.Errorf("the limit is %d; give 1 to %d", request.Limit, mostHits)
	}
	answer, err := app.Search(ctx, ws, request)
	for i := range answer.Hits {
		maskQuotations(&answer.Hits[i])
	}
	for i := range answer.Faults {
		if f := &answer.Faults[i]; f.State == app.KnownFault {
			f.Fix = secretsOf(f.Answer.Hits[0].Path).Mask(f.Fix)
		}
	}
	if err != nil || in.Limit != nil || strings.TrimSpace(in.Query) == "" {
		return searchReply{Answer: answer}, err
	}
	return shortReply(answer), nil
}

// maskQuotations masks what is a secret only by the lines around it, such as one line of a key.
func maskQuotations(hit *app.Hit) {
	known := secretsOf(hit.Path)
	hit.Snippet, hit.Fix = known.Mask(hit.Snippet), known.Mask(hit.Fix)
}

func secretsOf(path string) secret.Known {
	data, _ := safefile.Read(path) // without the file, the reply's own masking remains
	return secret.Known{}.WithThoseIn(textfile.Read(data))
}

// fewFaults keeps the first rows of each sort, and shortens them.
func fewFaults(faults []app.Fault, size int) (few []app.Fault) {
	const mostOfASort = 3
	counts := map[app.FaultState]int{}
	for _, f := range faults {
		counts[f.State]++
		if counts[f.State] <= mostOfASort {
			f.Text, f.Title, f.Fix = secret.Shorten(f.Text, size), secret.Shorten(f.Title, size), secret.Shorten(f.Fix, size)
			few = append(few, f)
		}
	}
	return few
}

// shortReply is the answer to a search with no limit. Most searches find nothing of use, and an
// agent carries each reply through the rest of its chat. So it gets the best hit, little of its own
// query back, and as many other ids as there is room for.
func shortReply(answer app.Answer) searchReply {
	const usualSize, phrase = 1140, 100
	reply := searchReply{Answer: answer}
	reply.Query = secret.Shorten(answer.Query, phrase/2)
	if len(answer.Failure) > 0 {
		reply.Failure = []string{secret.Shorten(answer.Failure[0], phrase)}
	}
	reply.Faults = fewFaults(answer.Faults, phrase)
	reply.MoreFaults += len(answer.Faults) - len(reply.Faults)
	if len(answer.Hits) == 0 {
		return reply
	}
	best := answer.Hits[0]
	best.Snippet = secret.Shorten(best.Snippet, phrase)
	if answer.Confident {
		best.Summary = secret.Shorten(best.Summary, 2*phrase)
		reply.Hits = []app.Hit{best}
		return reply
	}
	best.Summary, best.Fix = secret.Shorten(best.Summary, phrase), secret.Shorten(best.Fix, phrase)
	reply.Hits, reply.Hint = []app.Hit{best}, "give a limit for more hits, whole"
	data, _ := jsonio.Success(reply) // Tool.reply reports a failure
	size := len(data) + len(`,"others":[]`)
	for _, hit := range answer.Hits[1:] {
		size += len(hit.Ref) + len(`"",`)
		if size > usualSize && reply.Others != nil {
			break
		}
		reply.Others = append(reply.Others, hit.Ref)
	}
	return reply
}
