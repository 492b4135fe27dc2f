# event.sh EVENT [MEMBERS] sends one event of the chat $CHAT to the hook of $AGENT.
printf '{"session_id":"%s","cwd":"%s","transcript_path":null,"hook_event_name":"%s"%s}' "$CHAT" "$PWD" "$1" "${2:+,$2}" |
	fieldnotes hook "$AGENT"
