import { randomUUID } from "node:crypto";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { WebStandardStreamableHTTPServerTransport as HttpTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { type Endpoint, listenForFetch } from "./http.ts";
import { type Flags, listTools, QUESTION, runTool, textResult } from "./tools.ts";

function create(flags: Flags): Server {
  const capabilities = { tools: { listChanged: true } };
  const server = new Server({ name: "old", version: "1.0.0" }, { capabilities });
  server.setRequestHandler(ListToolsRequestSchema, () => listTools(flags));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
    if (params.name === "greet") {
      const answer = await server.elicitInput(QUESTION, { relatedRequestId: extra.requestId });
      return textResult(`Hello, ${answer.content?.name}`);
    }
    const progressToken = params["_meta"]?.progressToken;
    return runTool(params.name, flags, {
      signal: extra.signal,
      report: (step) =>
        extra.sendNotification({
          method: "notifications/progress",
          params: { progressToken: progressToken!, ...step },
        }),
      announceTools: () => server.sendToolListChanged(),
    });
  });
  return server;
}

export function overStdio(flags: Flags): Promise<void> {
  return create(flags).connect(new StdioServerTransport());
}

export function overHttp(flags: Flags): Promise<Endpoint> {
  const sessions = new Map<string | null, HttpTransport>();
  return listenForFetch(async (request) => {
    const known = sessions.get(request.headers.get("mcp-session-id"));
    if (known) return known.handleRequest(request);
    const transport = new HttpTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    await create(flags).connect(transport);
    return transport.handleRequest(request);
  });
}
