package note

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"fieldnotes/internal/text/markdown"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/plain"
)

// Absorb returns a note's file with another note appended and their tags and confirmed failures united. If the
// other is a patch, the note becomes that patch. A note that has absorbed the other already is returned as it is.
func Absorb(data []byte, other *Note) ([]byte, error) {
	kept, appendix := Parse("", data), other.asAppendix()
	apart := markdown.WithLabelsEnding(appendix, "-"+Slug(other.ID))
	has := func(text string) bool { return strings.Contains(plain.Fold(kept.Body), plain.Fold(text)) } // saving may change line ends
	if has(appendix) || has(apart) {
		return data, nil
	}
	if markdown.ShareLabel(kept.Body, appendix) {
		appendix = apart
	}
	var fields []Field
	if tags := cleanTags(append(kept.ListedTags(), other.ListedTags()...)); len(tags) > len(kept.ListedTags()) {
		fields = append(fields, TagsField(tags))
	}
	fields = append(fields, kept.withConfirmed(output.VerdictWords(other.Get(output.ConfirmedKey)))...)
	if other.Type == TypePatch {
		if kept.Type == TypePatch {
			return nil, fmt.Errorf("with %s it would hold two patches, and a note has one set of checks; "+
				"keep both, or remove one with `fieldnotes note rm`", other.ID)
		}
		fields = append(fields, Field{Key: "type", Value: TypePatch}, Field{Key: "status", Value: other.Status})
		for _, key := range slices.Sorted(maps.Keys(other.Extra())) {
			if isPatchKey(key) {
				fields = append(fields, Field{Key: key, Value: other.Get(key)})
			}
		}
		if other.Get("tree") == "" && kept.Get("tree") != "" {
			fields = append(fields, Field{Key: "tree"})
		}
	}
	if closing := markdown.OpenFence(kept.Body); closing != "" {
		appendix = closing + "\n\n" + appendix
	}
	return Edit(data, fields, appendix)
}

func isPatchKey(key string) bool {
	return key == "tree" || slices.ContainsFunc([]string{"patch_", "upstream", "verified_"}, func(start string) bool {
		return strings.HasPrefix(key, start)
	})
}

// asAppendix keeps all that the note says, so that whatever found it finds the merged note.
func (n *Note) asAppendix() string {
	parts := []string{"## " + n.Title, "Merged from `" + n.ID + "`."}
	if n.Summary != "" && n.Summary != n.Title {
		parts[1] += " " + n.Summary
	}
	var fields []string
	for _, key := range slices.Sorted(maps.Keys(n.Extra())) {
		if value := n.Get(key); value != "" && key != "updated" && (n.Type != TypePatch || !isPatchKey(key)) {
			fields = append(fields, "- "+key+": "+value)
		}
	}
	if len(n.Broken) > 0 { // what could not be read as fields is text all the same
		fields = []string{"````", strings.TrimSpace(n.Text[:len(n.Text)-len(n.Body)]), "````"}
	}
	parts = append(parts, strings.Join(fields, "\n"), WithoutTitle(n.Body, n.Title))
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return strings.Trim(strings.Join(parts, "\n\n"), "\n")
}
