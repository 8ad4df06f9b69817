// Usage: client.mjs http|stdio auto|legacy ENGRAM. Prints the protocol revision if the whole story holds.
import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [way, mode, engram] = process.argv.slice(2);
const { ENGRAM_URL, OWNER_TOKEN, COLLEAGUE_TOKEN } = process.env;

async function connect(token) {
  const client = new Client({ name: "interop", version: "1" }, { versionNegotiation: { mode } });
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await client.connect(
    way === "http"
      ? new StreamableHTTPClientTransport(new URL(`${ENGRAM_URL}/mcp`), { requestInit })
      : new StdioClientTransport({ command: engram, args: ["mcp"], env: { ...process.env, ENGRAM_TOKEN: token } }),
  );
  await client.listTools(); // From here on, the client checks each result against its output schema.
  return client;
}

async function call(client, name, args = {}) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, JSON.stringify(result.content));
  return result.structuredContent;
}

const recall = async (client, query) => (await call(client, "recall", { query })).results.map((hit) => hit.text);

const [owner, colleague] = [await connect(OWNER_TOKEN), await connect(COLLEAGUE_TOKEN)];
const [fact, tip] = ["Invoices are numbered without gaps.", "Refunds take five days."];

const [memory] = (await call(owner, "remember", { note: fact })).memories;
assert.deepEqual([await recall(owner, "invoices"), await recall(colleague, "invoices")], [[fact], []]);

const recap = await call(colleague, "suggest", { to: (await call(owner, "whoami")).name, items: [{ note: tip }] });
assert.deepEqual(await recall(owner, "refunds"), []);
await call(owner, "accept", { id: recap.id });
assert.deepEqual(await recall(owner, "refunds"), [tip]);

const to = [(await call(colleague, "whoami")).name];
const [grant] = (await call(owner, "grant", { to, memory: memory.id })).grants;
assert.deepEqual(await recall(colleague, "invoices"), [fact]);
await call(owner, "revoke", { id: grant.id });
assert.deepEqual(await recall(colleague, "invoices"), []);

console.log(owner.getNegotiatedProtocolVersion());
await Promise.all([owner.close(), colleague.close()]);
