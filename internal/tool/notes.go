package notes

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/jsonio"
	"fieldnotes/internal/op"
	"fieldnotes/internal/plain"
	"fieldnotes/internal/store"
)

// Page is a note, with as much of its body as fits a tool's reply.
type Page struct {
	Shown
	// NextOffset is where the rest of the body starts, if there is more.
	NextOffset int    `json:"next_offset,omitempty"`
	More       string `json:"more,omitempty"`
}

// GetInput is the input of GetTool.
type GetInput struct {
	ID     string `json:"id" jsonschema:"a note's id, or a unique part of it; ID#SECTION for one section"`
	Offset int    `json:"offset,omitempty" jsonschema:"next_offset of an earlier reply, to read on"`
}

// GetTool is Get for an agent.
func GetTool(_ context.Context, s *store.Store, in GetInput) (Page, error) {
	shown, err := Get(s, in.ID)
	if err != nil {
		return Page{}, err
	}
	if in.Offset < 0 || in.Offset > len(shown.Body) {
		return Page{}, fmt.Errorf("the offset is %d; give 0 to %d", in.Offset, len(shown.Body))
	}
	return page(shown, len(plain.Head(shown.Body, in.Offset))), nil
}

func page(shown Shown, offset int) Page {
	body := shown.Body[offset:]
	shown.Body = ""
	if data, _ := jsonio.Marshal(shown); len(data) > op.MaxReply/2 {
		const longest, mostTags = 300, 10
		shown.Extra, shown.Tags, shown.Summary = map[string]string{}, shown.Tags[:min(len(shown.Tags), mostTags)], plain.Shorten(shown.Summary, longest)
	}
	return op.Largest(min(len(body), op.MaxReply), func(size int) Page {
		p := Page{Shown: shown}
		if p.Body = plain.Head(body, size); len(p.Body) < len(body) {
			p.NextOffset = offset + len(p.Body)
			p.More = fmt.Sprintf("the body goes on; call fieldnote_get with offset %d", p.NextOffset)
		}
		return p
	})
}

// UpdateInput is the input of UpdateTool.
type UpdateInput struct {
	ID      string            `json:"id" jsonschema:"a note's id, or a unique part of it"`
	Title   string            `json:"title,omitempty"`
	Summary string            `json:"summary,omitempty"`
	Type    string            `json:"type,omitempty"`
	Area    string            `json:"area,omitempty"`
	Status  string            `json:"status,omitempty" jsonschema:"active, workaround, needs-verification, fixed-upstream, obsolete or promoted"`
	Tags    *jsonio.Strings   `json:"tags,omitempty" jsonschema:"replaces the tags"`
	Set     map[string]string `json:"set,omitempty" jsonschema:"any other frontmatter fields"`
	Append  string            `json:"append,omitempty" jsonschema:"Markdown to add at the end"`
}

// UpdateTool is Update for an agent.
func UpdateTool(ctx context.Context, s *store.Store, in UpdateInput) (Page, error) {
	change := Change{ID: in.ID, Append: in.Append}
	for _, pair := range [][2]string{{"title", in.Title}, {"summary", in.Summary}, {"type", in.Type}, {"area", in.Area}, {"status", in.Status}} {
		if pair[1] != "" {
			change.Set = append(change.Set, pair)
		}
	}
	if in.Tags != nil {
		list, _ := jsonio.Marshal(note.Tags(*in.Tags)) // strings always encode
		change.Set = append(change.Set, [2]string{"tags", string(list)})
	}
	for _, key := range slices.Sorted(maps.Keys(in.Set)) {
		change.Set = append(change.Set, [2]string{key, in.Set[key]})
	}
	shown, err := Update(ctx, s, change)
	if err != nil {
		return Page{}, err
	}
	return page(shown, 0), nil
}
