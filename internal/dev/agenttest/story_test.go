//go:build agents

package agenttest

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
)

const plan = `{"title": "Mend the relay", "boxes": [
	{"id": "api", "label": "The queue", "files": ["api/**"], "check": "make test"},
	{"id": "legacy", "label": "The old sender", "files": ["legacy/**"]}]}`

// recalls reports whether the model was handed the note with this id.
func recalls(heard, id string) bool { return strings.Contains(heard, "| id: "+id) }

// wholeChat is one chat in a project that has its own store.
func wholeChat(t *testing.T, c client) {
	w := connected(t, c)
	w.shows("Version tried", w.version())
	w.operator("fieldnotes review add retry 'Why five?'")
	w.staysOpen = c.title == opencode.title
	chat := w.start(".")
	w.showsIf("The brief at the start", strings.Contains(chat.turn.News, "[fieldnotes] Where the work stands"))
	chat.useEveryTool()
	chat.meetFailures()
	chat.writeFiles()
	chat.workWithSubagent()
	chat.checkAndStop()
	w.hears(w.operator("fieldnotes doctor"), "Agent "+c.name+": wired in", "last hook 2")
	w.remembersTheFailedCheck()
}

func (c *chat) useEveryTool() {
	var review struct{ Notes []struct{ ID string } }
	c.must(json.Unmarshal([]byte(c.operator("fieldnotes review retry --json")), &review))
	calls := [][3]string{
		{"fieldnote_new", `{"title":"Greet slowly","summary":"Some hosts want a pause"}`, `-greet-slowly"`},
		{"fieldnote_update", `{"id":"greet-slowly","append":"Two seconds."}`, "Two seconds."},
		{"fieldnote_search", `{"query":"hosts want a pause"}`, "Greet slowly"},
		{"fieldnote_get", `{"id":"retry"}`, "Set retry to 5."},
		{"fieldnote_check", `{}`, `"status":"OK"`},
		{"fieldnote_doctor", `{}`, `"open_reviews":1`},
		{"canvas_draw", plan, `"ready":["api","legacy"]`},
		{"canvas_update", `{"ops":[{"op":"rename","id":"api","label":"The spool"}]}`, `"revision":2`},
		{"canvas_get", `{}`, `"label":"The spool"`},
		{"canvas_next", `{}`, "Check: make test"},
		{"review_list", `{"target":"retry"}`, "Why five?"},
		{"review_reply", `{"id":"` + review.Notes[0].ID + `","text":"Greylisting.","status":"resolved"}`, "resolved"},
		{"journal_append", `{"type":"decision","text":"Five tries"}`, `"seq":1`},
	}
	c.findTools()
	var listed struct{ Tools []struct{ Name string } }
	c.must(json.Unmarshal([]byte(c.operator("fieldnotes tool")), &listed))
	works := len(listed.Tools) == len(calls)
	for _, each := range calls {
		tool, input, want := each[0], each[1], each[2]
		offered := slices.Contains(c.turn.Tools, c.toolPrefix+tool)
		heard := c.use(tool, input)
		if !offered || !strings.Contains(heard, `{"ok":true`) || !strings.Contains(heard, want) {
			works = false
			c.Errorf("%s (on offer: %t) gave %s", tool, offered, heard)
		}
	}
	c.showsIf("Every tool", works)
}

func (c *chat) meetFailures() {
	c.showsIf("The note after a failure, once",
		recalls(c.run("./relayd spool-lock"), "spool-lock") && !recalls(c.run("./relayd spool-lock"), "spool-lock"))
	if heard := c.run("cat relayd; grep error: relayd"); strings.Contains(heard, "[fieldnotes]") {
		c.Errorf("showing a file brought %s", heard)
	}
	piped, echoed := c.run("./relayd port-taken 2>&1 | tail -5"), c.run("./relayd old-certificate; echo $?")
	c.showsIf("… if `tail` or `echo $?` hides the status",
		recalls(piped, "port-taken") && recalls(echoed, "old-certificate"))
	c.showsIf("… of a slow command",
		recalls(c.runSlowly("./relayd full-quota || { sleep 2; echo closing; exit 3; }"), "full-quota"))
	// Without the pause, opencode on a busy machine now and then loses the end of so much output.
	long := c.run("seq 20000; ./relayd no-resolver 2>&1 || { sleep 3; exit 3; }")
	c.showsIf("… at the end of 100 KB of output", recalls(long, "no-resolver"))
	long = c.run("{ seq 20000; ./relayd no-greeting; sleep 1; } 2>&1 | tee ../tmp/log")
	c.showsIf("… of 100 KB through `tee`", recalls(long, "no-greeting"))
	c.showsIf("… outside the project", recalls(c.runOutside(c.project+"/relayd old-schema"), "old-schema"))
}

