// Lists and calls every tool of `fieldnotes mcp` with the TypeScript SDK. See agents.mk.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";

const command = process.argv[2];
const home = mkdtempSync(join(tmpdir(), "fieldnotes-mcp-"));
const cwd = join(home, "project");
const env = { HOME: home, PATH: process.env.PATH, FIELDNOTES_STORE_DIR: join(home, "store") };
const operator = (...args) => JSON.parse(execFileSync(command, ["--json", ...args], { cwd, env }));

const client = new Client({ name: "fieldnotes-test", version: "1" });
const protocolErrors = [];
client.onerror = (error) => protocolErrors.push(error);

try {
  mkdirSync(cwd);
  operator("init");
  await client.connect(new StdioClientTransport({ command, args: ["mcp"], cwd, env }));
  assert.match(client.getInstructions(), /before debugging/);

  const { tools } = await client.listTools();
  const uncalled = new Set(tools.map((tool) => tool.name));
  const call = async (name, input = {}) => {
    const { inputSchema } = tools.find((tool) => tool.name === name);
    const { valid, errorMessage } = new AjvJsonSchemaValidator().getValidator(inputSchema)(input);
    assert.ok(valid, `${name} does not accept this by its own schema: ${errorMessage}`);
    const { isError, content } = await client.callTool({ name, arguments: input });
    assert.ok(!isError, `${name}: ${content[0].text}`);
    uncalled.delete(name);
    return JSON.parse(content[0].text);
  };

  const { id } = await call("fieldnote_new", {
    title: "Stale spool lock", summary: "relayd will not start", tags: "mail, tls", body: "relayd: spool lock held by pid 311",
  });
  const found = await call("fieldnote_search", { query: "Mar 03 04:10:22 box2 relayd[9042]: spool lock held by pid 8777" });
  assert.deepEqual([found.confident, found.notes[0].id, found.notes[0].tags], [true, id, ["mail", "tls"]]);
  assert.equal((await call("fieldnote_update", { id, status: "workaround", append: "Delete the lock." })).status, "workaround");
  assert.match((await call("fieldnote_get", { id })).body, /Delete the lock/);
  assert.deepEqual((await call("fieldnote_check")).patches, []);
  assert.deepEqual(await call("fieldnote_doctor"), operator("doctor"));

  const boxes = [{ id: "api", label: "The API", files: ["api/**"], check: "make api" }];
  assert.deepEqual((await call("canvas_draw", { title: "Mend the relay", boxes })).ready, ["api"]);
  assert.equal((await call("canvas_update", { ops: [{ op: "rename", id: "api", label: "Routes" }] })).revision, 2);
  assert.equal((await call("canvas_get")).boxes[0].label, "Routes");
  assert.match((await call("canvas_next")).ready[0].goal, /make api/);

  const review = operator("review", "add", id, "Which lock?").id;
  assert.match(JSON.stringify(await call("review_list", { target: id })), /Which lock\?/);
  await call("review_reply", { id: review, text: "The spool's.", status: "resolved" });
  assert.equal(operator("review", id).notes[0].status, "resolved");
  assert.equal((await call("journal_append", { type: "decision", text: "Keep the lock file" })).seq, 1);
  assert.deepEqual([...uncalled], [], "these tools were not called");

  const refused = await client.callTool({ name: "fieldnote_search", arguments: { limit: 51 } });
  assert.ok(refused.isError);
  assert.match(refused.content[0].text, /1 to 50/);
  await assert.rejects(client.callTool({ name: "fieldnote_nope" }), { code: -32602 });
  await client.ping();
  assert.deepEqual(protocolErrors, []);
  console.log(`ok: listed and called ${tools.length} tools`);
} finally {
  await client.close();
  rmSync(home, { recursive: true });
}
