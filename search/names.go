package search

import (
	"slices"
	"strings"

	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/terms"
)

// restsOn reports whether the note, outside what it quotes, speaks of its name and not of the query's.
func (s *stance) restsOn(q *query, r renaming, askedLine string) bool {
	own := s.ownWords(q)
	mentions := func(f output.Field, otherLine string) bool {
		whole := terms.Fold(f.Base())
		// A package is seldom called just what its library is: libssl.so.3, -lssl, libssl-dev.
		parts := append(strings.FieldsFunc(whole, isNotWord), strings.TrimPrefix(whole, "-l"))
		tells := func(part string) bool {
			return len(part) > 2 && !strings.Contains(otherLine, part) && hasName(own, part, slackOf(part))
		}
		return len(whole) > 1 && hasName(own, whole, slackOf(whole)) || slices.ContainsFunc(parts, tells)
	}
	if r.asked.Base() == r.noted.Base() {
		return false
	}
	return mentions(r.noted, askedLine) && !mentions(r.asked, terms.Fold(r.noted.Text))
}

func isNotWord(r rune) bool { return r < 0x80 && !isAlphanumeric(byte(r)) }

// slackOf finds yaml in pyyaml, but 5432 only whole.
func slackOf(name string) int {
	if len(name) < 3 || isDigit(name[0]) {
		return 0
	}
	return nameSlack
}

// hasName reports whether text has the name, with at most slack characters joined to it.
func hasName(text, name string, slack int) bool {
	for from := 0; ; {
		at := strings.Index(text[from:], name)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(name)
		goesOn := func(at int, like byte) bool {
			return at >= 0 && at < len(text) && isAlphanumeric(text[at]) && isDigit(text[at]) == isDigit(like)
		}
		from = start + 1
		for goesOn(start-1, name[0]) {
			start--
		}
		for goesOn(end, name[len(name)-1]) {
			end++
		}
		if end-start-len(name) <= slack {
			return true
		}
		from = max(from, end-len(name))
	}
}

// ownWords returns, folded, what a note says beside the output that it quotes.
func (s *stance) ownWords(q *query) string {
	lines, quoted := strings.Split(s.doc.Text, "\n"), map[int]bool{}
	titleQuotes := false
	for _, p := range s.same {
		if p.alike < leastAlike {
			continue
		}
		if titleQuotes = titleQuotes || p.zone == inTitle && p.isPrinted(q); p.zone != inBody {
			continue
		}
		if quoted[p.index] {
			continue
		}
		if b := s.blocks.at(p.index); b != nil && b.fenced {
			for index := b.first; index < b.end; index++ {
				quoted[index] = true
			}
		}
		// Without a fence, output is set off by its indentation.
		for _, step := range []int{-1, 1} {
			for at := p.index; at >= 0 && at < len(lines) && strings.HasPrefix(lines[at], "    "); at += step {
				quoted[at] = true
			}
		}
		// What a line says around the message that it quotes is its own.
		lines[p.index] = strings.Replace(p.text, p.message, "", 1)
	}
	own := []string{s.doc.Summary}
	if !titleQuotes {
		own = append(own, s.doc.Title)
	}
	for index, line := range lines {
		if index >= s.doc.HeadLines && !quoted[index] {
			own = append(own, line)
		}
	}
	return terms.Fold(strings.Join(own, "\n"))
}

func isDigit(c byte) bool        { return c >= '0' && c <= '9' }
func isAlphanumeric(c byte) bool { return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' }
