//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fieldnotes/internal/sys/safefile"
)

// planner is a chat whose own plan has the boxes code and data, and whose store has a note on lockError.
func planner(t *testing.T) chat {
	c := newUser(t).patient().noticed().chat("c")
	c.env = append(c.env, "FIELDNOTES_SESSION=c")
	c.write("notes/lock.md", lockNote)
	c.write("../c/src/a", "a")
	c.write("../c/.gitignore", "*.gen\n")
	result[struct{}](c.user, `{"title":"Plan","root":"c","boxes":[{"id":"code","files":["src"],"check":"true"},
		{"id":"data","files":["data"],"check":"make data"}]}`, "tool", "canvas_draw", "-")
	result[struct{}](c.user, "", "canvas", "check", "code")
	c.finds("spool", "lock")
	return c
}

// hurried gives the hooks a limit that a busy machine can keep, and that a test can wait out.
func (c chat) hurried() { c.env = append(c.env, "FIELDNOTES_HOOK_SECONDS=10") }

func (c chat) codeStatus() string {
	return result[planView](c.user, "", "canvas", "--read-only").Boxes[0].Status
}

func TestFaultSlowPlanCostsNoRecallOrResultAndCatchesUp(t *testing.T) {
	c := planner(t)
	result[struct{}](c.user, "", "canvas", "note", "code", "keep it small")
	endless := c.write("../c/data/model.bin", "")
	c.must(os.Truncate(endless, 1<<40))
	t.Cleanup(func() { _ = os.Truncate(endless, 0) }) // ends the catch-up
	catchingUp := func() bool { return safefile.IsLocked(filepath.Join(c.store, "local/snapshots/63.lock")) }
	c.hurried()

	told := c.says(c.shellEvent("true", 1, lockError))
	if !strings.Contains(told, "id: lock") || !strings.Contains(told, "keep it small") {
		t.Errorf("the first hook said %q", told)
	}
	c.eventually("the catch-up has started", catchingUp)
	if out := c.run(c.event("Stop", "", `"x":0`), "hook", "claude"); !strings.Contains(out.stdout, "box code") {
		t.Errorf("the stop was not held: %+v", out)
	}
	if told := c.says(c.event("SessionStart", "", `"x":0`)); !strings.Contains(told, "catch up") {
		t.Errorf("the brief said %q", told)
	}
	result[struct{}](c.user, "", "new", "--title", "The store is not locked meanwhile", "--summary", "S")
	// One pass is on files that were read, and the other is not.
	c.run(c.shellEvent("true", 0, ""), "hook", "claude")
	c.run(c.shellEvent("make data", 0, ""), "hook", "claude")

	c.must(os.Truncate(endless, 0))
	c.eventually("the catch-up has ended", func() bool { return !catchingUp() })
	var stored planView
	c.must(json.Unmarshal([]byte(c.read("plan-canvas/63.json")), &stored))
	log := c.run("", "canvas", "log").stdout
	code, data := stored.Boxes[0], stored.Boxes[1]
	if code.Status != "done" || data.Status != "doing" || strings.Count(log, "code is failed") != 1 {
		t.Errorf("the plan is %+v after\n%s", stored, log)
	}
}

func TestFaultBusyStoreCostsNoResult(t *testing.T) {
	for want, event := range map[string]func(chat) string{
		"failed": func(c chat) string { return c.shellEvent("true", 1, lockError) },
		"doing": func(c chat) string {
			ignored := c.write("../c/src/b.gen", "")
			return c.event("PostToolUse", "Write", `"tool_input":{"file_path":`+quoted(ignored)+"}")
		},
	} {
		t.Run(want, func(t *testing.T) {
			c := planner(t)
			c.hurried()
			lock := c.hold(filepath.Join(c.store, "local/write.lock"))
			if out := c.run(event(c), "hook", "claude"); strings.Contains(out.stdout, "id: lock") != (want == "failed") {
				t.Errorf("the hook gave %+v", out)
			}
			if got := c.codeStatus(); got != want {
				t.Errorf("while the store is locked, the box is %s", got)
			}
			c.must(lock.Unlock())
			result[struct{}](c.user, "", "canvas")
			left, _ := filepath.Glob(filepath.Join(c.store, "local/reports/*/*"))
			if left != nil || c.codeStatus() != want {
				t.Errorf("afterwards the box is %s, and %q are left", c.codeStatus(), left)
			}
		})
	}
}

