package agent

import (
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/chat"
)

// geminiDelegator is the tool that starts a subagent. Nothing else tells of one.
const geminiDelegator = "invoke_agent"

var gemini = Dialect{
	name: "gemini", shells: []string{geminiShell}, writers: geminiWriters,
	watched: []string{geminiDelegator},
	hooks: []hook{
		{name: "SessionStart", moment: chat.ChatStart},
		{name: "BeforeAgent", moment: chat.Prompt},
		{name: "BeforeTool", moment: chat.BeforeTool},
		{name: "AfterTool", moment: chat.AfterTool},
		{name: "AfterAgent", moment: chat.Stop},
	},
	payload: func() payload { return new(geminiPayload) },
	reply:   geminiReply, readsStderr: true, transcripts: &geminiTranscripts,
	settings: func(place setup.Place) setup.Layout {
		dir := geminiFolder(place)
		file := filepath.Join(dir, "settings.json")
		next := []string{"Restart Gemini CLI and trust the folder."}
		if !place.User {
			next = append(next,
				"Start it in this very folder: in a subfolder it loads none of this, unless you set it up with --user.")
		}
		return setup.Layout{
			Hooks: file, Server: file, Skills: dir, Milliseconds: true, FailureRefuses: true,
			OnWindows: setup.PowerShell, Next: next,
		}
	},
}

func geminiFolder(place setup.Place) string {
	return filepath.Join(place.Folder(".", "GEMINI_CLI_HOME"), ".gemini")
}

type geminiPayload struct{ commonKeys }

func (p *geminiPayload) complete(event *chat.Event) {
	event.NoContext = event.Moment == chat.BeforeTool
	event.HidesSubagents = true
	if p.Tool == geminiDelegator {
		event.Delegation = string(p.Input)
	}
	var response struct {
		LLMContent string
		// ReturnDisplay is the output as the user saw it, or a list of coloured cells.
		ReturnDisplay json.RawMessage
		Error         *struct{ Message string }
	}
	readable := json.Unmarshal(p.Response, &response) == nil
	if response.Error != nil {
		notMade(event)
	}
	if command := event.Finished(); command != nil && readable {
		var shown string
		_ = json.Unmarshal(response.ReturnDisplay, &shown) // cells say nothing of a summary
		geminiOutcome(response.LLMContent, shown, command)
		if response.Error != nil { // the tool failed, so the command may never have run
			command.Exit, command.Output = nil, command.Output+"\n"+response.Error.Message
		}
	}
}

// geminiOutcome reads the trailer from the end, because the output can imitate it.
func geminiOutcome(content, shown string, command *chat.Command) {
	text, isAbridged := geminiResult(content)
	for _, start := range []string{"Command is running in background", "Command moved to background", "Command was cancelled", "Command was automatically cancelled"} {
		command.Unfinished = command.Unfinished || strings.HasPrefix(text, start)
	}
	text, whole := strings.CutPrefix(text, "Output:")
	cutLast := func(label string) (value string, found bool) {
		at := strings.LastIndexByte(text, '\n')
		value, found = strings.CutPrefix(text[at+1:], label)
		if found && at >= 0 {
			text = text[:at]
		}
		return strings.TrimSpace(value), found && at >= 0
	}
	// Without this line the command may never have started, or the text may be a model's summary.
	if _, started := cutLast("Process Group PGID: "); !started {
		isOwnText := isAbridged || strings.Contains(content, strings.TrimSpace(shown))
		whole = whole && isOwnText && !strings.Contains(text, "\nError: ") && !strings.Contains(text, "\nExit Code: ")
	}
	cutLast("Background PIDs: ")
	_, signalled := cutLast("Signal: ")
	number, hasExit := cutLast("Exit Code: ")
	command.Output = strings.TrimSpace(text)
	_, hasError := cutLast("Error: ")
	if command.Output == "(empty)" {
		command.Output = ""
	}
	exit, err := strconv.Atoi(number)
	switch {
	case command.Unfinished:
	case hasExit && err == nil && exit != 0:
		command.Exit = &exit
	case whole && !signalled && !hasError && (!hasExit || err == nil):
		command.Exit = new(0) // Gemini names only a status that is not 0
	}
}

// geminiResult returns the shell tool's own text, without what Gemini has put around it.
func geminiResult(content string) (text string, isAbridged bool) {
	text = strings.TrimSpace(content)
	isAbridged = strings.HasPrefix(text, "Output too large. ")
	if isAbridged {
		_, text, _ = strings.Cut(withoutGap(text, " characters omitted] ..."), "\n")
	}
	text, isWrapped := strings.CutPrefix(text, "<untrusted_context>")
	if end := strings.LastIndex(text, "</untrusted_context>"); isWrapped && end >= 0 {
		text = text[:end]
	}
	text = strings.TrimSpace(text)
	if last := strings.LastIndexByte(text, '\n'); strings.HasPrefix(text[last+1:], "[System] ") {
		text = strings.TrimSpace(text[:last+1])
	}
	return text, isAbridged
}

func geminiReply(event chat.Event, reaction chat.Reaction) any {
	if event.Moment == chat.BeforeTool {
		return decision{"deny", reaction.Objection}
	}
	return claudeReply(event, reaction)
}