func (c *chat) writeFiles() {
	c.operator("fieldnotes canvas remove legacy")
	c.showsIf("Your edits to the plan", strings.Contains(c.run("true"), "The operator edited the plan"))
	refused := strings.Contains(c.do(c.create(c.project+"/legacy/new.py")), "belongs to box legacy")
	c.showsIf("A write into a removed box is refused", refused && !c.has("legacy/new.py"))
	edited := c.edit(c.project+"/api/queue.py", "retry = 5", "retry = 5 # tries")
	c.showsIf("A patch in the file is mentioned", strings.Contains(edited, "carries a registered patch"))
}

func (c *chat) workWithSubagent() {
	const edit = "keep it small"
	var itsOwn string
	heard := c.delegate(func(subagent *chat) {
		c.operator("fieldnotes canvas note api " + edit)
		itsOwn = subagent.run("./relayd bad-selector")
	})
	heard += c.run("./relayd bad-selector")
	c.showsIf("A subagent and its parent each get the note",
		recalls(itsOwn, "bad-selector") && recalls(heard, "bad-selector"))
	c.showsIf("Your edits wait for the parent", !strings.Contains(itsOwn, edit) && strings.Contains(heard, edit))
}

func (c *chat) checkAndStop() {
	c.run("make test")
	failed := c.boxes()["api"] == "failed"
	held := strings.Contains(c.stop(), "The plan has failed work of this chat")
	if c.showsIf("A failed check holds the stop", held); !held {
		c.Fatal("the story cannot go on")
	}
	c.do(c.create(c.project + "/api/mended"))
	c.run("make test")
	boxes := c.boxes()
	c.showsIf("A box's check sets its status", failed && boxes["api"] == "done")
	if ids := slices.Sorted(maps.Keys(boxes)); !slices.Equal(ids, []string{"api", "legacy"}) {
		c.Errorf("the client's own files have become drift: %q", ids)
	}
	c.finish()
}

// usersStore has the store, the settings and the program outside the project, and that program not on PATH.
func usersStore(t *testing.T, c client) {
	w := newWorld(t, c)
	w.operator("rm ../bin/fieldnotes && " + *program + " setup --user " + c.name)
	chat := w.start(".")
	chat.findTools()
	chat.use("canvas_draw", plan)
	chat.do(chat.create(w.project + "/api/mended"))
	check := *program + " canvas check api"
	w.hears(chat.run("make test | cat"), "`"+check+"`")
	chat.run(check)
	w.showsIf("`canvas check` with your own store", w.boxes()["api"] == "done")
	chat.finish()
}

// subfolder starts the client below the folder that was set up.
func subfolder(t *testing.T, c client) {
	w := connected(t, c)
	chat := w.start("api")
	hooks := recalls(chat.run("../relayd spool-lock"), "spool-lock")
	chat.findTools()
	tools := slices.Contains(chat.turn.Tools, c.toolPrefix+"fieldnote_get")
	if tools && !hooks {
		w.shows("Started in a subfolder", "tools only")
	} else {
		w.showsIf("Started in a subfolder", tools && hooks)
	}
	if warned := strings.Contains(w.operator("fieldnotes setup "+c.name), "in a subfolder"); warned == hooks {
		t.Errorf("hooks fire in a subfolder: %t; setup warns of it: %t", hooks, warned)
	}
	chat.finish()
}

func TestThePlanFollowsClaudeIntoAWorktreeAndBack(t *testing.T) {
	claude.skipIfAbsent(t)
	t.Parallel()
	t.Run("committed store", func(t *testing.T) { worktree(t, "git add .") })
	t.Run("private store", func(t *testing.T) { worktree(t, "git add .claude .mcp.json") })
}

func worktree(t *testing.T, add string) {
	w := connected(t, claude)
	w.operator(add + " && git commit -qm fieldnotes")
	chat := w.start(".")
	chat.findTools()
	chat.use("canvas_draw", plan)
	w.operator("fieldnotes canvas remove legacy")
	is := func(status string) {
		t.Helper()
		if boxes := w.boxes(); len(boxes) != 2 || boxes["api"] != status {
			t.Errorf("the boxes are %v, want only two, and api %s", boxes, status)
		}
	}

	chat.do(call("ToolSearch", `{"query":"select:EnterWorktree,ExitWorktree"}`))
	chat.do(call("EnterWorktree", `{"name":"topic"}`))
	const worktree = ".claude/worktrees/topic/"
	w.hears(chat.run("pwd"), "worktrees/topic")
	is("todo")
	w.hears(chat.use("canvas_get", `{}`), `worktrees/topic"`)
	w.hears(chat.do(chat.create(w.project+"/"+worktree+"legacy/new.py")), "belongs to box legacy")
	chat.do(chat.create(w.project + "/" + worktree + "api/mended"))
	is("doing")
	chat.run("make test")
	is("done")
	w.hears(chat.run("fieldnotes canvas check api"), "box api is done")

	chat.do(call("ExitWorktree", `{"action":"keep"}`))
	chat.run("make test")
	is("failed")
}
