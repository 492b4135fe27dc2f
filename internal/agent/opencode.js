// Installed by fieldnotes setup, which replaces and removes this file. Delete this line to make it yours.
// It adds the fieldnotes tools to opencode, and passes opencode's events to `fieldnotes hook opencode`.
import { execFile } from "node:child_process"

const wiring = WIRING

const mcpServer = { type: "local", command: [wiring.command, ...wiring.args] }

// connect returns the calls of our hook. parentOf looks up the session that started a subagent's.
function connect(directory, parentOf) {
  const parents = new Map()
  const begun = new Set()

  async function chatOf(session) {
    if (!parents.has(session)) parents.set(session, await parentOf(session))
    return parents.get(session) ? chatOf(parents.get(session)) : session
  }

  // Whatever goes wrong, opencode carries on as if there were no hook.
  async function hook(name, session, details) {
    try {
      const chat = await chatOf(session)
      const event = { hook_event_name: name, session_id: chat, cwd: directory, ...details }
      if (chat !== session) event.agent_id = session
      const args = ["hook", "opencode", ...wiring.args.slice(1)]
      return JSON.parse(await new Promise((resolve) => {
        const child = execFile(wiring.command, args, { cwd: directory, timeout: 10000 }, (_, reply) => resolve(reply))
        child.stdin.on("error", () => {}).end(JSON.stringify(event))
      }))
    } catch {
      return {}
    }
  }

  async function toolHook(name, { tool, sessionID, id, input }, response) {
    if (!new RegExp(wiring.matcher).test(tool)) return {}
    return hook(name, sessionID, { tool_name: tool, tool_use_id: id, tool_input: input, tool_response: response })
  }

  return {
    async prompt(session) {
      const name = begun.has(session) ? "chat.message" : "chat.start"
      begun.add(session)
      return (await hook(name, session)).context
    },
    async beforeTool(call) {
      const { reason } = await toolHook("tool.execute.before", call)
      if (reason) throw new Error(reason)
    },
    async afterTool(call, output, exit) {
      return (await toolHook("tool.execute.after", call, { output, exit })).context
    },
    async stop(session) {
      return begun.has(session) && !parents.get(session) ? (await hook("session.idle", session)).reason : undefined
    },
  }
}

// server is the plugin for opencode 1.
async function server({ client, directory }) {
  const fieldnotes = connect(directory, async (id) => (await client.session.get({ path: { id } })).data?.parentID)
  const interrupted = new Set()
  const prompts = new Map()

  return {
    async config(config) {
      config.mcp ??= {}
      config.mcp.fieldnotes ??= mcpServer
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      interrupted.delete(sessionID)
      prompts.set(sessionID, { agent: message.agent, model: message.model })
      const text = await fieldnotes.prompt(sessionID)
      if (text) {
        const id = message.id.replace(/^msg/, "prt")
        parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
      }
    },

    "tool.execute.before": (call, { args }) => fieldnotes.beforeTool({ ...call, id: call.callID, input: args }),

    async "tool.execute.after"(call, result) {
      const named = { ...call, id: call.callID, input: call.args }
      const text = await fieldnotes.afterTool(named, result?.output, result?.metadata?.exit)
      if (text && result) result.output += "\n\n" + text
    },

    // No plugin can hold a stop here, so the chat is prompted again, unless the user or an error ended it.
    async event({ event }) {
      const id = event.properties?.sessionID
      if (event.type === "session.error") interrupted.add(id)
      if (event.type !== "session.idle" || interrupted.has(id)) return
      const text = await fieldnotes.stop(id)
      if (text && !interrupted.has(id)) {
        const body = { ...prompts.get(id), parts: [{ type: "text", text }] }
        await client.session.promptAsync({ path: { id }, body }).catch(() => {})
      }
    },
  }
}

// setup is the plugin for opencode 2.
async function setup({ location, mcp, session, tool }) {
  const fieldnotes = connect(location.directory, async (sessionID) => (await session.get({ sessionID })).parentID)
  const say = (message) => message.text && session.synthetic(message).catch(() => {})

  // In code mode, the model could reach the tools only by writing a script.
  await mcp.transform((servers) => {
    if (!servers.get("fieldnotes")) servers.set("fieldnotes", { ...mcpServer, codemode: false })
  })
  await tool.hook("execute.before", fieldnotes.beforeTool)
  await tool.hook("execute.after", async (call) => {
    if (call.status !== "completed") return
    const { content, output, metadata } = call.result
    const text = await fieldnotes.afterTool(call, output?.output, metadata?.exit)
    if (text) {
      const parts = typeof content === "string" ? [{ type: "text", text: content }] : content ?? []
      call.result = { ...call.result, content: [...parts, { type: "text", text }] }
    }
  })
  await session.hook("prompt", async ({ sessionID }) => {
    await say({ sessionID, text: await fieldnotes.prompt(sessionID), resume: false })
  })
  await session.hook("experimental.idle", async ({ sessionID }) => {
    await say({ sessionID, text: await fieldnotes.stop(sessionID) })
  })
}

export default { id: "fieldnotes", server, setup }
