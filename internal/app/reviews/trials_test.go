package reviews

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"fieldnotes/internal/format/review"
	"fieldnotes/internal/text/anchor"
)

var (
	documents = flag.String("documents", "testdata/*.md", "the Markdown `files` that TestEditedMarkdown edits")
	trials    = flag.Int("trials", 150, "how often TestEditedMarkdown makes each kind of edit")
	seed      = flag.Uint64("seed", 1, "the seed of TestEditedMarkdown")
)

// The marks go through every edit with the quote, so that its true place is known.
const opening, closing = "\x01", "\x02"

var (
	unmark  = strings.NewReplacer(opening, "", closing, "")
	word    = regexp.MustCompile(`\S*[\pL\d]\S*`)
	heading = regexp.MustCompile(`^#+ `)
)

// draft is a document in which the quote is marked in the line at.
type draft struct {
	*rand.Rand
	lines                []string
	at                   int
	before, quote, after string
	// others are lines of prose from the other documents.
	others []string
}

func isProse(line string) bool { return len(line) > 40 && !strings.ContainsAny(line[:1], "#|`$ {<[") }

// phrase returns a few words from another document.
func (d *draft) phrase(size int) string {
	for {
		words := strings.Fields(d.others[d.IntN(len(d.others))])
		if len(words) > size {
			at := d.IntN(len(words) - size)
			phrase := strings.Join(words[at:at+size], " ")
			if !strings.Contains(strings.ToLower(phrase), strings.ToLower(d.quote)) {
				return phrase
			}
		}
	}
}

// line picks one that fits, other than the quote's. It returns -1 if there is none.
func (d *draft) line(fits func(i int) bool) int {
	for _, i := range d.Perm(len(d.lines)) {
		if i != d.at && fits(i) {
			return i
		}
	}
	return -1
}

func (d *draft) setQuote(quote string) {
	d.lines[d.at] = d.before + opening + quote + closing + d.after
}

// rewriteSentence puts other words in place of the quote's sentence, or of its cell.
func (d *draft) rewriteSentence() {
	start := 0
	if at := max(strings.LastIndex(d.before, ". "), strings.LastIndex(d.before, "| ")); at >= 0 {
		start = at + 2
	}
	_, rest, _ := strings.Cut(d.quote[len(d.quote)-1:]+d.after, ". ")
	d.lines[d.at] = d.before[:start] + d.phrase(8) + ". " + rest
}

func (d *draft) insertElsewhere(text string) bool {
	to := d.line(func(i int) bool { return isProse(d.lines[i]) })
	if to >= 0 {
		d.lines[to] += "\n\n" + text
	}
	return to >= 0
}

// section returns the lines between the headings around the quote, and the first of those headings.
func (d *draft) section() (start, end int) {
	start, end = d.at, d.at
	for start > 0 && !heading.MatchString(d.lines[start]) {
		start--
	}
	for end < len(d.lines) && !heading.MatchString(d.lines[end]) {
		end++
	}
	return start, end
}

// repeatSection writes the quote's section again above it, as a new release is added to a changelog.
func (d *draft) repeatSection() bool {
	start, end := d.section()
	inCode := func(line int) bool { return strings.Count(strings.Join(d.lines[:line], "\n"), "\n```")%2 == 1 }
	if !strings.HasPrefix(d.lines[start], "## ") || inCode(start) || inCode(end) {
		return false
	}
	d.lines[start] = "## Next\n\n#" + unmark.Replace(strings.Join(d.lines[start:end], "\n")) + "\n" + d.lines[start]
	return true
}

// edit is one kind of edit. It returns false if the quote's line does not lend itself to it.
type edit struct {
	survives bool
	make     func(*draft) bool
}

var edits = map[string]edit{
	"words nearby changed": {true, func(d *draft) bool {
		words := strings.Split(d.after, " ")
		if len(words) < 4 {
			return false
		}
		words[1+d.IntN(3)] = d.phrase(1 + d.IntN(4))
		d.after = strings.Join(words, " ")
		if words = strings.Split(d.before, " "); len(words) > 6 {
			words[len(words)-2-d.IntN(4)] = d.phrase(1 + d.IntN(4))
			d.before = strings.Join(words, " ")
		}
		d.setQuote(d.quote)
		return true
	}},
	"title changed, headings numbered, and a word added": {true, func(d *draft) bool {
		d.after = " " + d.phrase(1) + d.after
		d.setQuote(d.quote)
		isFenced := false
		for i, line := range d.lines {
			isFenced = isFenced != strings.HasPrefix(line, "```")
			if level := heading.FindString(line); level != "" && !isFenced {
				d.lines[i] = fmt.Sprintf("%s%d. %s", level, i%90, line[len(level):])
			}
		}
		d.lines[0] += " and " + d.phrase(1)
		return strings.HasPrefix(d.lines[0], "# ")
	}},
	"bold, code or a link added": {true, func(d *draft) bool {
		words := strings.Split(d.quote, " ")
		at, signs := d.IntN(len(words)), [][2]string{{"**", "**"}, {"`", "`"}, {"[", "](other.md)"}}[d.IntN(3)]
		words[at] = signs[0] + words[at] + signs[1]
		d.setQuote(strings.Join(words, " "))
		return !strings.ContainsAny(d.quote, "`*[]|") && strings.Count(d.before, "`")%2 == 0
	}},
	"table rows reordered": {true, func(d *draft) bool {
		isRow := func(i int) bool { return i >= 0 && i < len(d.lines) && strings.HasPrefix(d.lines[i], "| ") }
		start, end := d.at, d.at
		for isRow(start - 1) {
			start--
		}
		for isRow(end) {
			end++
		}
		rows := d.lines[start:end]
		d.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		return len(rows) > 2
	}},
	"paragraph swapped with one in another section": {true, func(d *draft) bool {
		start, end := d.section()
		alone := func(i int) bool {
			return i > 0 && i+1 < len(d.lines) && isProse(d.lines[i]) && d.lines[i-1]+d.lines[i+1] == ""
		}
		other := d.line(func(i int) bool { return (i < start || i > end) && alone(i) })
		if other < 0 || !alone(d.at) {
			return false
		}
		d.lines[d.at], d.lines[other] = d.lines[other], d.lines[d.at]
		return true
	}},
	"section repeated under a new heading": {true, (*draft).repeatSection},
	"section repeated, then the quote reworded": {false, func(d *draft) bool {
		repeated := d.repeatSection()
		d.setQuote(d.phrase(2))
		return repeated
	}},
	"sentence rewritten, its words used elsewhere": {false, func(d *draft) bool {
		d.rewriteSentence()
		glue := []string{" ", ""}[d.IntN(2)] // without a space, the quote ends a longer word
		return len(d.quote) < 25 && d.insertElsewhere(d.phrase(4)+glue+d.quote+" "+d.phrase(4)+".")
	}},
	"line deleted": {false, func(d *draft) bool {
		d.lines = slices.Delete(d.lines, d.at, d.at+1)
		return true
	}},
	"another sentence written in the gap": {false, func(d *draft) bool {
		d.lines[d.at] = d.before + d.phrase(8) + "." + d.after
		startsOne := d.before == "" || strings.HasSuffix(d.before, ". ")
		return startsOne && strings.HasSuffix(d.quote, ".")
	}},
}

