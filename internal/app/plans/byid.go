package plans

import (
	"context"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/plain"
	"fieldnotes/internal/store"
)

// WithCanvas is WithSession for the session whose canvas has this id.
func WithCanvas(ctx context.Context, s *store.Store, id string) (context.Context, error) {
	canvases, problems := all(s)
	for _, c := range canvases {
		if c.ID == id {
			return WithSession(ctx, c.session), nil
		}
	}
	next := "`fieldnotes canvas list` shows the plans"
	if len(problems) > 0 {
		next = problems[0].Error()
	}
	return nil, fault.NotFound("there is no plan %q; %s", plain.Shorten(id, 60), next)
}
