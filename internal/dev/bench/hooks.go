package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing/fstest"

	"fieldnotes/internal/text/jsonio"
)

const (
	hookRounds = 201
	hookNotes  = 1000
	writeEvent = `{"hook_event_name":"PreToolUse","session_id":"bench","tool_name":"Write","tool_input":{"file_path":"api/new.py","content":"x"}}`
	passEvent  = `{"hook_event_name":"PostToolUse","session_id":"bench","tool_name":"Bash",` +
		`"tool_input":{"command":"rm -r build/cache"},"tool_response":{"stdout":""}}`
	// The paste's fault, as a note has it.
	pasteFault = "worker[17]: fatal error: concurrent map writes while the connection pool was closing idle connections"
)

// runHooks times the hook on 1,000 notes: with nothing to say, and recalling one of them.
func runHooks(binary string) error {
	dir, err := os.MkdirTemp("", "fieldnotes-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s := setting{binary, dir}
	if err := s.prepareHooks(); err != nil {
		return err
	}
	hook := []string{binary, "hook", "claude"}
	log, err := longLog()
	if err != nil {
		return err
	}
	failure, twoWords := failureEvent(paste), []string{binary, "search", "connection", "pool"}
	idle := []string{binary, "hook", "claude", "--store", s.path("idle")}
	newChat := func() error { return os.RemoveAll(s.path("store/local/chats")) } // a chat hears a note only once
	recall := func(task string) race {
		return newRace(task, "`search` for the same text", hook, []string{binary, "search", "-"}, hookRounds, newChat)
	}
	furnished := s.silentHook()
	furnished.task += ", with a plan and a patched tree"
	furnished.before = sync.OnceValue(s.addPlanAndPatch)
	fmt.Println("| Hook | Its time | Against | Its time | Ratio |\n|---|---:|---|---:|---:|")
	for _, trial := range []struct {
		race
		event, reply string
	}{
		{s.silentHook(), writeEvent, ""},
		{recall("recall"), failure, "map-writes"},
		{
			newRace("recall from a 200 KB log", "`search` for two words", hook, twoWords, hookRounds, newChat),
			failureEvent(log), "map-writes",
		},
		{newRace("keeping a passing command", "a hook that keeps nothing", hook, idle, hookRounds, nil), passEvent, ""},
		{s.chatStart(), startEvent, "apt-get install"},
		{furnished, writeEvent, ""},
		{recall("recall, with a plan and a patched tree"), failure, "map-writes"},
	} {
		theirInput := paste
		// The peer is a hook too. The recalls above have left this chat a failure that waits to pass.
		if trial.event == passEvent || trial.event == startEvent {
			theirInput = trial.event
		}
		ours, theirs, err := trial.run(s.path("project"), trial.event, theirInput)
		if err != nil {
			return err
		}
		// A hook that fails is quick, and must not be counted.
		if !strings.Contains(ours.output, trial.reply) || (trial.reply == "" && ours.output != "") {
			return fmt.Errorf("the hook answered %q, want %q", ours.output, trial.reply)
		}
		fmt.Printf("| %s | %.1f ms | %s | %.1f ms | %.2f |\n", trial.task, ours.median().Seconds()*1000,
			trial.against, theirs.median().Seconds()*1000, ours.median().Seconds()/theirs.median().Seconds())
	}
	return nil
}

func (s setting) silentHook() race {
	hook, empty := []string{s.binary, "hook", "claude"}, []string{s.path("empty")}
	return newRace("a hook before a write, nothing to say", "an empty Go program", hook, empty, hookRounds, nil)
}

func failureEvent(output string) string {
	return `{"hook_event_name":"PostToolUseFailure","session_id":"bench","tool_name":"Bash",` +
		`"tool_input":{"command":"worker"},"error":` + jsonio.Quote("Exit code 2\n"+output) + `}`
}

// longLog is 200 KB of lines that all differ, with the paste in the middle.
func longLog() (string, error) {
	const half = 100_000
	files, err := exec.Command("go", "list", "-f",
		`{{range .GoFiles}}compiling {{$.ImportPath}}/{{.}} in package {{$.Name}} with {{len $.Imports}} imports
{{end}}`, "std", "cmd").Output()
	if err != nil || len(files) < 2*half {
		return "", errors.Join(err, errors.New("`go list` gave too few files for a long log"))
	}
	return string(files[:half]) + "\n" + paste + "\n" + string(files[half:2*half]), nil
}

// prepareHooks makes the store, a project and the empty program.
func (s setting) prepareHooks() error {
	if err := writeCorpus(s.path("store"), hookNotes); err != nil {
		return err
	}
	if err := s.write(map[string]string{
		"empty.go":                  "package main\n\nfunc main() {}\n",
		"idle/config.jsonc":         `{"field-notes": {"failures": false}}`,
		"project/api/queue.py":      "retry = 5\n",
		"store/notes/map-writes.md": "# Concurrent map writes in the pool\n\n" + pasteFault + "\n\n## Fix\nLock the pool.\n",
	}); err != nil {
		return err
	}
	for name, value := range map[string]string{"FIELDNOTES_STORE_DIR": s.path("store"), "FIELDNOTES_INDEX": s.path("index.db"), "CGO_ENABLED": "0"} {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	// Still in the module, so that the same toolchain builds it.
	build := []string{"go", "build", "-ldflags", "-s -w", "-o", s.path("empty"), s.path("empty.go")}
	return runAll("", build, s.fieldnotes("reindex"))
}

func (s setting) addPlanAndPatch() error {
	if err := s.write(map[string]string{"store/config.jsonc": `{"field-notes": {"core_root": "../project"}}`}); err != nil {
		return err
	}
	return runAll(s.path("project"),
		[]string{"git", "init", "-q"},
		s.fieldnotes("tool", "fieldnote_new", `{"title":"Retry","summary":"Five times","type":"patch","patch_kind":"bugfix","checks":{"editions":[{"targets":[{"file":"api/queue.py","contains":["retry = 5"]}]}]}}`),
		s.fieldnotes("tool", "canvas_draw", `{"title":"Plan","boxes":[{"id":"api","label":"API","files":["api/**"],"check":"make"},{"id":"old","label":"Old","files":["old/**"]}]}`),
		s.fieldnotes("tool", "canvas_update", `{"ops":[{"op":"remove","id":"old"}]}`),
		s.fieldnotes("reindex"),
	)
}

func (s setting) write(files map[string]string) error {
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return os.CopyFS(s.dir, tree)
}
