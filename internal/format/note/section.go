package note

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"fieldnotes/internal/plain"
)

// maxFix is how much of the Fix section a search hit carries, in characters.
const maxFix = 600

// labelLevel is the level of "**Fix:**" and "Fix:", which people use in place of headings.
const labelLevel = 7

var (
	fixWords     = []string{"fix", "fixes", "workaround", "workarounds", "solution", "resolution", "фикс", "обход", "решение"}
	sectionWords = append([]string{"context", "symptom", "symptoms", "root", "cause", "how", "what", "caveats", "контекст", "симптом", "симптомы", "причина", "как"}, fixWords...)
)

type heading struct {
	text          string
	level         int
	start, bodyAt int
}

// headings yields the headings of a body, outside its code blocks.
func headings(body string) iter.Seq[heading] {
	return func(yield func(heading) bool) {
		var fence string
		var above line // the one line of the paragraph above, which an underline makes a heading
		blank := true
		for l := range linesOf(body) {
			content := strings.TrimSpace(l.text)
			var found heading
			switch {
			case fence != "":
				if strings.HasPrefix(content, fence) && strings.Trim(content, fence[:1]) == "" {
					fence = ""
				}
				continue
			case isFence(content):
				fence = content[:len(content)-len(strings.TrimLeft(content, content[:1]))]
			case content == "" || strings.HasPrefix(l.text, "    ") || l.text[0] == '\t':
			case above.text != "" && len(content) > 2 && strings.Trim(content, "=") == "":
				found = heading{strings.TrimSpace(above.text), 1, above.start, l.next}
			case above.text != "" && len(content) > 2 && strings.Trim(content, "-") == "":
				found = heading{strings.TrimSpace(above.text), 2, above.start, l.next}
			default:
				if found = markedHeading(l, content); found.level == 0 && blank {
					above, blank = l, false
					continue
				}
			}
			above, blank = line{}, content == "" || found.level > 0
			if found.level > 0 && !yield(found) {
				return
			}
		}
	}
}

func isFence(content string) bool {
	return strings.HasPrefix(content, "~~~") || (strings.HasPrefix(content, "```") && !strings.Contains(strings.TrimLeft(content, "`"), "`"))
}

func markedHeading(l line, content string) heading {
	rest := strings.TrimLeft(content, "#")
	if level := len(content) - len(rest); level > 0 && level < labelLevel && strings.IndexFunc(rest, unicode.IsSpace) == 0 {
		if bare := strings.TrimRight(rest, "#"); strings.HasSuffix(bare, " ") {
			rest = bare
		}
		return heading{strings.TrimSpace(rest), level, l.start, l.next}
	}
	const longestLabel = 40
	label, after, colon := strings.Cut(content, ":")
	bold := strings.HasPrefix(label, "**")
	if len(label) > longestLabel || (!colon && (!bold || !strings.HasSuffix(label, "**"))) || !slices.Contains(sectionWords, firstWord(label)) {
		return heading{}
	}
	if !bold && strings.Count(label, " ") > 2 {
		return heading{}
	}
	after = strings.TrimPrefix(after, "**")
	return heading{label, labelLevel, l.start, l.start + len(strings.TrimRightFunc(l.text, unicode.IsSpace)) - len(after)}
}

// firstWord returns the first word in lower case, passing over "the", numbers and emoji.
func firstWord(text string) string {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if word = strings.ToLower(word); word != "the" {
			return word
		}
	}
	return ""
}

func firstHeading(body string) string {
	for h := range headings(body) {
		if h.level < labelLevel && h.text != "" {
			return plain.Fold(h.text)
		}
	}
	return ""
}

// Fix returns the start of the note's Fix or Workaround section, or "".
func (n *Note) Fix() string {
	var open heading
	for h := range headings(n.Body) {
		if open.level > 0 && h.level <= open.level {
			if fix := excerpt(n.Body[open.bodyAt:h.start]); fix != "" {
				return fix
			}
			open = heading{}
		}
		if open.level == 0 && slices.Contains(fixWords, firstWord(h.text)) && h.text != n.Title {
			open = h
		}
	}
	if open.level == 0 {
		return ""
	}
	return excerpt(n.Body[open.bodyAt:])
}

func excerpt(section string) string {
	return plain.Shorten(strings.TrimSpace(section), maxFix)
}

// WithoutTitle returns a body without its outer blank lines, and without a first heading that
// only repeats the title.
func WithoutTitle(body, title string) string {
	return strings.Trim(strings.TrimPrefix(strings.TrimLeft(body, "\n")+"\n", "# "+title+"\n"), "\n")
}
