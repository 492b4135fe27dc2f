package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/textfile"
)

// Session is the content of the meta file.
type Session struct {
	ID string
	// Raw is the object as stored.
	Raw json.RawMessage
}

type meta struct {
	SchemaVersion string `json:"schema_version"`
	SessionID     string `json:"session_id"`
	CreatedAt     string `json:"created_at"`
	LogFile       string `json:"log_file"`
}

// NewSession returns a session whose Raw is the text of its meta file.
func NewSession(id, logFile string, now time.Time) Session {
	data, _ := jsonio.MarshalIndent(meta{"shaping-memory-session-meta.v0", id, timestamp(now), logFile}, "  ") // strings always encode
	return Session{id, data}
}

// ParseSession reads a meta file.
func ParseSession(data []byte) (Session, error) {
	var fields meta
	if err := jsonio.Decode(data, &fields); err != nil {
		return Session{}, err
	}
	if fields.SessionID == "" {
		return Session{}, errors.New(`it has no "session_id"`)
	}
	return Session{fields.SessionID, []byte(strings.TrimSpace(textfile.Read(data)))}, nil
}

// Export returns the text of an export file, in which each record is spelled as in the log.
func Export(session Session, records []json.RawMessage, now time.Time) ([]byte, error) {
	var out bytes.Buffer
	fmt.Fprintf(&out, "{\n  \"schema_version\": \"shaping-memory-export.v0\",\n  \"exported_at\": %q,\n  \"session\": ", timestamp(now))
	if err := json.Compact(&out, session.Raw); err != nil {
		return nil, err
	}
	fmt.Fprintf(&out, ",\n  \"record_count\": %d,\n  \"records\": [", len(records))
	separator := "\n    "
	for _, record := range records {
		out.WriteString(separator)
		out.Write(record)
		separator = ",\n    "
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes(), nil
}
