import {
  Client as NewClient,
  StreamableHTTPClientTransport as NewHttp,
} from "@modelcontextprotocol/client";
import { StdioClientTransport as NewStdio } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OldHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {
  ElicitRequestSchema,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { CLIENT_INFO, textOf } from "../../support/client.ts";
import type { Launch } from "../../support/servers.ts";
import { NEW } from "./eras.ts";

export type Address = URL | (Launch & { cwd: string });

interface CallOptions {
  signal?: AbortSignal;
  onprogress?(step: object): void;
}

/** An official SDK's client, of either era, whose user is called Ada. */
export interface Peer {
  /** The elicitations that it has answered. */
  questions: Record<string, unknown>[];
  toolNames(): Promise<string[]>;
  call(name: string, options?: CallOptions): Promise<string>;
  onToolsChanged(listener: () => void): Promise<unknown>;
  close(): Promise<void>;
}

const capabilities = { elicitation: { form: {} } };

function answering(questions: Peer["questions"]) {
  return ({ params }: { params: Record<string, unknown> }) => {
    questions.push(params);
    return { action: "accept" as const, content: { name: "Ada" } };
  };
}

export async function oldClient(address: Address): Promise<Peer> {
  const questions: Peer["questions"] = [];
  const client = new OldClient(CLIENT_INFO, { capabilities });
  client.setRequestHandler(ElicitRequestSchema, answering(questions));
  await client.connect(address instanceof URL ? new OldHttp(address) : new OldStdio(address));
  return {
    questions,
    toolNames: async () => (await client.listTools()).tools.map((tool) => tool.name),
    call: async (name, options) => textOf(await client.callTool({ name }, undefined, options)),
    onToolsChanged: async (listener) =>
      client.setNotificationHandler(ToolListChangedNotificationSchema, listener),
    close: () => client.close(),
  };
}

export async function newClient(address: Address): Promise<Peer> {
  const questions: Peer["questions"] = [];
  const versionNegotiation = { mode: { pin: NEW } };
  const client = new NewClient(CLIENT_INFO, { capabilities, versionNegotiation });
  client.setRequestHandler("elicitation/create", answering(questions));
  await client.connect(address instanceof URL ? new NewHttp(address) : new NewStdio(address));
  return {
    questions,
    toolNames: async () => (await client.listTools()).tools.map((tool) => tool.name),
    call: async (name, options) => textOf(await client.callTool({ name }, options)),
    onToolsChanged: (listener) => {
      client.setNotificationHandler("notifications/tools/list_changed", listener);
      return client.listen({ toolsListChanged: true });
    },
    close: () => client.close(),
  };
}
