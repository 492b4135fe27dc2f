package output

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"fieldnotes/internal/text/colour"
)

// record is the fields of a structured line, by their keys in lower case.
type record map[string]string

// first returns the first value under some keys.
func (r record) first(keys ...string) string {
	for _, key := range keys {
		if r[key] != "" {
			return r[key]
		}
	}
	return ""
}

func (e *Entry) readJSON() bool {
	var fields map[string]json.RawMessage
	if !strings.HasPrefix(e.Message, `{"`) || json.Unmarshal([]byte(e.Message), &fields) != nil {
		return false
	}
	r := record{}
	for key, raw := range fields {
		r[strings.ToLower(key)] = jsonText(raw)
	}
	return e.readRecord(r)
}

// jsonText returns a string or a number as text, and of an object its message, as an error has.
func jsonText(raw json.RawMessage) string {
	var text string
	var object struct{ Message string }
	switch raw[0] {
	case '"':
		_ = json.Unmarshal(raw, &text) // the whole line was valid
	case '{':
		_ = json.Unmarshal(raw, &object) // a message that is no string counts as none
		text = object.Message
	case '[', 'n', 't', 'f':
	default:
		text = string(raw)
	}
	return text
}

func (e *Entry) readLogfmt() bool {
	if !strings.Contains(firstWord(e.Message), "=") {
		return false
	}
	r := record{}
	for rest := e.Message; rest != ""; rest = strings.TrimLeft(rest, " ") {
		key, value, found := strings.Cut(rest, "=")
		if !found || strings.Contains(key, " ") {
			return false
		}
		if quoted, err := strconv.QuotedPrefix(value); err == nil && quoted[0] == '"' {
			rest = value[len(quoted):]
			value, _ = strconv.Unquote(quoted)
		} else {
			value, rest, _ = strings.Cut(value, " ")
		}
		r[strings.ToLower(key)] = value
	}
	return e.readRecord(r)
}

// readRecord makes a message of the fields that say what happened.
func (e *Entry) readRecord(r record) bool {
	message := r.first("msg", "message", "log", "@message", "@m", "@mt", "event", "text", "body")
	cause := r.first("error", "err", "error.message", "exception", "reason")
	if cause == "nil" || cause == "<nil>" || cause == "null" {
		cause = ""
	}
	if message == "" && cause == "" {
		return false
	}
	if message != "" && cause != "" {
		message += ": "
	}
	message = strings.TrimRight(message+cause, "\r\n")
	for _, key := range []string{"code", "status", "errno"} {
		if r[key] != "" {
			message += " " + key + "=" + r[key]
		}
	}
	e.Message, e.Stamped = colour.StripAll(strings.ReplaceAll(message, "\n", " ")), true
	e.Source = cmp.Or(r.first("syslog_identifier"), e.Source)
	e.Level = cmp.Or(r.level(), e.Level)
	return true
}

func (r record) level() Level {
	named := r.first("level", "lvl", "severity", "levelname", "log.level", "@l", "@level", "loglevel")
	if len(named) == 1 {
		return levelOfLetter(named[0])
	}
	if tens, err := strconv.Atoi(named); err == nil { // from 10 for a trace to 60 for fatal
		return [...]Level{Debug, Debug, Debug, Info, Warning, Error}[min(max(tens/10, 0), 5)]
	}
	// The journal gives all that a service prints the priority of information, so only graver ones count.
	if priority, err := strconv.Atoi(r["priority"]); err == nil && priority >= 0 && priority <= 4 {
		return [...]Level{Error, Error, Error, Error, Warning}[priority]
	}
	return levelOf(named)
}
