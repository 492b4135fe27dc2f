package agent

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/shellwords"
)

var claude = Dialect{
	name: "claude", shells: claudeShells, writers: claudeWriters,
	watched: []string{"EnterWorktree", "ExitWorktree"},
	hooks: []hook{
		{name: "SessionStart", moment: chat.ChatStart},
		{name: "UserPromptSubmit", moment: chat.Prompt},
		{name: "PreToolUse", moment: chat.BeforeTool},
		{name: "PostToolUse", moment: chat.AfterTool},
		{name: "PostToolUseFailure", moment: chat.AfterTool, shellOnly: true},
		{name: "Stop", moment: chat.Stop},
	},
	payload: func() payload { return new(claudePayload) },
	reply:   claudeReply, transcripts: &claudeTranscripts,
	settings: func(place setup.Place) setup.Layout {
		dir := place.Folder(".claude", "CLAUDE_CONFIG_DIR")
		layout := setup.Layout{
			Hooks: filepath.Join(dir, "settings.json"), Server: filepath.Join(place.Base, ".mcp.json"), Skills: dir,
			OnWindows: setup.NamedPowerShell,
			Next: []string{
				"Restart Claude Code, trust this folder, and approve the fieldnotes server of .mcp.json.",
				"Start it in this very folder: in a subfolder it fires no hooks, unless you set it up with --user.",
			},
		}
		if place.User {
			layout.Server = filepath.Join(place.Folder(".", "CLAUDE_CONFIG_DIR"), ".claude.json")
			layout.Next = []string{"Restart Claude Code. Hooks run only in folders that you trust."}
		}
		return layout
	},
}

type claudePayload struct {
	commonKeys
	Error       string `json:"error"`
	Interrupted bool   `json:"is_interrupt"`
}

func (p *claudePayload) complete(event *chat.Event) {
	if event.Moment == chat.AfterTool && event.Subagent == "" {
		event.LeftWorktree = p.Tool == "ExitWorktree"
		if p.Tool == "EnterWorktree" {
			event.EnteredWorktree = event.Dir
		}
	}
	keepTo(event, os.Getenv("CLAUDE_PROJECT_DIR"))
	if command := event.Finished(); command != nil && p.Name == "PostToolUseFailure" {
		p.readFailure(command)
	} else if command != nil {
		p.readSuccess(command)
	}
}

// readFailure finds the status in the first line. There is none if the shell never started.
func (p *claudePayload) readFailure(command *chat.Command) {
	command.Output, command.Unfinished = p.Error, p.Interrupted
	first, rest, _ := strings.Cut(p.Error, "\n")
	number, found := strings.CutPrefix(strings.TrimSpace(first), "Exit code ")
	if exit, err := strconv.Atoi(number); found && err == nil && exit != 0 && !p.Interrupted {
		command.Exit, command.Output = &exit, withoutGap(rest, " characters truncated] ...")
	}
}

// readSuccess takes care, because Claude also calls a success what is still running, and
// exit 1 of grep, diff or test.
func (p *claudePayload) readSuccess(command *chat.Command) {
	var response struct {
		Stdout, Stderr           *string
		Interrupted              bool
		BackgroundTaskID         string
		TimedOutAfterMs          float64
		ReturnCodeInterpretation string
		PersistedOutputPath      string
	}
	if json.Unmarshal(p.Response, &response) != nil || (response.Stdout == nil && response.Stderr == nil) {
		return
	}
	command.Unfinished = response.Interrupted || response.BackgroundTaskID != "" || response.TimedOutAfterMs > 0
	if command.Unfinished || response.ReturnCodeInterpretation != "" {
		return
	}
	command.Exit = new(0)
	for _, stream := range []*string{response.Stdout, response.Stderr} {
		if stream != nil {
			command.Output += *stream + "\n"
		}
	}
	if response.PersistedOutputPath != "" {
		readClaudeSaved(response.PersistedOutputPath, command)
	}
}

// readClaudeSaved is for a long output, of which Claude passes on only the start and saves the whole.
// If that is gone, the end is unknown, and with it the fate of a command whose status another one hides.
func readClaudeSaved(path string, command *chat.Command) {
	if filepath.Base(filepath.Dir(path)) == "tool-results" { // an output can imitate the words that name the file
		if file, _, err := safefile.Open(path); err == nil {
			defer file.Close()
			command.Output = endsOf(file)
			return
		}
	}
	if len(shellwords.Calls(command.Text)) != 1 {
		command.Exit = nil
	}
}

// decision is how every agent is told to refuse a step or to go on working.
type decision struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
}

func contextOf(reaction chat.Reaction) string { return strings.Join(reaction.Context, "\n\n") }

// plainReply is an objection or the context, and nothing else.
func plainReply(_ chat.Event, reaction chat.Reaction) any {
	if reaction.Objection != "" {
		return decision{"block", reaction.Objection}
	}
	return map[string]string{"context": contextOf(reaction)}
}

// claudeReply leaves out every key that it does not need: Codex fails on one that it does not expect.
func claudeReply(event chat.Event, reaction chat.Reaction) any {
	if event.Moment == chat.Stop {
		return decision{"block", reaction.Objection}
	}
	var reply struct {
		Output struct {
			Event    string `json:"hookEventName"`
			Decision string `json:"permissionDecision,omitempty"`
			Reason   string `json:"permissionDecisionReason,omitempty"`
			Context  string `json:"additionalContext,omitempty"`
		} `json:"hookSpecificOutput,omitzero"`
		Notice string `json:"systemMessage,omitempty"`
	}
	if reaction.Notice != "" {
		reply.Notice = "fieldnotes: " + reaction.Notice
		if len(reaction.Context) == 0 {
			return reply
		}
	}
	reply.Output.Event = event.Name
	if reaction.Objection != "" {
		reply.Output.Decision, reply.Output.Reason = "deny", reaction.Objection
	} else {
		reply.Output.Context = contextOf(reaction)
	}
	return reply
}
