// A server that does next to nothing, so that a call's time is the route's.
// Its argument is the number of tools to list.
import { lineReader } from "../support/lines.ts";

interface Params {
  protocolVersion?: string;
  name?: string;
  arguments?: { text: string; repeat?: number };
}

const inputSchema = {
  type: "object",
  properties: { text: { type: "string" }, repeat: { type: "integer" } },
  required: ["text"],
};

const tools = Array.from({ length: Number(process.argv[2]) }, (_, index) => ({
  name: index === 0 ? "echo" : `echo${index}`,
  description: "Returns the text that it is given, as many times over as it is asked to.",
  inputSchema,
}));

function answer(method: string, params: Params): object {
  switch (method) {
    case "initialize": {
      const { protocolVersion } = params;
      const serverInfo = { name: "echo", version: "1" };
      return { result: { protocolVersion, capabilities: { tools: {} }, serverInfo } };
    }
    case "ping":
      return { result: {} };
    case "tools/list":
      return { result: { tools } };
    case "tools/call": {
      const { text, repeat = 1 } = params.arguments!;
      return { result: { content: [{ type: "text", text: text.repeat(repeat) }] } };
    }
    default:
      return { error: { code: -32601, message: "Method not found" } };
  }
}

process.stdin.on(
  "data",
  lineReader((line) => {
    const { id, method, params } = JSON.parse(line);
    if (id === undefined || method === undefined) return;
    process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...answer(method, params) })}\n`);
  }),
);
