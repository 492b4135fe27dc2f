// Installed by fieldnotes setup, which replaces and removes this file. Delete this line to make it yours.
// It adds the fieldnotes tools to opencode, and passes opencode's events to `fieldnotes hook opencode`.
import { execFile } from "node:child_process"

const wiring = {"command":"fieldnotes","args":["mcp"],"matcher":"^(bash|write|edit|apply_patch)$"}

export const Fieldnotes = async ({ client, directory }) => {
  const parents = new Map()
  const begun = new Set()
  const interrupted = new Set()
  const prompts = new Map()

  // A subagent has a session of its own, below its chat's.
  async function chatOf(session) {
    if (!parents.has(session)) {
      parents.set(session, (await client.session.get({ path: { id: session } })).data?.parentID)
    }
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

  async function toolHook(name, call, input, response) {
    if (!new RegExp(wiring.matcher).test(call.tool)) return {}
    const details = { tool_name: call.tool, tool_use_id: call.callID, tool_input: input, tool_response: response }
    return hook(name, call.sessionID, details)
  }

  return {
    async config(config) {
      config.mcp ??= {}
      config.mcp.fieldnotes ??= { type: "local", command: [wiring.command, ...wiring.args] }
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      const name = begun.has(sessionID) ? "chat.message" : "chat.start"
      begun.add(sessionID)
      interrupted.delete(sessionID)
      prompts.set(sessionID, { agent: message.agent, model: message.model })
      const { context } = await hook(name, sessionID)
      if (context) {
        const id = message.id.replace(/^msg/, "prt")
        parts.push({ id, sessionID, messageID: message.id, type: "text", text: context, synthetic: true })
      }
    },

    async "tool.execute.before"(call, { args }) {
      const { reason } = await toolHook("tool.execute.before", call, args)
      if (reason) throw new Error(reason)
    },

    async "tool.execute.after"(call, result) {
      const response = { output: result?.output, exit: result?.metadata?.exit }
      const { context } = await toolHook("tool.execute.after", call, call.args, response)
      if (context && result) result.output += "\n\n" + context
    },

    // No plugin can hold a stop, so the chat is prompted again, unless the user or an error ended it.
    async event({ event }) {
      const id = event.properties?.sessionID
      if (event.type === "session.error") interrupted.add(id)
      if (event.type !== "session.idle" || parents.get(id) || !prompts.has(id) || interrupted.has(id)) return
      const { reason } = await hook("session.idle", id)
      if (reason && !interrupted.has(id)) {
        const body = { ...prompts.get(id), parts: [{ type: "text", text: reason }] }
        await client.session.promptAsync({ path: { id }, body }).catch(() => {})
      }
    },
  }
}
