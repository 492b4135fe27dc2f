package note

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"fieldnotes/internal/fault"

	"github.com/pelletier/go-toml/v2"
)

// readTOML reads the keys above the first table; each value goes through the TOML loader.
func (h *header) readTOML(text string, block []line, closed bool) {
	for i := 0; i < len(block); i++ {
		l := block[i]
		content := strings.TrimSpace(l.text)
		if content == "" || content[0] == '#' {
			continue
		}
		key, valueAt, ok := splitKey(l.text, '=')
		if content[0] == '[' || (!ok && !closed) {
			return
		}
		if !ok {
			h.broken = append(h.broken, fault.Problem{Line: l.number, Message: `this frontmatter line is not "key = value"; mend it, or move it below the closing +++`})
			return
		}
		e := entry{key: key, line: l.number, start: l.start, lineEnd: l.end, valueAt: l.start + valueAt}
		used, err := e.readTOMLValue(text, block[i:])
		if err != nil && len(h.broken) == 0 {
			h.broken = append(h.broken, fault.Problem{Line: l.number, Message: fmt.Sprintf("the value of %s is not valid TOML (%v); put text in double quotes", key, err)})
		}
		i += used - 1
		h.entries, h.addAt = append(h.entries, e), block[i].next
	}
}

// readTOMLValue takes as many lines as the value needs, and returns their count.
func (e *entry) readTOMLValue(text string, lines []line) (used int, err error) {
	first := text[e.valueAt:e.lineEnd]
	longest := 1
	if strings.HasPrefix(first, "[") || strings.HasPrefix(first, `"""`) || strings.HasPrefix(first, "'''") {
		longest = 200
	}
	e.end = e.lineEnd
	e.valueEnd = e.valueAt + e.readLine(strings.TrimSpace(first))
	for used, l := range lines[:min(longest, len(lines))] {
		if l.end-e.valueAt > maxYAML {
			return 1, errors.New("it is too long")
		}
		var doc struct{ V any }
		if err = toml.Unmarshal([]byte("V = "+text[e.valueAt:l.end]+"\n"), &doc); err != nil {
			continue
		}
		if used > 0 {
			e.end, e.valueEnd = l.end, l.end
		}
		e.value, e.list = tomlText(doc.V), nil
		if values, ok := doc.V.([]any); ok {
			items := make([]string, len(values))
			for i, value := range values {
				items[i] = tomlText(value)
			}
			e.setList(items)
		}
		return used + 1, nil
	}
	return 1, errors.New(strings.TrimPrefix(err.Error(), "toml: "))
}

func tomlText(value any) string {
	if moment, ok := value.(time.Time); ok {
		return moment.Format(time.RFC3339)
	}
	return fmt.Sprint(value)
}
