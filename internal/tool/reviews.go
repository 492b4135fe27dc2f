package tool

import (
	"context"
	"errors"
	"fmt"

	"fieldnotes/internal/app/reviews"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/workspace"
)

func reviewTools() group {
	const advice = "review_list has the operator's open review notes; answer each with review_reply."
	return group{"review", advice, []Tool{
		define(Tool{
			Name: "review_list", ReadOnly: true,
			Description: "Read a target's open review notes, or list the targets. Edit the source named, not " +
				"generated output.",
			rest: "`fieldnotes review TARGET` shows all of it, with the replies",
		}, listReviews),
		define(Tool{
			Name:        "review_reply",
			Description: "Answer a review note.",
		}, replyToReview),
	}}
}

type listInput struct {
	Target string `json:"target,omitempty"`
	Offset int    `json:"offset,omitempty"`
}

func listReviews(_ context.Context, ws *workspace.Workspace, in listInput) (page, error) {
	if in.Offset < 0 {
		return page{}, fmt.Errorf("the offset is %d; give 0 or more", in.Offset)
	}
	if in.Target == "" {
		listing, err := reviews.List(ws, true)
		files := filesPage{listing, len(listing.Files)}
		files.Files = from(listing.Files, in.Offset)
		return page{result: files, items: []string{"files"}, offset: in.Offset}, err
	}
	r, err := reviews.Get(ws, in.Target)
	open := r.OpenNotes()
	r.Notes = from(open, in.Offset)
	return page{result: notesPage{r, len(open)}, items: []string{"notes"}, offset: in.Offset}, err
}

type filesPage struct {
	reviews.Listing
	Total int `json:"total"`
}

type notesPage struct {
	reviews.Review
	Total int `json:"total"`
}

type replyInput struct {
	ID     string `json:"id"`
	Text   string `json:"text,omitempty"`
	Status string `json:"status,omitempty" jsonschema:"open, resolved or wontfix"`
	Target string `json:"target,omitempty"`
}

func replyToReview(ctx context.Context, ws *workspace.Workspace, in replyInput) (reviews.Changed, error) {
	change := reviews.Change{Op: reviews.Reply, Target: in.Target, ID: in.ID, Text: in.Text, Status: in.Status}
	change.Author = review.Agent
	if in.Text == "" && in.Status == "" {
		return reviews.Changed{}, errors.New("there is nothing to do; give text, status or both")
	}
	if in.Text == "" {
		change.Op = reviews.SetStatus
	}
	return reviews.Apply(ctx, ws, change)
}
