package review

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"fieldnotes/internal/text/textfile"
)

// FindSource looks for an article's draft and generator in the workspaces, which are the folders
// of reports. The paths are relative to reports. It names no draft rather than guess between two.
func FindSource(reports fs.FS, site, report string) Source {
	type match struct {
		Source
		namesSite bool
	}
	var drafts, generators []match
	workspaces, _ := fs.ReadDir(reports, ".") // what cannot be read holds no source
	for _, workspace := range workspaces {
		generator, namesSite := findGenerator(reports, workspace.Name(), site, report)
		if generator != "" {
			generators = append(generators, match{Source{Generator: generator, How: "no draft matched; the generator names the site or report"}, namesSite})
		}
		for _, draft := range findDrafts(reports, workspace.Name(), report) {
			draft.Generator = generator
			drafts = append(drafts, match{draft, namesSite})
		}
	}
	matches := drafts
	if len(drafts) == 0 {
		matches = generators
	}
	if len(matches) > 1 {
		matches = slices.DeleteFunc(matches, func(m match) bool { return !m.namesSite })
	}
	if len(matches) != 1 {
		return Source{}
	}
	return matches[0].Source
}

// findDrafts returns a workspace's drafts whose id fits, or else those whose file name does.
func findDrafts(reports fs.FS, workspace, report string) []Source {
	fits := func(name string) bool {
		return strings.TrimPrefix(name, "polemic-") == strings.TrimPrefix(report, "polemic-")
	}
	var byID, byName []Source
	eachFile(reports, path.Join(workspace, "polemics", "drafts"), 1, func(name string) {
		if fits(strings.TrimSuffix(path.Base(name), path.Ext(name))) {
			byName = append(byName, Source{Draft: name, How: "draft matched by file name"})
		}
		if path.Ext(name) != ".json" {
			return
		}
		data, _ := fs.ReadFile(reports, name)
		if root, err := parseTree(textfile.Read(data)); err == nil && fits(root.first("id")) {
			byID = append(byID, Source{Draft: name, How: "draft matched by id"})
		}
	})
	if both := slices.DeleteFunc(slices.Clone(byID), func(s Source) bool {
		return !slices.ContainsFunc(byName, func(named Source) bool { return named.Draft == s.Draft })
	}); len(both) > 0 {
		return both
	}
	if len(byID) > 0 {
		return byID
	}
	return byName
}

// findGenerator returns the workspace's script that best names the site and the report.
func findGenerator(reports fs.FS, workspace, site, report string) (generator string, namesSite bool) {
	scripts := []string{".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".sh", ".rb", ".go", ".pl"}
	best := 0
	for _, folder := range []string{"polemics", "site"} {
		eachFile(reports, path.Join(workspace, folder), 1, func(name string) {
			if !slices.Contains(scripts, path.Ext(name)) {
				return
			}
			data, _ := fs.ReadFile(reports, name)
			hasSite, score := names(data, site), 0
			if hasSite {
				score = 2
			}
			if names(data, report) {
				score++
			}
			if score > best {
				best, generator, namesSite = score, name, hasSite
			}
		})
	}
	return generator, namesSite
}

// names reports whether name stands in text other than as part of a longer name.
func names(text []byte, name string) bool {
	joins := func(c byte) bool {
		return c == '-' || c == '_' || (c >= '0' && c <= '9') || (c|0x20 >= 'a' && c|0x20 <= 'z')
	}
	for from := 0; from < len(text); from++ {
		at := bytes.Index(text[from:], []byte(name))
		if at < 0 {
			break
		}
		from += at
		if end := from + len(name); (from == 0 || !joins(text[from-1])) && (end == len(text) || !joins(text[end])) {
			return true
		}
	}
	return false
}

// eachFile visits the small regular files in dir, and then those up to depth folders below it.
func eachFile(reports fs.FS, dir string, depth int, visit func(name string)) {
	const largest = 4 << 20
	entries, _ := fs.ReadDir(reports, dir)
	var folders []string
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		info, err := fs.Stat(reports, name)
		switch {
		case err != nil || strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
		case info.Mode().IsRegular() && info.Size() <= largest:
			visit(name)
		case info.IsDir() && depth > 0:
			folders = append(folders, name)
		}
	}
	for _, folder := range folders {
		eachFile(reports, folder, depth-1, visit)
	}
}
