package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"fieldnotes/internal/dev/labelled"
)

// chat sends an agent's steps to Claude's hook.
type chat struct {
	*user
	id, dir string
	// hidden sends every command as Codex does, without its exit code.
	hidden bool
}

// hookReply is what the hook tells the agent, and the person.
type hookReply struct {
	HookSpecificOutput struct{ AdditionalContext string }
	SystemMessage      string
}

func (c chat) event(name, tool, keys string) string {
	return fmt.Sprintf(`{"hook_event_name":%q,"session_id":%s,"cwd":%s,"tool_name":%q,%s}`,
		name, quoted(c.id), quoted(c.dir), tool, keys)
}

func (c chat) send(event string) (reply hookReply) {
	c.Helper()
	out := c.run(event, "hook", map[bool]string{false: "claude", true: "codex"}[c.hidden && !strings.Contains(event, `"Edit"`)])
	if out.code != 0 || out.stderr != "" || out.stdout != "" && json.Unmarshal([]byte(out.stdout), &reply) != nil {
		c.Errorf("the hook gave %+v", out)
	}
	return reply
}

func (c chat) shellEvent(command string, exit int, output string) string {
	input := `"tool_input":{"command":` + quoted(command) + "},"
	if c.hidden {
		return c.event("PostToolUse", "Bash", input+`"tool_response":`+quoted(output))
	}
	if exit == 0 {
		return c.event("PostToolUse", "Bash", input+`"tool_response":{"stdout":`+quoted(output)+"}")
	}
	return c.event("PostToolUseFailure", "Bash", input+`"error":`+quoted(fmt.Sprintf("Exit code %d\n%s", exit, output)))
}

// ran returns what the agent is told after a command.
func (c chat) ran(command string, exit int, output string) string {
	c.Helper()
	return c.send(c.shellEvent(command, exit, output)).HookSpecificOutput.AdditionalContext
}

func (c chat) edited(file, before, after string) {
	c.Helper()
	c.send(c.event("PostToolUse", "Edit", fmt.Sprintf(`"tool_input":{"file_path":%s,"old_string":%s,"new_string":%s}`,
		quoted(c.dir+"/"+file), quoted(before), quoted(after))))
}

type keptStep struct{ Command, File, Diff string }

type keptFailure struct {
	ID, Command, State, Note string
	Lines                    []string
	Count                    int
	Steps, Tried             []keptStep
}

func (u *user) failures() []keptFailure {
	u.Helper()
	return result[struct{ Failures []keptFailure }](u, "", "failures", "list").Failures
}

// is reports whether a kept step is this step of a session. Each command of a list is a step of its own.
func (k keptStep) is(s labelled.Step) bool {
	if s.Edit == "" {
		return k.Command != "" && strings.Contains(s.Sh, k.Command)
	}
	hasLine := func(sign, text string) bool {
		return slices.ContainsFunc(strings.Split(k.Diff, "\n"), func(line string) bool {
			changed, found := strings.CutPrefix(line, sign)
			return found && slices.Contains(strings.Split(text, "\n"), changed)
		})
	}
	return k.File == s.Edit && (k.Diff == "" || hasLine("+", s.New) || !strings.Contains("\n"+k.Diff, "\n+") && hasLine("-", s.Old))
}

type replayed struct {
	hidden                                                       bool
	sessions, complete, steps, strays, returning, helped, offers int
}

// replay mends a fault in a chat of its own, and returns the ids of the failures that this fixed.
func (r *replayed) replay(u *user, f labelled.Fault) (fixed []string) {
	c, counts := chat{u, "a-" + f.ID, "/srv/a/" + f.ID, r.hidden}, map[string]int{}
	for _, kept := range u.failures() {
		counts[kept.ID] = kept.Count
	}
	for _, s := range f.Session {
		if s.Edit != "" {
			c.edited(s.Edit, s.Old, s.New)
		} else {
			c.ran(s.Sh, s.Exit, s.Output)
		}
	}
	complete := false
	for _, kept := range u.failures() {
		if kept.Count == counts[kept.ID] || kept.State != "fixed" {
			continue
		}
		fixed = append(fixed, kept.ID)
		complete = complete || !slices.ContainsFunc(f.Session, func(s labelled.Step) bool {
			return s.Role == "fix" && !slices.ContainsFunc(kept.Steps, func(k keptStep) bool { return k.is(s) })
		})
		for _, k := range kept.Steps {
			r.steps++
			if !slices.ContainsFunc(f.Session, func(s labelled.Step) bool { return s.Role == "fix" && k.is(s) }) {
				r.strays++
				u.Logf("%s: %+v is no fix", f.ID, k)
			}
		}
	}
	if r.sessions++; complete {
		r.complete++
	} else {
		u.Logf("%s did not end fixed with every step", f.ID)
	}
	return fixed
}

// comeBack meets a fault again in another chat and project.
func (r *replayed) comeBack(u *user, f labelled.Fault, fixed map[string][]string) {
	told := chat{u, "b-" + f.ID, "/srv/b/" + f.ID, r.hidden}.ran(f.B.Command, f.B.Exit, f.B.Output)
	own, returns := fixed[f.ID]
	if returns {
		r.returning++
	}
	offer := regexp.MustCompile(`failures show (\w+)`).FindStringSubmatch(told)
	switch {
	case offer == nil && returns:
		u.Logf("%s got no offer", f.ID)
	case offer == nil:
	case slices.Contains(own, offer[1]):
		r.offers, r.helped = r.offers+1, r.helped+1
	default:
		r.offers++
		u.Logf("%s was offered another's remedy: %s", f.ID, told)
	}
	if len([]rune(told)) >= 700 {
		u.Errorf("%s: the offer is too long: %s", f.ID, told)
	}
}

// Every other session is replayed, and then every fault comes back, so that half of them are new.
// Each half has its turn, in a store of its own.
func TestReplayedSessionsMeetTheFloors(t *testing.T) {
	const developedOn = 59
	all := labelled.Faults()
	for name, faults := range map[string][]labelled.Fault{
		"first programs": all[:developedOn], "others": all[developedOn:],
		"first programs hidden": all[:developedOn], "others hidden": all[developedOn:],
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t).patient()
			faults = slices.DeleteFunc(slices.Clone(faults), func(f labelled.Fault) bool { return f.Session == nil })
			r := replayed{hidden: strings.HasSuffix(name, "hidden")}
			for half := range 2 {
				u.store = t.TempDir()
				fixed := map[string][]string{}
				for i := half; i < len(faults); i += 2 {
					fixed[faults[i].ID] = r.replay(u, faults[i])
				}
				for _, f := range faults {
					r.comeBack(u, f, fixed)
				}
			}
			t.Logf("%+v", r)
			isRight := 100*r.strays <= 5*r.steps && 100*r.helped >= 95*r.offers && r.offers > 0
			reaches := 100*r.complete >= 95*r.sessions && 100*r.helped >= 70*r.returning
			// Without exit codes, the failures of unknown programs are often missed. The manual says how often.
			if !isRight || !reaches && name != "others hidden" {
				t.Errorf("below a floor: %+v", r)
			}
		})
	}
}
