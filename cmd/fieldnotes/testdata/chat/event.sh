# event.sh EVENT [MEMBERS] sends one event of the chat $CHAT to the hook of $AGENT.
# The hook is given time, so that a busy machine does not make it give up.
printf '{"session_id":"%s","cwd":"%s","transcript_path":null,"hook_event_name":"%s"%s}' "$CHAT" "$PWD" "$1" "${2:+,$2}" |
	FIELDNOTES_HOOK_SECONDS=60 fieldnotes hook "$AGENT"
