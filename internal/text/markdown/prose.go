package markdown

import (
	"iter"
	"strings"
)

// Prose yields the runs of a Markdown text that are not code, each with its offset. No run spans two blocks.
func Prose(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for l := range Lines(text) {
			line := text[l.Start:l.Next]
			if content := strings.TrimSpace(line); l.Fenced || l.Indented() && WithoutBullet(content) == content {
				continue
			}
			for at := 0; at < len(line); {
				open, end := codeSpan(line[at:])
				if !yield(l.Start+at, line[at:at+open]) {
					return
				}
				at += end
			}
		}
	}
}

// Code returns the lines of a Markdown text's code blocks, and its code spans.
func Code(text string) (code []string) {
	for l := range Lines(text) {
		content := strings.TrimSpace(l.Text)
		if l.Fenced || l.Indented() && WithoutBullet(content) == content {
			if content != "" && fenceOf(content) == "" {
				code = append(code, content)
			}
			continue
		}
		for start, end := codeSpan(content); start < end; start, end = codeSpan(content) {
			code, content = append(code, strings.Trim(content[start:end], "` ")), content[end:]
		}
	}
	return code
}

// codeSpan returns where a line's first code span starts and ends. One that is not closed takes the rest of the line.
func codeSpan(line string) (start, end int) {
	start = strings.IndexByte(line, '`')
	if start < 0 {
		return len(line), len(line)
	}
	inside := strings.TrimLeft(line[start:], "`")
	ticks := line[start : len(line)-len(inside)]
	_, after, _ := strings.Cut(inside, ticks)
	return start, len(line) - len(after)
}

// OpenFence returns the fence of a code block that a Markdown text leaves open, or "".
func OpenFence(text string) string {
	scan := scanner{text: text}
	for at := 0; at < len(text); {
		l := scan.lineAt(at)
		scan.markdown(&l)
		at = l.Next
	}
	return scan.fence
}
