package plan

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"fieldnotes/internal/text/plain"
)

// Globs matches paths against a box's files.
type Globs []glob

type glob struct {
	// text also matches as it stands, for a file with * or { in its name.
	text string
	// base is the part of the path before the first wildcard's folder.
	base string
	// byName says that the glob picks files by their names, rather than whatever is in a folder.
	byName bool
	// whole says that it covers all that is below base. Otherwise it has patterns, for doublestar.
	whole    bool
	patterns []string
}

// mostAlternatives bounds the expansion of braces, which doublestar would try in exponential time.
const mostAlternatives = 1024

// Compile prepares globs. One whose braces do not pair, or give too many choices, matches only as plain text.
func Compile(files []string) Globs {
	var globs Globs
	for _, file := range files {
		for _, text := range expand(file) {
			globs = append(globs, compile(path.Clean(text)))
		}
		if strings.Contains(file, "{") {
			globs = append(globs, glob{text: file, base: file, whole: true})
		}
	}
	return globs
}

func compile(text string) glob {
	if text == "." {
		text = "**"
	}
	wild := strings.IndexAny(text, "*?")
	if wild < 0 || !bracesPair(text) {
		return glob{text: text, base: text, whole: true}
	}
	folder := text[:strings.LastIndexByte(text[:wild], '/')+1]
	g := glob{text: text, base: strings.TrimSuffix(folder, "/"), byName: strings.Trim(path.Base(text), "*") != ""}
	g.whole, g.patterns = text == folder+"**", patternsOf(text)
	return g
}

// patternsOf rewrites a glob where plans and doublestar differ. Brackets are plain text, as in app/[id].tsx; a/** is
// not a file called a; and ** crosses folders even as part of a name, as in **.go.
func patternsOf(text string) []string {
	names := strings.Split(strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text), "/")
	if names[len(names)-1] == "**" {
		names = append(names, "*")
	}
	for i, name := range names {
		if name != "**" {
			names[i] = strings.ReplaceAll(name, "**", "{*,*/**/*}")
		}
	}
	return expand(strings.Join(names, "/"))
}

func bracesPair(text string) bool {
	depth := 0
	for _, c := range text {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
			if depth < 0 {
				return false
			}
		}
	}
	return depth == 0
}

// expand returns each choice that the braces give, or nil if there are too many.
func expand(text string) []string {
	texts := []string{text}
	for i := 0; i < len(texts) && bracesPair(text); {
		choices := expandFirst(texts[i])
		switch {
		case choices == nil:
			i++
		case len(texts)+len(choices)-1 > mostAlternatives:
			return nil
		default:
			texts = slices.Replace(texts, i, i+1, choices...)
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// expandFirst returns text once for each choice in its first braces, or nil if it has none.
func expandFirst(text string) (choices []string) {
	open := strings.IndexByte(text, '{')
	for i, from, depth := open, open+1, 0; open >= 0 && i < len(text); i++ {
		switch c := text[i]; {
		case c == '{':
			depth++
		case c == ',' && depth == 1:
			choices, from = append(choices, text[from:i]), i+1
		case c == '}' && depth > 1:
			depth--
		case c == '}':
			choices = append(choices, text[from:i])
			for n, choice := range choices {
				choices[n] = text[:open] + choice + text[i+1:]
			}
			return choices
		}
	}
	return nil
}

// within reports whether file is folder or lies below it.
func within(folder, file string) bool {
	return folder == "" || strings.HasPrefix(file, folder) && (len(file) == len(folder) || file[len(folder)] == '/')
}

// Cover reports whether file is one of the globs' files.
//
// ignored is the file, or the folder above it, that git ignores, or "". Such a file counts only
// if a glob names it or that folder: otherwise the caches that a check leaves below src/** would
// void its own pass.
func (globs Globs) Cover(file, ignored string) bool {
	for _, g := range globs {
		if within(g.base, file) && (g.names(ignored) || ignored == file && g.byName) && g.matches(file) {
			return true
		}
	}
	return false
}

// Enter reports whether the globs can cover a file in folder, which is ignored or lies below it.
func (globs Globs) Enter(folder, ignored string) bool {
	return slices.ContainsFunc(globs, func(g glob) bool {
		return within(folder, g.base) || within(g.base, folder) && g.names(ignored)
	})
}

// names reports whether g spells out a path that it shares a base with, or that path's last name.
func (g glob) names(ignored string) bool {
	return len(g.base) >= len(ignored) || strings.Contains("/"+g.text[len(g.base):]+"/", "/"+path.Base(ignored)+"/")
}

func (g glob) matches(file string) bool {
	fits := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) }
	return g.whole || g.text == file || slices.ContainsFunc(g.patterns, fits)
}

// Bases returns the paths below which all of the globs' files lie.
func (globs Globs) Bases() []string {
	bases := make([]string, len(globs))
	for i, g := range globs {
		bases[i] = g.base
	}
	return bases
}

// cleanGlob returns text relative to root, or says why it cannot be one of a box's files.
func cleanGlob(root, text string) (string, error) {
	text = strings.TrimSpace(text)
	if rest, ok := strings.CutPrefix(text, strings.TrimSuffix(root, "/")+"/"); ok && root != "" {
		text = rest
	}
	shown := plain.Shorten(text, 80)
	switch {
	case text == "" || strings.ContainsFunc(text, plain.IsControl):
		return "", fmt.Errorf("%q is not a path; give a path or glob on one line", shown)
	case !bracesPair(text):
		return "", fmt.Errorf("the braces in %q do not pair; write them as {a,b}", shown)
	case expand(text) == nil:
		return "", fmt.Errorf("the braces in %q give more than %d choices; use * for some of them", shown, mostAlternatives)
	case slices.ContainsFunc(expand(text), escapes):
		return "", fmt.Errorf("%q reaches outside the root; give paths relative to %s, without \"..\"", shown, root)
	case strings.Contains(text, `\`):
		return "", fmt.Errorf("%q has a backslash; separate folders with /", shown)
	}
	return text, nil
}

func escapes(text string) bool {
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(`/\{,}`, r) })
	drive := len(text) > 2 && text[1] == ':' && (text[2] == '/' || text[2] == '\\')
	return drive || text[0] == '/' || within("~", text) || slices.Contains(parts, "..")
}
