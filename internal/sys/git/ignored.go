package git

import (
	"context"
	"strings"
)

// Ignored returns those of the named files that git does not track, and that a rule ignores.
func (r *Repo) Ignored(ctx context.Context, names ...string) ([]string, error) {
	args := append([]string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"}, names...)
	out, err := r.run(ctx, request{args: args})
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}
