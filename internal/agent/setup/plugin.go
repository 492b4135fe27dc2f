package setup

import (
	"encoding/json"
	"strings"
)

// wiringLine starts the one line of a plugin that setup fills in.
const wiringLine = "const wiring = "

// wiring tells a plugin how to start us, and for which of the agent's tools.
type wiring struct {
	server
	Matcher string `json:"matcher"`
}

func (l Layout) plugin(request Request) string {
	filled := wiring{server: request.server()}
	for _, event := range request.Events {
		if event.Matcher != "" {
			filled.Matcher = event.Matcher
		}
	}
	data, _ := json.Marshal(filled) // strings always encode
	return strings.Replace(l.PluginSource, wiringLine+"WIRING", wiringLine+string(data), 1)
}

// wiringOf reads back what plugin filled in.
func wiringOf(plugin []byte) (found wiring) {
	_, rest, _ := strings.Cut(string(plugin), wiringLine)
	_ = json.NewDecoder(strings.NewReader(rest)).Decode(&found) // another file wires nothing
	return found
}
