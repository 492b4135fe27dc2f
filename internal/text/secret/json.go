package secret

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"fieldnotes/internal/text/jsonio"
)

// MaskJSON masks every string in a JSON text, and keeps its shape. It leaves the strings with a spared key.
func (k Known) MaskJSON(data []byte, spared ...string) ([]byte, error) {
	parsed, err := hujson.Parse(data)
	if err != nil {
		return nil, err
	}
	k.maskValue("", &parsed, append(spared, "session")) // a chat's name is often random, and the caller must repeat it
	return parsed.Pack(), nil
}

func (k Known) maskValue(name string, value *hujson.Value, spared []string) {
	switch v := value.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			member := &v.Members[i]
			k.maskValue(member.Name.Value.(hujson.Literal).String(), &member.Value, spared)
			k.maskValue("", &member.Name, nil)
		}
	case *hujson.Array:
		for i := range v.Elements {
			k.maskValue(name, &v.Elements[i], spared)
		}
	case hujson.Literal:
		if v.Kind() != '"' || slices.Contains(spared, name) {
			return
		}
		text := v.String()
		masked := k.MaskField(name, text)
		if masked != text {
			value.Value = hujson.Literal(jsonio.Quote(masked))
		}
	}
}

// MaskField is Mask for a value whose name stands elsewhere.
func (k Known) MaskField(name, value string) string {
	if classOf(name) == ordinary {
		return k.Mask(value)
	}
	lead := name + ": "
	masked, isThere := strings.CutPrefix(k.Mask(lead+value), lead)
	if !isThere {
		return Masked
	}
	return masked
}
