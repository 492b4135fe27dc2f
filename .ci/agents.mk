# The MCP server against a client that shares no code with it. Needs Node 18 or later, and npm.
MCP_SDK_VERSION := 1.32.3
MCP_CLIENT := .tools/mcp-client-$(MCP_SDK_VERSION)

.PHONY: mcp-client-test agent-test

# The script is copied because Node looks for packages beside the file that imports them.
mcp-client-test: build $(MCP_CLIENT)/installed
	cp .ci/mcp-client.mjs $(MCP_CLIENT)/
	node $(MCP_CLIENT)/mcp-client.mjs $(CURDIR)/bin/fieldnotes

$(MCP_CLIENT)/installed:
	mkdir -p $(MCP_CLIENT)
	npm install --prefix $(MCP_CLIENT) --no-package-lock --no-audit --no-fund --ignore-scripts @modelcontextprotocol/sdk@$(MCP_SDK_VERSION)
	touch $@

# AGENTS=claude picks among the clients.
agent-test: build
	GO="$(GO)" AGENTS="$(AGENTS)" .ci/agent-test