func TestFaultCheckKilledWhileItWaitsForTheStoreKeepsItsResult(t *testing.T) {
	c := planner(t)
	result[struct{}](c.user, `{"ops":[{"op":"set_check","id":"code","check":"false"}]}`, "tool", "canvas_update", "-")
	time.Sleep(50 * time.Millisecond) // the files' times settle, so that the first look has nothing to save
	result[struct{}](c.user, "", "canvas")
	c.hold(filepath.Join(c.store, "local/write.lock"))
	check := c.command("canvas", "check", "code")
	c.must(check.Start())
	c.eventually("the result shows", func() bool { return c.codeStatus() == "failed" })
	c.must(check.Process.Kill())
	if _ = check.Wait(); c.codeStatus() != "failed" {
		t.Errorf("the box is %s", c.codeStatus())
	}
}

func TestChatWithoutAPlanFollowsTheLatestThatHoldsItsFolder(t *testing.T) {
	c := newUser(t).patient().chat("new")
	c.write("../new/x", "")
	for age, p := range []struct{ session, root, form string }{
		{"elsewhere", c.store, "%s"}, {"torn", c.dir, "%.200s"}, {"latest", c.home, "\ufeff%s"}, {"older", c.dir, "%s"},
	} {
		text := fmt.Sprintf(`{"id":"cv-1","root":%s,"boxes":[{"id":%q,"files":["**"],"removed":true,"label":%q}]}`,
			quoted(p.root), p.session, strings.Repeat("x", 150))
		path := c.write(fmt.Sprintf("plan-canvas/%x.json", p.session), fmt.Sprintf(p.form, text))
		c.must(os.Chtimes(path, time.Time{}, time.Now().Add(-time.Duration(age)*time.Hour)))
	}
	out := c.run(c.event("PreToolUse", "Write", `"tool_input":{"file_path":"x"}`), "hook", "claude")
	if !strings.Contains(out.stdout, "belongs to box latest") {
		t.Errorf("%+v", out)
	}
}

func TestHookReadsNoOldPlanWhole(t *testing.T) {
	if !safefile.Exists("/proc/self/io") {
		t.Skip("this system does not count what a process reads")
	}
	c := planner(t)
	padded := strings.Replace(c.read("plan-canvas/63.json"), `"boxes":`, strings.Repeat(" ", 1<<20)+`"boxes":`, 1)
	for i := range 10 {
		c.write(fmt.Sprintf("plan-canvas/6f%02x.json", i), padded)
	}
	c.under(`"$@"; cat /proc/$$/io`)
	c.id, c.env = "new", append(c.env, "FIELDNOTES_SESSION=")
	for dir, plans := range map[string]int{c.dir: 1, c.store: 0} {
		c.dir = dir
		var read int
		out := c.run(c.event("PreToolUse", "Bash", `"tool_input":{"command":"ls"}`), "hook", "claude")
		if _, err := fmt.Sscanf(out.stdout, "rchar: %d", &read); err != nil || read>>20 > 2*plans {
			t.Errorf("in %s: %+v", dir, out)
		}
	}
}

func TestFaultEveryAgentsVastEventIsSearchedAndCounts(t *testing.T) {
	output := strings.Repeat("compiling \"módulo\" in C:\\src\n", 600_000) + lockError
	input := `"tool_input":{"command":"true"},`
	for agent, keys := range map[string][3]string{
		"claude": {"PostToolUseFailure", "Bash", `"error":` + quoted("Exit code 1\n"+output)},
		"gemini": {"AfterTool", "run_shell_command", `"tool_response":{"returnDisplay":` + quoted(output) +
			`,"llmContent":` + quoted("Output: "+output+"\nExit Code: 1\nProcess Group PGID: 7") + "}"},
		"hermes": {"post_tool_call", "terminal",
			`"extra":{"result":` + quoted(`{"output":`+quoted(output)+`,"exit_code":1}`) + "}"},
	} {
		t.Run(agent, func(t *testing.T) {
			c := planner(t)
			told := c.run(c.event(keys[0], keys[1], input+keys[2]), "hook", agent).stdout
			told += c.run(c.event("pre_llm_call", "", `"x":0`), "hook", "hermes").stdout // it listens only then
			if !strings.Contains(told, "id: lock") || c.codeStatus() != "failed" {
				t.Errorf("the box is %s, and the agent was told %q", c.codeStatus(), told)
			}
		})
	}
}
