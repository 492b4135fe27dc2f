package note

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/text/markdown"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/text/textfile"
)

// The longest title and summary, in characters.
const (
	MaxTitle   = 500
	MaxSummary = 2000
)

// The types of note, and the values that a note has when it names none.
const (
	TypePatch     = "patch"
	DefaultType   = "pitfall"
	DefaultArea   = "other"
	DefaultStatus = "active"
)

// The allowed values of the closed fields.
var (
	Types      = []string{DefaultType, TypePatch, "observation"}
	Statuses   = append([]string{DefaultStatus, "workaround", "needs-verification"}, retired...)
	PatchKinds = []string{"bugfix", "customization", "workaround"}

	retired = []string{"fixed-upstream", "obsolete", "promoted"}
)

// History says why a retired note no longer applies.
func (n *Note) History() string {
	said := map[string]string{
		"fixed-upstream": "This was fixed upstream", "obsolete": "The note is obsolete",
		"promoted": "The note was promoted to a lasting fix or rule",
	}[n.Status]
	if version := n.Get("fixed_in"); version != "" {
		said += " in " + version
	}
	if upstream := n.Get("upstream"); upstream != "" {
		said += " (" + upstream + ")"
	}
	return said + "."
}

// Retired reports whether status marks a note that no longer applies.
func Retired(status string) bool { return slices.Contains(retired, status) }

// AreDefaults reports whether a type and a status are those of a note that names neither.
func AreDefaults(noteType, status string) bool {
	return noteType == DefaultType && status == DefaultStatus
}

// Meta is what a listing shows of a note.
type Meta struct {
	ID      string   `json:"id"`
	Title   string   `json:"title"`
	Type    string   `json:"type"`
	Area    string   `json:"area"`
	Status  string   `json:"status"`
	Date    string   `json:"date"`
	Tags    []string `json:"tags"`
	Summary string   `json:"summary"`
}

// Note is a parsed note. Its text is valid UTF-8 with LF line ends, whatever the file's was.
type Note struct {
	Meta
	// Text is the whole file, and Body its part from line BodyLine on.
	Text     string
	Body     string
	BodyLine int
	// Broken lists what could not be read as metadata. The note is usable all the same.
	Broken []fault.Problem

	header header
	syntax markdown.Syntax
}

// Parse reads a note. It never fails: what it cannot understand stays text.
func Parse(id string, data []byte) *Note { return ParseAs(markdown.Markdown, id, data) }

// ParseAs is Parse for a text in any syntax. Only Markdown has frontmatter.
func ParseAs(syntax markdown.Syntax, id string, data []byte) *Note {
	text := textfile.Read(data)
	var h header
	if syntax == markdown.Markdown {
		h = parseHeader(text)
	}
	n := &Note{Text: text, Body: text[h.bodyAt:], BodyLine: textfile.LineAt(text, h.bodyAt), Broken: h.broken, header: h}
	n.syntax = syntax
	if n.Get("status") == "" || n.Get("date") == "" || n.Get("area") == "" {
		n.header.entries = append(oldHeader(n.Body, n.BodyLine), h.entries...)
	}
	title := plain.Fold(n.Get("title"))
	if title == "" {
		title = cmp.Or(n.firstHeading(), path.Base(id))
	}
	n.Meta = Meta{
		ID:      id,
		Title:   secret.Shorten(title, MaxTitle),
		Type:    cmp.Or(keyword(n.Get("type")), DefaultType),
		Area:    cmp.Or(shortLine(n.Get("area")), DefaultArea),
		Status:  cmp.Or(keyword(n.Get("status")), DefaultStatus),
		Date:    n.date(id),
		Tags:    n.allTags(),
		Summary: secret.Shorten(plain.Fold(cmp.Or(n.Get("summary"), n.Get("description"))), MaxSummary),
	}
	return n
}

// IsMarkdown is false for a text in another syntax, which is shown as it is written.
func (n *Note) IsMarkdown() bool { return n.syntax == markdown.Markdown }

