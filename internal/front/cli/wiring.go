package cli

import (
	"time"

	"fieldnotes/internal/agent"
	"fieldnotes/internal/text/plain"
)

func (p *printer) wirings(wirings []agent.Wiring) {
	for _, w := range wirings {
		if !w.Wired && w.Problem == "" {
			p.linef("Agent %s: installed, but not wired; `fieldnotes setup %[1]s` does that", w.Agent)
			continue
		}
		var facts []string
		if w.Wired {
			fired := "no hook seen yet"
			if w.LastHook != nil {
				fired = "last hook " + w.LastHook.Local().Format(time.DateTime)
			}
			facts = append(facts, "wired in "+shortPath(w.File), fired)
		}
		if w.Problem != "" {
			facts = append(facts, w.Problem)
		} else {
			facts = append(facts, "starts "+w.Program)
		}
		p.linef("Agent %s: %s", w.Agent, plain.Facts(facts...))
	}
}
