package patch

import (
	"slices"
	"strings"
)

// minifiedLength is the length, in bytes, above which a line is taken for a program's output.
const minifiedLength = 500

// withinLongLines returns signs for the parts of minified lines that a change edits, or nil if it
// is another kind of change. The whole line would be lost as a sign with every new build.
func (l layout) withinLongLines(change stretch) []Rule {
	const mostEdits = 20
	isShort := func(line string) bool { return len(line) <= minifiedLength }
	lines := slices.Concat(change.before, change.after)
	if len(change.before) != len(change.after) || slices.ContainsFunc(lines, isShort) {
		return nil
	}
	old, patched := phrases(change.before), phrases(change.after)
	edits := differences(old, patched)
	if len(edits) == 0 || len(edits) > mostEdits {
		return nil
	}
	oldFile, patchedFile := l.text(false), l.text(true)
	var rule Rule
	for _, edit := range edits {
		sign := telling(patched, edit.after, patchedFile, oldFile)
		if sign == "" {
			return nil
		}
		rule.Contains = append(rule.Contains, sign)
		if unwanted := telling(old, edit.before, oldFile, patchedFile); unwanted != "" {
			rule.NotContains = append(rule.NotContains, unwanted)
		}
	}
	return []Rule{rule}
}

// phrases cuts text after each mark that ends a statement, a block or an item.
func phrases(lines []string) (parts []string) {
	for text := strings.Join(lines, ""); text != ""; {
		end := strings.IndexAny(text, ";,{}\n") + 1
		if end == 0 {
			end = len(text)
		}
		parts, text = append(parts, text[:end]), text[end:]
	}
	return parts
}

// telling returns the phrases of w with as few neighbours as make them stand once in their own
// file and nowhere in the other, or "". The mark in front keeps a longer name from matching.
func telling(parts []string, w window, own, other string) string {
	const farthest = 64
	for reach := 0; reach <= farthest; reach = max(1, 2*reach) {
		start := max(0, w.start-reach)
		sign := strings.Join(parts[start:min(len(parts), w.end+reach)], "")
		if start > 0 {
			sign = parts[start-1][len(parts[start-1])-1:] + sign
		}
		if weight(sign) >= leastWeight && strings.Count(own, sign) == 1 && !strings.Contains(other, sign) {
			return sign
		}
	}
	return ""
}