// Get returns the value of a frontmatter key, or "". Letter case does not matter in the file.
func (n *Note) Get(key string) string { return n.header.find(key).value }

// LineOf returns the line of a frontmatter key, or 1 if the note lacks it.
func (n *Note) LineOf(key string) int { return max(1, n.header.find(key).line) }

// Extra returns the frontmatter keys that Meta does not cover.
func (n *Note) Extra() map[string]string {
	extra := map[string]string{}
	for _, e := range n.header.entries {
		if !slices.Contains(metaKeys, e.key) {
			extra[e.key] = e.value
		}
	}
	return extra
}

var metaKeys = []string{"schema_version", "id", "title", "date", "type", "area", "status", "summary", "tags"}

// Searchable returns Text with the same line numbers, but without the fences and key names that
// every note shares, and with quoted values spelled out.
func (n *Note) Searchable() string {
	h := n.header
	if h.fence == "" {
		return n.Text
	}
	var b strings.Builder
	b.Grow(len(n.Text))
	done := 0
	for _, e := range h.entries {
		if e.end == 0 || !slices.Contains(metaKeys, e.key) || e.valueEnd > e.lineEnd {
			continue
		}
		b.WriteString(n.Text[done:e.start])
		if e.key != "schema_version" {
			b.WriteString(plain.Fold(e.value))
		}
		done = e.valueEnd
	}
	b.WriteString(n.Text[done:])
	return b.String()
}

func (n *Note) date(id string) string {
	written := shortLine(n.Get("date"))
	if date, err := ParseDate(written); err == nil {
		return date
	}
	if name := path.Base(id); written == "" && len(name) >= len(dateLayout) && IsDate(name[:len(dateLayout)]) {
		return name[:len(dateLayout)]
	}
	return written
}

func (n *Note) allTags() []string {
	if !n.IsMarkdown() {
		return n.ListedTags()
	}
	return cleanTags(append(n.ListedTags(), inlineTags(n.Body)...))
}

// ListedTags returns the tags of the frontmatter, without the #tags of the body.
func (n *Note) ListedTags() []string {
	e := n.header.find("tags")
	if e.list != nil {
		return cleanTags(e.list)
	}
	return SplitTags(e.value)
}

// FieldValue returns the value of a line such as "date: 2026-03-03", whose key Searchable drops.
func FieldValue(line string) (value string, isField bool) {
	key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
	value = strings.Trim(value, ` "'[]`)
	return value, value != "" && !strings.Contains(value, "\n") && slices.Contains(metaKeys, strings.ToLower(key))
}

// SplitTags reads "a, b", "[a, b]", a JSON list and "#a #b" as the same two tags.
func SplitTags(text string) []string {
	text = strings.TrimSpace(text)
	if items, _, ok := flowList(text); ok {
		return cleanTags(items)
	}
	text = strings.TrimPrefix(text, "[")
	if strings.HasPrefix(text, "#") {
		text = strings.ReplaceAll(text, " #", ",")
	}
	return cleanTags(splitList(text))
}

// Tags reads tags that were given as one text, which SplitTags splits, or as several.
func Tags(given []string) []string {
	var tags []string
	for _, text := range given {
		tags = append(tags, SplitTags(text)...)
	}
	return cleanTags(tags)
}

func cleanTags(items []string) []string {
	tags := []string{}
	seen := map[string]bool{}
	for _, item := range items {
		if tag := strings.TrimLeft(shortLine(item), "# "); tag != "" && !seen[tag] {
			seen[tag] = true
			tags = append(tags, tag)
		}
	}
	return tags
}

// keyword spells a closed field's value the standard way: "Needs Verification" has a hyphen.
func keyword(value string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(shortLine(value)), " ", "-"), "_", "-")
}

func shortLine(value string) string { return secret.Shorten(plain.Fold(value), MaxTitle) }
