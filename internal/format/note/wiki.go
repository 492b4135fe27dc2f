package note

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"fieldnotes/internal/text/markdown"
)

// WikiLink is a [[name#heading|label]].
type WikiLink struct {
	Name string
	// Size is the length of the whole link, and LabelAt the offset of what a reader sees of it.
	Size, LabelAt int
}

// WikiLinkAt reads the wiki link with which text starts, if it does. A shell's "[[ -f x ]]" is none.
func WikiLinkAt(text string) (link WikiLink, ok bool) {
	rest, opens := strings.CutPrefix(text, "[[")
	end := strings.IndexAny(rest, "[]\n")
	if !opens || end <= 0 || !strings.HasPrefix(rest[end:], "]]") || rest[0] == ' ' || rest[0] == ':' ||
		strings.HasPrefix(rest[end:], "]](") {
		return link, false
	}
	name := rest[:strings.IndexAny(rest[:end]+"|", "#|")]
	labelAt := len("[[") + strings.IndexByte(rest[:end], '|') + 1
	link = WikiLink{strings.TrimRight(name, ` \`), end + len("[[]]"), labelAt}
	return link, link.Name != ""
}

// wikiLinks also takes a frontmatter value that is one quoted link, as Obsidian writes it.
func wikiLinks(whole string, bodyAt int) (links []Link) {
	if !strings.Contains(whole, "[[") {
		return nil
	}
	collect := func(offset int, run string, counts func(before string) bool) {
		for at := strings.Index(run, "[["); at >= 0; at = strings.Index(run, "[[") {
			if link, ok := WikiLinkAt(run[at:]); ok && counts(run[:at]) {
				start := offset + at + len("[[")
				links = append(links, Link{Path: link.Name, Wiki: true, path: span{start, start + len(link.Name)}})
			}
			offset, run = offset+at+1, run[at+1:]
		}
	}
	collect(0, whole[:bodyAt], func(before string) bool { return strings.HasSuffix(before, `"`) })
	for at, run := range markdown.Prose(whole[bodyAt:]) {
		collect(bodyAt+at, run, func(before string) bool { return !strings.HasSuffix(before, `\`) })
	}
	return links
}

// Aliases returns the note's other names.
func (n *Note) Aliases() (aliases []string) {
	for _, key := range []string{"aliases", "alias"} {
		if e := n.header.find(key); e.list != nil {
			aliases = append(aliases, e.list...)
		} else {
			aliases = append(aliases, SplitTags(e.value)...)
		}
	}
	return aliases
}

// inlineTags returns the #tags of a body. As in Obsidian, one follows a space, and a number such as #42 is none.
func inlineTags(body string) (tags []string) {
	if !mayHaveTag(body) {
		return nil
	}
	for at, run := range markdown.Prose(body) {
		for word := range strings.FieldsSeq(run) {
			followsCode := at > 0 && body[at-1] == '`' && strings.HasPrefix(run, word)
			if tag, marked := strings.CutPrefix(word, "#"); marked && !followsCode {
				tag = strings.TrimRight(tag[:len(tag)-len(strings.TrimLeftFunc(tag, isTagRune))], "-/")
				if strings.ContainsFunc(tag, unicode.IsLetter) {
					tags = append(tags, tag)
				}
			}
		}
	}
	return tags
}

// mayHaveTag spares most notes a second reading, since their only "#" are those of headings.
func mayHaveTag(body string) bool {
	for at := strings.IndexByte(body, '#'); at >= 0; at = strings.IndexByte(body, '#') {
		body = body[at+1:]
		if r, _ := utf8.DecodeRuneInString(body); isTagRune(r) {
			return true
		}
	}
	return false
}

func isTagRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune("_-/", r)
}
