package importer

import (
	"cmp"
	"fmt"
	"path/filepath"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/reviewfiles"
	"fieldnotes/internal/scan"
)

func rootsOf(opts Options) []kind.Root {
	absolute := func(dir string) string {
		if abs, err := filepath.Abs(dir); err == nil {
			return abs
		}
		return dir
	}
	include := make([]string, len(opts.Include))
	for i, dir := range opts.Include {
		include[i] = absolute(dir)
	}
	store := absolute(opts.Store)
	roots := append(kind.NoteRoots(store, include),
		kind.Root{Kind: kind.Plan, Dir: absolute(cmp.Or(opts.Plans, filepath.Join(store, kind.PlansFolder)))},
		kind.Root{Kind: kind.Journal, Dir: filepath.Join(store, kind.JournalFolder)},
		kind.Root{Kind: kind.Review, Dir: filepath.Join(store, kind.ReviewsFolder)},
	)
	if opts.Sites != "" {
		roots = append(roots, kind.Root{Kind: kind.Review, Dir: absolute(opts.Sites), Prefix: sitesPrefix, Foreign: true})
	}
	if opts.Reports != "" {
		roots = append(roots, kind.Root{Kind: kind.Review, Dir: absolute(opts.Reports), Foreign: true})
	}
	return roots
}

// sitesPrefix tells the tree of sites from that of reports; review notes have ids of their own.
const sitesPrefix = "sites/"

// listReviews stands in for a walk, which would cross whole trees of video and transcripts.
func listReviews(root kind.Root, visit func([]scan.File)) []fault.Problem {
	roots := reviewfiles.Roots{Reports: root.Dir}
	if root.Prefix == sitesPrefix {
		roots = reviewfiles.Roots{Sites: root.Dir}
	}
	files, problems := reviewfiles.List(roots)
	for _, listed := range files {
		found, err := scan.Stat(listed.Path)
		if rel, outside := filepath.Rel(root.Dir, listed.Path); err == nil && outside == nil {
			found.Rel = filepath.ToSlash(rel)
			visit([]scan.File{found})
		}
	}
	return problems
}

func signature(roots []kind.Root) []byte {
	var out []byte
	for _, root := range roots {
		out = fmt.Appendf(out, "%s %q %q %q\n", root.Kind, root.Prefix, root.Dir, root.Only)
	}
	return out
}
