import {
  acceptedContent,
  createMcpHandler,
  inputRequired,
  Server,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { type Endpoint, listenForFetch } from "./http.ts";
import { type Flags, listTools, QUESTION, runTool, textResult } from "./tools.ts";

const STATE = "asked for a name";

function create(flags: Flags, announceTools: (server: Server) => unknown): Server {
  const capabilities = { tools: { listChanged: true } };
  const server = new Server({ name: "new", version: "1.0.0" }, { capabilities });
  server.setRequestHandler("tools/list", () => listTools(flags));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => {
    if (params.name === "greet") {
      const answer = acceptedContent(mcpReq.inputResponses, "who");
      if (!answer) {
        const inputRequests = { who: inputRequired.elicit(QUESTION) };
        return inputRequired({ inputRequests, requestState: STATE });
      }
      if (mcpReq.requestState() !== STATE) throw new Error("The request's state did not come back");
      return textResult(`Hello, ${answer.name}`);
    }
    const progressToken = mcpReq["_meta"]?.progressToken;
    return runTool(params.name, flags, {
      signal: mcpReq.signal,
      report: (step) =>
        mcpReq.notify({ method: "notifications/progress", params: { progressToken, ...step } }),
      announceTools: () => announceTools(server),
    });
  });
  return server;
}

export function overStdio(flags: Flags): void {
  serveStdio(() => create(flags, (server) => server.sendToolListChanged()), { legacy: "reject" });
}

export function overHttp(flags: Flags): Promise<Endpoint> {
  // Each request gets a server of its own, so only the handler knows who listens.
  const announceTools = (): void => handler.notify.toolsChanged();
  const handler = createMcpHandler(() => create(flags, announceTools), { legacy: "reject" });
  return listenForFetch(handler.fetch);
}
