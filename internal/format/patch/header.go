package patch

import (
	"cmp"
	"mime"
	"strings"

	"fieldnotes/internal/text/plain"
)

// Header is what the text above a diff says of it, in DEP-3 or git format-patch form.
type Header struct {
	Title       string
	Description string
	// Upstream is the address of the report or of the change that was sent there.
	Upstream string
	// NotForwarded is the reason for which nothing was sent, if one is given.
	NotForwarded string
}

// Header reads the text above the diff.
func (d *Diff) Header() Header {
	fields := map[string]string{}
	var prose []string
	key := ""
	for line := range strings.SplitSeq(d.preamble, "\n") {
		if line == "---" || strings.HasPrefix(line, "Index: ") || strings.HasPrefix(line, "diff ") {
			break
		}
		line = strings.TrimPrefix(line, "# ")
		name, value, _ := strings.Cut(line, ":")
		name = strings.ToLower(name)
		switch {
		case key != "" && (strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")):
			line = strings.TrimSpace(line)
			if line == "." {
				line = ""
			}
			fields[key] += "\n" + line
		case isHeaderField(name):
			key, fields[name] = name, strings.TrimSpace(value)
		case !strings.HasPrefix(line, "From "):
			key, prose = "", append(prose, line)
		}
	}
	title, more, _ := strings.Cut(fields["description"], "\n")
	h := Header{
		Title:       cmp.Or(title, subject(fields["subject"])),
		Description: strings.TrimSpace(more + "\n\n" + strings.Join(prose, "\n")),
		Upstream:    fields["bug"],
	}
	if forwarded := fields["forwarded"]; strings.Contains(forwarded, "://") {
		h.Upstream = cmp.Or(h.Upstream, forwarded)
	} else if strings.HasPrefix(forwarded, "not-needed") {
		h.NotForwarded = forwarded
	}
	return h
}

func isHeaderField(name string) bool {
	switch name {
	case "description", "subject", "origin", "bug", "forwarded", "author", "from", "date", "reviewed-by", "acked-by",
		"signed-off-by", "last-update", "applied-upstream", "mime-version", "content-type", "content-transfer-encoding":
		return true
	}
	return strings.HasPrefix(name, "bug-") && !strings.Contains(name, " ")
}

func subject(text string) string {
	text = plain.Fold(text)
	if decoded, err := new(mime.WordDecoder).DecodeHeader(text); err == nil {
		text = decoded
	}
	if tag, rest, ok := strings.Cut(text, "] "); ok && strings.HasPrefix(tag, "[") && strings.Contains(tag, "PATCH") {
		return rest
	}
	return text
}
