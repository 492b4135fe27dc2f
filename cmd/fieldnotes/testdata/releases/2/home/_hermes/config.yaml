mcp_servers:
  fieldnotes: {command: "fieldnotes", args: ["mcp"]}
hooks:
  pre_verify:
    - {command: "fieldnotes hook hermes", timeout: 10}
  post_tool_call:
    - {command: "fieldnotes hook hermes", matcher: "^(terminal|write_file|patch)$", timeout: 10}
  pre_tool_call:
    - {command: "fieldnotes hook hermes", matcher: "^(terminal|write_file|patch)$", timeout: 10}
  pre_llm_call:
    - {command: "fieldnotes hook hermes", timeout: 10}
