package logs

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/terms"
)

const (
	// longestLine is how much of a line is read, in bytes.
	longestLine = 16 << 10
	// mostShapes and mostWords bound what a reader remembers.
	mostShapes, mostWords = 30_000, 20_000
)

// line is a line as written. Its shape is nil if it is blank.
type line struct {
	text string
	*shape
	// sameNumber marks what follows a carriage return.
	sameNumber bool
}

// shape is what all lines with one sketch have in common. Its texts are hashed, and 0 stands for none.
type shape struct {
	// quiet is the group of a Quiet line, once the Log has met one. Readers leave it alone.
	quiet *Group

	form, wording, source, speaker              uint64
	part                                        output.Part
	stamped, ofService, levelled                bool
	indented, thrown, announces, goesOn, binary bool
}

// reader gives lines their shapes. Each core has its own.
type reader struct {
	shapes   map[uint64]*shape
	analyzer *terms.Analyzer
	sketch   []byte
}

func (l *Log) reader(core int) *reader {
	for len(l.readers) <= core {
		l.readers = append(l.readers, &reader{shapes: map[uint64]*shape{}, analyzer: terms.NewFor(64)})
	}
	return l.readers[core]
}

// read appends the lines of a text to dst.
func (r *reader) read(dst []line, text string) []line {
	for whole := range strings.Lines(text) {
		rest, more := strings.TrimRight(whole, "\r\n"), true
		for sameNumber := false; more; sameNumber = true {
			var part string
			part, rest, more = strings.Cut(rest, "\r")
			// A log that was cut short under its writer, or by a power cut, has a run of NULs.
			part = plain.Head(strings.TrimLeft(part, "\x00"), longestLine)
			if shape := r.shapeOf(part); shape != nil || !sameNumber {
				dst = append(dst, line{part, shape, sameNumber})
			}
		}
	}
	return dst
}

func (r *reader) shapeOf(text string) *shape {
	if text == "" {
		return nil
	}
	r.sketch = appendSketch(r.sketch[:0], text)
	key := xxhash.Sum64(r.sketch)
	known, ok := r.shapes[key]
	if !ok {
		if len(r.shapes) == mostShapes {
			clear(r.shapes)
		}
		known = r.analyse(text)
		r.shapes[key] = known
	}
	return known
}

func (r *reader) analyse(text string) *shape {
	if !utf8.ValidString(text) && strings.ContainsFunc(text, func(c rune) bool { return c < ' ' && c != '\t' && c != '\x1b' }) {
		return &shape{binary: true}
	}
	read := output.ReadAlone(text)
	if strings.TrimSpace(read.Message) == "" {
		return nil
	}
	if r.analyzer.Len() > mostWords {
		r.analyzer = terms.New()
	}
	// Of the sketch, so that it makes no difference which of the lines that share it was met first.
	form, wording := output.Forms(r.analyzer, string(appendSketch(nil, read.Message)))
	form, wording = withoutRepeats(form), withoutRepeats(wording)
	// The copies of a service are numbered, and have the same faults.
	program := strings.TrimRight(read.Source, "0123456789")
	return &shape{
		form: hash(program + "\n" + form), wording: hash(program + "\x00" + wording),
		source: hash(program), speaker: hash(read.Speaker), part: read.Part,
		stamped: read.Stamped, ofService: read.IsOfService(), levelled: read.Level != output.NoLevel,
		goesOn: read.GoesOn, indented: read.Indented, thrown: read.Thrown,
		announces: strings.HasSuffix(read.Message, ":") && !read.IsOfService(),
	}
}

// withoutRepeats makes lists of any length alike.
func withoutRepeats(text string) string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		if !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

func hash(text string) uint64 {
	if text == "" {
		return 0
	}
	return xxhash.Sum64String(text)
}
