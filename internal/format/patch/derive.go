package patch

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
)

// Derive returns signs that give OK where the whole diff is applied, MISSING where none of it
// is, and never OK where any one change is lost. The tree, patched or not, supplies the rest of
// each file. The caveats name what the signs leave out.
func (d *Diff) Derive(tree *Tree) (checks Checks, caveats []string, err error) {
	files, err := d.place(tree)
	if err != nil {
		return Checks{}, nil, err
	}
	var targets []Rule
	for _, p := range files {
		rules, err := p.derive(tree)
		if err != nil {
			return Checks{}, nil, fmt.Errorf("%s: %w", p.name(), err)
		}
		if p.from != "" && p.from != p.to && !p.IsCopy {
			if slices.ContainsFunc(files, func(other placed) bool { return other.to == p.from }) {
				return Checks{}, nil, fmt.Errorf("%s is both removed and added; make the diff with `git diff --no-renames`", p.from)
			}
			rules = append(rules, Rule{File: p.from, Deleted: true})
		}
		if p.to != "" && p.OldMode != 0 && p.NewMode != 0 && p.OldMode != p.NewMode {
			if _, err := tree.executable(p.from); errors.Is(err, errors.ErrUnsupported) {
				caveats = append(caveats, p.name()+": this system has no modes, so only the text is checked")
			} else {
				rules[0].Executable = new(p.NewMode&0o100 != 0)
			}
		}
		targets = append(targets, rules...)
	}
	folder := tree.PackageOf(d.Files(tree)...)
	edition := Edition{Targets: targets, MadeOn: tree.VersionOf(folder).Text}
	return Checks{SchemaVersion: "1", Package: folder, Editions: []Edition{edition}}, caveats, nil
}

// derive returns the rules for the file that the diff leaves, if it leaves one.
func (p placed) derive(tree *Tree) ([]Rule, error) {
	const fileType, regular = 0o170000, 0o100000
	for _, name := range []string{p.from, p.to} {
		if name != "" && tree.file(name).err != nil {
			return nil, fmt.Errorf("%w; check the path", tree.file(name).err)
		}
	}
	switch mode := p.OldMode | p.NewMode; {
	case mode != 0 && mode&fileType != regular:
		return nil, errors.New("a symbolic link or submodule has no lines to look for; leave it out")
	case p.to == "":
		return nil, nil
	case p.IsBinary || isBinary(p.whole(false)) || isBinary(p.whole(true)): // as from diff -a
		return nil, errors.New("a binary file has no lines to look for; leave it out")
	case p.from == "":
		return addedFile(p.to, p.whole(true))
	case p.from == p.to && len(p.TextFragments) == 0:
		return nil, errors.New("only the mode changes, which signs cannot show; leave the file out")
	}
	f := tree.file(p.to)
	if f.gone {
		f = tree.file(p.from)
	}
	if err := f.usable(); err != nil {
		return nil, fmt.Errorf("%w; check the diff's paths, and that this is the right tree", err)
	}
	if len(p.TextFragments) == 0 {
		return addedFile(p.to, splitLines(f.text))
	}
	l, err := layOut(f, p)
	if err != nil {
		return nil, fmt.Errorf("%w; make the diff again from this tree, with more context (-U10)", err)
	}
	return l.rules(Rule{File: p.to, Created: p.from != p.to})
}

// isBinary also takes lines that start with a UTF-16 mark, here read as Windows-1252: in the
// tree they would be read as other text than in the diff.
func isBinary(lines []string) bool {
	text := strings.Join(lines, "")
	return strings.Contains(text, "\x00") || strings.HasPrefix(text, "þÿ") || strings.HasPrefix(text, "ÿþ")
}

func addedFile(name string, lines []string) ([]Rule, error) {
	if isBinary(lines) {
		return nil, errors.New("a binary file has no lines to look for; leave it out")
	}
	return layout{stretches: []stretch{{after: lines, hunk: 1}}}.rules(Rule{File: name, Created: true})
}

// rules gathers the signs of every change into as few rules like base as their ways of matching allow.
func (l layout) rules(base Rule) ([]Rule, error) {
	hasText := func(text func(stretch) []string) bool {
		return slices.ContainsFunc(l.stretches, func(s stretch) bool { return !isBlank(strings.Join(text(s), "")) })
	}
	if !hasText(func(s stretch) []string { return s.after }) && (base.Created || hasText(func(s stretch) []string { return s.before })) {
		base.Empty = true
		return []Rule{base}, nil
	}
	match := Lines
	if l.indentCarriesMeaning(base.File) {
		match = indented
	}
	byLines, exact := newSigner(l, match), sync.OnceValue(func() *signer { return newSigner(l, Exact) })
	var rules []Rule
	for i, change := range l.stretches {
		if change.hunk == 0 {
			continue
		}
		if slices.Equal(change.before, change.after) {
			return nil, fmt.Errorf("hunk %d changes only line ends or the encoding, and CRLF counts as LF; leave that change out", change.hunk)
		}
		found := l.withinLongLines(change)
		if found == nil && !slices.Equal(match.keys(change.before), match.keys(change.after)) {
			found = byLines.rules(i, change)
		}
		if found == nil {
			found = exact().rules(i, change)
		}
		if found == nil {
			return nil, fmt.Errorf("the file with hunk %d cannot be told from the file without it; add a marker comment to that change", change.hunk)
		}
		for _, rule := range found {
			rule.File, rule.Created = base.File, base.Created
			if rule.Match == indented {
				rule.Match, rule.KeepIndent = Lines, true
			}
			rules = merge(rules, rule)
		}
	}
	return rules, nil
}

// indentCarriesMeaning knows the languages in which a line's indentation says what block it is in.
func (l layout) indentCarriesMeaning(name string) bool {
	const kinds = ".py .pyi .pyw .pyx .yaml .yml .mk .makefile .gnumakefile .bzl .star .nim .gd .coffee .pug .haml " +
		".slim .sass .styl .hs .elm .fs .fsx .sls"
	base := strings.ToLower(path.Base(name))
	for _, template := range []string{".j2", ".jinja", ".tmpl", ".in", ".am"} {
		base = strings.TrimSuffix(base, template)
	}
	if slices.Contains(strings.Fields(kinds), path.Ext("."+base)) {
		return true
	}
	first, _, _ := strings.Cut(l.text(true), "\n")
	return strings.HasPrefix(first, "#!") && (strings.Contains(first, "python") || strings.Contains(first, "make"))
}

// text returns the whole file on one side.
func (l layout) text(applied bool) string {
	var text strings.Builder
	for _, s := range l.stretches {
		if applied {
			text.WriteString(strings.Join(s.after, ""))
		} else {
			text.WriteString(strings.Join(s.before, ""))
		}
	}
	return text.String()
}

func merge(rules []Rule, rule Rule) []Rule {
	at := slices.IndexFunc(rules, func(r Rule) bool { return r.Match == rule.Match && r.AtStart == rule.AtStart && r.AtEnd == rule.AtEnd })
	if at < 0 {
		return append(rules, rule)
	}
	join := func(signs, more []string) []string {
		return append(signs, slices.DeleteFunc(more, func(sign string) bool { return slices.Contains(signs, sign) })...)
	}
	rules[at].Contains, rules[at].NotContains = join(rules[at].Contains, rule.Contains), join(rules[at].NotContains, rule.NotContains)
	return rules
}
