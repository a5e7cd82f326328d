// One process of a server. It journals each call before it acts on it, so that no kill hides a run.
// Arguments: the journals' folder, its name, its era, and "stubborn" for one that resists stopping.
import { spawn } from "node:child_process";
import { openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { lineReader } from "../support/lines.ts";

/** What a client asks of the `work` tool. */
export interface Order {
  /** Names this call among all the calls of a run. */
  tag: string;
  /** Sent back, `repeat` times over. */
  text: string;
  repeat?: number;
  delayMs?: number;
  refuse?: boolean;
}

interface Request {
  id?: string | number;
  method: string;
  params: {
    protocolVersion?: string;
    requestId?: string | number;
    arguments: Order;
    _meta?: { progressToken?: string | number };
  };
}

const [folder, name, era, temper] = process.argv.slice(2);
const journal = openSync(join(folder, `server-${name}-${process.pid}.jsonl`), "a");
const delayed = new Map<unknown, NodeJS.Timeout>();
const capabilities = { tools: {} };
const tools = [{ name: "work", inputSchema: { type: "object" } }];

function note(event: object): void {
  writeSync(journal, `${JSON.stringify(event)}\n`);
}

function send(message: object): void {
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
}

function reply(id: Request["id"], result: object): void {
  send({ id, result: era === "stateless" ? { resultType: "complete", ...result } : result });
}

function work({ id, params }: Request): void {
  const { tag, text, repeat = 1, delayMs, refuse } = params.arguments;
  const output = text.repeat(repeat);
  note({ event: "ran", server: name, tag, sum: crc32(output) });
  const { progressToken } = params["_meta"] ?? {};
  function report(progress: number): void {
    if (progressToken === undefined) return;
    send({ method: "notifications/progress", params: { progressToken, progress, message: tag } });
  }
  function finish(): void {
    delayed.delete(id);
    report(2);
    if (!refuse)
      return reply(id, { content: [tag, output].map((part) => ({ type: "text", text: part })) });
    console.error(`Refused ${tag}`);
    send({ id, error: { code: 1, message: "Refused as asked", data: { tag } } });
  }
  report(1);
  if (delayMs === undefined) finish();
  else delayed.set(id, setTimeout(finish, delayMs));
}

function serve(request: Request): void {
  const { id, method, params } = request;
  const cache = era === "stateless" ? { ttlMs: 0, cacheScope: "private" } : {};
  if (method === "tools/call") {
    work(request);
  } else if (method === "tools/list") {
    reply(id, { tools, ...cache });
  } else if (method === "server/discover" && era === "stateless") {
    reply(id, { supportedVersions: ["2026-07-28"], capabilities, ...cache });
  } else if (method === "initialize" && era === "handshake") {
    const serverInfo = { name, version: "1" };
    reply(id, { protocolVersion: params.protocolVersion, capabilities, serverInfo });
  } else if (method === "notifications/cancelled" && temper !== "stubborn") {
    clearTimeout(delayed.get(params.requestId));
    delayed.delete(params.requestId);
  } else if (id !== undefined) {
    send({ id, error: { code: -32601, message: "Method not found" } });
  }
}

note({ event: "started", server: name, edition: Number(process.env.EDITION) });
process.stdin.on(
  "data",
  lineReader((line) => serve(JSON.parse(line))),
);
// The hub may be gone.
process.stdout.on("error", () => {});
process.stderr.on("error", () => {});
// The child keeps this process alive after its input has ended, so only a hub can end the two.
if (temper === "stubborn") spawn("sleep", ["86400"], { stdio: "ignore" });
