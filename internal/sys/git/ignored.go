package git

import (
	"context"
	"slices"
	"strings"
)

// Ignored returns those of the named files that git does not track, and that a rule ignores.
func (r *Repo) Ignored(ctx context.Context, names ...string) (ignored []string, err error) {
	const batch = 200 // a command line has a limit
	for some := range slices.Chunk(names, batch) {
		args := append([]string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"}, some...)
		out, err := r.run(ctx, request{args: args})
		if err != nil {
			return nil, err
		}
		ignored = append(ignored, strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })...)
	}
	return ignored, nil
}
