//go:build agents

package agenttest

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"fieldnotes/internal/dev/standin"
)

// patience is how long a client may take over one step before it counts as stuck.
const patience = 2 * time.Minute

// chat is the model's side of one conversation, a main agent's or a subagent's.
type chat struct {
	*world
	prompt string
	// exited is closed when the client has ended.
	exited <-chan struct{}
	// turn is the request that waits for an answer, or nil if the client has ended.
	turn *standin.Request
}

// start runs the client in a folder of the project, and returns once it has asked the model.
func (w *world) start(folder string) *chat {
	w.Helper()
	var output bytes.Buffer
	words := w.command(w)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = filepath.Join(w.project, folder), &output, &output
	cmd.Env = append([]string{"PWD=" + cmd.Dir}, w.env...)
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	w.must(cmd.Start())
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // only what reaches the model is judged
		close(exited)
	}()
	w.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		<-exited
		w.Logf("%s printed:\n%s", w.name, lastOf(output.String()))
	})
	c := &chat{world: w, prompt: mainPrompt, exited: exited}
	c.listen()
	return c
}

// next waits for the client's next request, and returns its news. It returns "" if the client ends instead.
func (c *chat) next() string {
	c.Helper()
	select {
	case c.turn = <-c.model.Requests(c.prompt):
		c.write(c.root+"/request.json", string(c.turn.Body)) // for whoever looks into a failure
		c.Logf("<- %s", lastOf(c.turn.News))
		return c.turn.News
	case <-c.exited:
		c.turn = nil
	case <-time.After(patience):
		c.Fatalf("%s has not asked the model for %s", c.name, patience)
	}
	return ""
}

// listen is next for a chat that must go on.
func (c *chat) listen() string {
	c.Helper()
	if c.next(); c.turn == nil {
		c.Fatalf("%s has ended", c.name)
	}
	return c.turn.News
}

func (c *chat) answer(reply standin.Reply) {
	c.Helper()
	c.Logf("-> %s %s%s", reply.Tool, reply.Input, reply.Text)
	c.turn.Answer(reply)
}

// do calls a tool, and returns all that the model hears before its next turn.
func (c *chat) do(reply standin.Reply) string {
	c.Helper()
	c.answer(reply)
	return c.listen()
}

func (c *chat) run(command string) string {
	c.Helper()
	return c.do(c.shell(command))
}

// runSlowly is run for a command that outlasts the time for which Codex waits, so that the model must poll.
func (c *chat) runSlowly(command string) string {
	c.Helper()
	if c.name != codex.name {
		return c.run(command)
	}
	heard := c.do(call("exec_command", `{"cmd":%s,"yield_time_ms":500}`, command))
	if running := regexp.MustCompile(`session ID (\d+)`).FindStringSubmatch(heard); running != nil {
		heard += c.do(call("write_stdin", `{"session_id":`+running[1]+`,"chars":"","yield_time_ms":30000}`))
	}
	return heard
}

// runOutside runs a command in a folder that is no part of the project.
func (c *chat) runOutside(command string) string {
	c.Helper()
	if c.name == codex.name {
		return c.do(call("exec_command", `{"cmd":%s,"workdir":%s,"yield_time_ms":30000}`, command, c.root+"/tmp"))
	}
	return c.run(`cd "$TMPDIR" && ` + command)
}

// edit replaces a line of a file, which most clients want to have been read.
func (c *chat) edit(path, old, replacement string) (heard string) {
	c.Helper()
	for _, reply := range c.change(path, old, replacement) {
		heard += c.do(reply)
	}
	return heard
}

// findTools asks for the tools that a client keeps out of sight until they are searched for.
func (c *chat) findTools() {
	c.Helper()
	for _, search := range c.searches {
		c.do(search)
	}
	// opencode 2 begins its first turn without waiting for its servers.
	for tries := 0; c.title == opencode2.title && tries < 10 && !slices.Contains(c.turn.Tools, c.toolPrefix+"canvas_draw"); tries++ {
		c.run("sleep 1")
	}
}

// use calls one of our tools.
func (c *chat) use(tool, input string) string {
	c.Helper()
	if c.name == gemini.name && input != "{}" { // it adds this to every tool's schema
		input = strings.Replace(input, "{", `{"wait_for_previous":true,`, 1)
	}
	return c.do(standin.Reply{Tool: c.toolPrefix + tool, Input: input})
}

// stop ends the model's turn. It returns what the model hears if it is held, or "" once the client has ended.
func (c *chat) stop() string {
	c.Helper()
	c.answer(standin.Reply{Text: "That is all."})
	return c.next()
}

// finish ends the chat, which nothing may hold.
func (c *chat) finish() {
	c.Helper()
	c.answer(standin.Reply{Text: "That is all."})
	wait := patience
	if c.staysOpen {
		wait = 2 * time.Second
	}
	select {
	case held := <-c.model.Requests(c.prompt):
		c.Errorf("the stop was held: %s", held.News)
	case <-c.exited:
	case <-time.After(wait):
	}
}

// delegate has a subagent do some work, and returns what the parent hears meanwhile.
func (c *chat) delegate(work func(subagent *chat)) string {
	c.Helper()
	var heard string
	if c.answer(c.spawn); c.await != nil {
		heard = c.listen()
		c.answer(c.await(heard))
	}
	subagent := &chat{world: c.world, prompt: subagentPrompt, exited: c.exited}
	subagent.listen()
	work(subagent)
	subagent.answer(c.report)
	return heard + c.listen()
}
