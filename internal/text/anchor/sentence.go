package anchor

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/internal/text/plain"
)

// Sentence returns, on one line, the sentence or sentences that hold a span.
func (t *Text) Sentence(span Span) string {
	span = t.sentenceAround(span)
	return plain.Fold(t.raw[span.Start:span.End])
}

// sentenceReach is the most that a sentence is followed on each side of a span.
const sentenceReach = 400

func (t *Text) sentenceAround(span Span) Span {
	start, end := span.Start, span.End
	for start > 0 && !t.breaksAt(start) && (span.Start-start < sentenceReach || !utf8.RuneStart(t.raw[start])) {
		start--
	}
	for end < len(t.raw) && !t.breaksAt(end) && (end-span.End < sentenceReach || !utf8.RuneStart(t.raw[end])) {
		end++
	}
	return Span{start, end}
}

// SentenceDigest identifies the sentence or table row that holds a span, wherever that is later moved. It is
// "" if the same words stand in the same sentence elsewhere too.
func (t *Text) SentenceDigest(span Span) string {
	digest, twins := t.digest(span), 0
	for _, at := range t.findFolded(t.raw[span.Start:span.End], t.All()) {
		if t.digest(at) == digest {
			twins++
		}
	}
	if twins != 1 {
		return ""
	}
	return digest
}

// digest hashes the words on each side of a span.
func (t *Text) digest(span Span) string {
	around := t.sentenceAround(span)
	from := max(0, span.Start-sentenceReach)
	if row := from + strings.LastIndexByte(t.raw[from:span.Start], '\n') + 1; strings.HasPrefix(t.raw[row:], "|") {
		rest, _, _ := strings.Cut(plain.Head(t.raw[span.End:], sentenceReach), "\n")
		around = Span{row, span.End + len(rest)}
	}
	words := func(text string) string { return strings.Join(wordsOf(normalise(text)), " ") }
	sum := xxhash.Sum64String(words(t.raw[around.Start:span.Start]) + "\x00" + words(t.raw[span.End:around.End]))
	return strconv.FormatUint(sum, 16)
}

// breaksAt reports whether a sentence ends just before offset, which is inside the text.
func (t *Text) breaksAt(offset int) bool {
	before, after := t.raw[:offset], t.raw[offset:]
	if strings.HasSuffix(before, "。") || strings.HasSuffix(before, "！") || strings.HasSuffix(before, "？") {
		return true
	}
	if after[0] != ' ' && after[0] != '\n' {
		return false
	}
	const look = 100
	before, after = before[max(0, offset-look):], after[:min(len(after), look)]
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after[1:], " \t"))
	if last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, `"')]*_”’»`)); strings.ContainsRune(".!?…", last) {
		word := before[strings.LastIndexAny(before, " \n(")+1:]
		isShort := slices.Contains([]string{"Dr.", "Mr.", "Mrs.", "Ms.", "Prof.", "St.", "e.g.", "i.e.", "vs."}, word)
		return after[0] == '\n' || (!unicode.IsLower(next) && !isShort)
	}
	// A line end is a break unless it looks like the wrapping of a paragraph.
	const wrapped = 60
	line := before[strings.LastIndexByte(before, '\n')+1:]
	continues := unicode.IsLower(next) || (unicode.IsLetter(next) && len(line) >= wrapped)
	return after[0] == '\n' && (line == "" || line[0] == '#' || !continues)
}
