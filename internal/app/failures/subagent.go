package failures

import "strings"

const subagentMark = " > "

// SubagentChat is the Chat for a subagent that has a transcript of its own. That is read before or
// after its parent's, not in step with it, so the steps of the two are kept apart.
func SubagentChat(parent, subagent string) string { return parent + subagentMark + subagent }

// wholeChat digests the chat as the hooks know it, to which its subagents belong.
func (e Event) wholeChat() string {
	parent, _, _ := strings.Cut(e.Chat, subagentMark)
	return digest(parent)
}
