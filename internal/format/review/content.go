package review

import (
	"cmp"
	"slices"
	"strings"

	"fieldnotes/internal/text/textfile"
)

// Content is a subject as it is today, as far as anchors need it. The zero Content has nothing.
type Content struct {
	Title string
	// Text is a document's text, or an article's sections one after another.
	Text     string
	Sections []Section
	// GeneratedBy and Takes are a video project's.
	GeneratedBy string
	Takes       []Take

	// objects holds every JSON object that has an id, with the key under which it was found.
	objects []object
}

type object struct {
	id, under string
	node      node
}

// Section is a range of bytes in a Content's Text. An article's section is two with one id, its
// body and then its title, so that neither becomes context for a quote in the other.
type Section struct {
	ID, Title  string
	Start, End int
	// path is a heading's id after its parent's, which tells it from a namesake.
	path string
	// overlaid marks the section of an underlined or indented heading, which takes no text from the others.
	overlaid bool
}

// Take is one rendering of a video project.
type Take struct {
	ID      string `json:"id"`
	Label   string `json:"label"`
	Summary string `json:"summary"`
	Verdict string `json:"verdict"`
}

// Clip is a citation or a timeline entry: something said in a recording.
type Clip struct {
	ID, Title, Quote, Speaker, Date string
	// Span is <channel>/<id>@start-end, as far as those are known.
	Span string
}

// ReadStructured reads a report.json or a video.manifest.json. Their shapes are not published,
// so it takes what it recognises and passes over the rest.
func ReadStructured(data []byte) (*Content, error) {
	root, err := parseTree(textfile.Read(data))
	if err != nil {
		return nil, err
	}
	c := &Content{Title: root.first("title"), GeneratedBy: root.first("generatedBy")}
	var text strings.Builder
	add := func(id, title string, parts []string) {
		start := text.Len()
		text.WriteString(textfile.Clean(strings.Join(parts, "\n\n")))
		c.Sections = append(c.Sections, Section{ID: id, Title: title, Start: start, End: text.Len(), path: id})
		text.WriteString("\n\n")
	}
	for _, key := range []string{"title", "subtitle", "summary", "method"} {
		if parts := prose(root.get(key)); len(parts) > 0 {
			add(key, strings.ToUpper(key[:1])+key[1:], parts)
		}
	}
	c.collect(root, "", func(o object) bool {
		switch {
		case o.under == "takes":
			c.Takes = append(c.Takes, readTake(o))
		case o.under == "sections" || (o.under != "citations" && o.node.get("title").value != nil && o.node.get("quote").value == nil):
			title := o.node.first("title", "heading")
			add(o.id, cmp.Or(title, o.id), slices.DeleteFunc(prose(o.node), func(part string) bool { return part == title }))
			if title != "" {
				add(o.id, title, []string{title})
			}
			return true
		}
		return false
	})
	c.Text = text.String()
	return c, nil
}

// collect notes the objects below n that have an id, their own or their key in a map, and offers
// each to claim. Those inside a claimed one are offered only if they are listed as sections.
func (c *Content) collect(n node, under string, claim func(object) bool) {
	visit := func(child node, id, key string) {
		next := claim
		id = cmp.Or(child.first("id"), id)
		if id != "" && child.kind() == '{' {
			c.objects = append(c.objects, object{id, under, child})
			if claim(object{id, under, child}) {
				next = func(o object) bool { return o.under == "sections" && claim(o) }
			}
		}
		c.collect(child, key, next)
	}
	for _, item := range n.items() {
		visit(item, "", "")
	}
	for _, member := range n.members() {
		id := ""
		if slices.Contains([]string{"sections", "citations", "timeline", "takes"}, under) {
			id = keyOf(member)
		}
		visit(node{value: &member.Value}, id, keyOf(member))
	}
}

// prose gathers the strings below n, other than ids and those of its subsections.
func prose(n node) (parts []string) {
	if n.kind() == '"' {
		return []string{n.text()}
	}
	for _, item := range n.items() {
		parts = append(parts, prose(item)...)
	}
	for _, member := range n.members() {
		if !slices.Contains([]string{"id", "kind", "type", "sections"}, keyOf(member)) {
			parts = append(parts, prose(node{value: &member.Value})...)
		}
	}
	return parts
}

func readTake(o object) Take {
	return Take{o.id, o.node.first("label", "title"), o.node.first("summary"), o.node.first("verdict")}
}

// Take returns the take with an id.
func (c *Content) Take(id string) (Take, bool) {
	o, found := c.object(id, "takes")
	return readTake(o), found
}

// clipKeys names the list that holds each kind of clip.
var clipKeys = map[string]string{AtCite: "citations", AtEntry: "timeline"}

// Clip returns the citation or timeline entry with an id; kind is AtCite or AtEntry.
func (c *Content) Clip(kind, id string) (Clip, bool) {
	o, found := c.object(id, clipKeys[kind])
	return readClip(o), found
}

// Clips returns all of one kind, in order.
func (c *Content) Clips(kind string) (clips []Clip) {
	for _, o := range c.objects {
		if o.under == clipKeys[kind] {
			clips = append(clips, readClip(o))
		}
	}
	return clips
}

func readClip(o object) Clip {
	n := o.node
	span := strings.Trim(n.first("channel")+"/"+n.first("videoId", "video"), "/")
	if start := n.first("start"); start != "" {
		span += "@" + strings.TrimSuffix(start+"-"+n.first("end"), "-")
	}
	return Clip{o.id, n.first("title"), n.first("quote", "text"), n.first("speaker"), n.first("date"), span}
}

// object looks under the expected key, or anywhere if the file has no such key.
func (c *Content) object(id, under string) (object, bool) {
	expected := slices.ContainsFunc(c.objects, func(o object) bool { return o.under == under })
	at := slices.IndexFunc(c.objects, func(o object) bool { return o.id == id && (o.under == under || !expected) })
	if at < 0 {
		return object{}, false
	}
	return c.objects[at], true
}

// Section returns the section with an id, or else the only one with that title.
func (c *Content) Section(name string) (Section, bool) {
	for _, fits := range []func(Section) bool{
		func(s Section) bool { return s.ID == name },
		func(s Section) bool { return s.path == name },
		func(s Section) bool { return strings.EqualFold(s.Title, name) },
	} {
		if at := slices.IndexFunc(c.Sections, fits); at >= 0 && name != "" {
			found := c.Sections[at]
			if slices.ContainsFunc(c.Sections[at:], func(s Section) bool { return s.ID != found.ID && fits(s) }) {
				break
			}
			return found, true
		}
	}
	return Section{}, false
}

// IsDirectlyIn reports whether an offset in Text lies in the section with this id, and in none of its subsections.
func (c *Content) IsDirectlyIn(id string, offset int) bool {
	for _, s := range slices.Backward(c.Sections) {
		if s.Start <= offset && offset < s.End && (s.ID == id || !s.overlaid) {
			return s.ID == id
		}
	}
	return false
}

// SectionAt returns the innermost section that holds an offset in Text.
func (c *Content) SectionAt(offset int) (Section, bool) {
	for _, s := range slices.Backward(c.Sections) {
		if s.Start <= offset && offset < s.End {
			return s, true
		}
	}
	return Section{}, false
}