// mark picks a few words of one line, or one time in four a whole sentence.
func (d *draft) mark() bool {
	d.at = d.IntN(len(d.lines))
	line := d.lines[d.at]
	words := word.FindAllStringIndex(line, -1)
	if len(words) == 0 || heading.MatchString(line) || strings.HasPrefix(line, "```") {
		return false
	}
	first := d.IntN(len(words))
	start, end := words[first][0], words[min(first+d.IntN(8), len(words)-1)][1]
	if d.IntN(4) == 0 {
		sentences := strings.SplitAfter(line, ". ")
		at := d.IntN(len(sentences))
		start = len(strings.Join(sentences[:at], ""))
		end = start + len(strings.TrimRight(sentences[at], " "))
	}
	d.before, d.quote, d.after = line[:start], line[start:end], line[end:]
	d.setQuote(d.quote)
	return word.MatchString(d.quote)
}

// content returns the document without its marks, and the span that they held. That is empty if they are gone.
func (d *draft) content(t *testing.T) (content, anchor.Span) {
	marked := strings.Join(d.lines, "\n")
	read, err := review.ReadDocument([]byte(unmark.Replace(marked)))
	if err != nil {
		t.Fatal(err)
	}
	c := content{read, subject{Subject: review.Subject{Kind: review.Document}}, anchor.NewText(read.Text)}
	return c, anchor.Span{Start: max(0, strings.Index(marked, opening)), End: max(0, strings.Index(marked, closing)-1)}
}

// note writes a note on the marked words, as the page does.
func (d *draft) note(t *testing.T) (n review.Note, err error) {
	c, span := d.content(t)
	section, _ := c.SectionAt(span.Start)
	if n.Anchor, err = c.anchorAt(review.NewAnchor(review.AtText), span, section); err != nil {
		return n, err
	}
	return n, c.countOccurrences(&n)
}

func readDocuments(t *testing.T) (files [][]string) {
	paths, _ := filepath.Glob(*documents)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, strings.Split(strings.ReplaceAll(string(data), "\r", ""), "\n"))
	}
	if len(files) < 2 {
		t.Fatalf("%s names fewer than two files", *documents)
	}
	return files
}

func TestEditedMarkdown(t *testing.T) {
	files := readDocuments(t)
	others := make([][]string, len(files))
	for i := range files {
		rest := slices.Concat(slices.Concat(files[:i]...), slices.Concat(files[i+1:]...))
		others[i] = slices.DeleteFunc(rest, func(line string) bool { return !isProse(line) })
	}
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		random, placed, wrong := rand.New(rand.NewPCG(*seed, 2)), 0, 0
		for done := 0; done < *trials; {
			file := random.IntN(len(files))
			d := &draft{Rand: random, lines: slices.Clone(files[file]), others: others[file]}
			if !d.mark() {
				continue
			}
			original := *d
			original.lines = slices.Clone(d.lines)
			if !edits[name].make(d) {
				continue
			}
			n, refused := original.note(t)
			if refused != nil {
				continue
			}
			done++
			c, truth := d.content(t)
			switch span, how := c.findText(n); {
			case how == anchor.Orphaned:
				if edits[name].survives {
					t.Logf("%s: %s is lost in %q", name, n.Anchor.Raw(), c.text.Sentence(truth))
				}
			case span.Start < truth.End && truth.Start < span.End && (how != anchor.Context || !edits[name].survives):
				placed++
			default:
				wrong++
				t.Errorf("%s: %s is placed (%s) in %q", name, n.Anchor.Raw(), how, c.text.Sentence(span))
			}
		}
		t.Logf("%s: %d of %d placed, %d wrongly", name, placed, *trials, wrong)
		if edits[name].survives && placed*100 < *trials*95 {
			t.Errorf("%s: fewer than 95%% were placed", name)
		}
	}
}
