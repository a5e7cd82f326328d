import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Root } from "@modelcontextprotocol/sdk/types.js";
import { plainClient, rootAt } from "../../support/client.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import type { Launch } from "../../support/servers.ts";
import { capableClient } from "./capable-client.ts";
import { eventually } from "./eventually.ts";

export const PROFILES = ["no capabilities", "all capabilities"] as const;
export type Profile = (typeof PROFILES)[number];

/** Payloads stay untyped: a schema would drop the very fields that a hub might get wrong. */
export type Payload = Record<string, any>;

export interface Message {
  id?: string | number;
  method?: string;
  params?: Payload;
  result?: Payload;
  error?: { code: number; message: string };
}

export type Answer = Pick<Message, "result" | "error">;

/**
 * The SDK's client with a tap on its transport. The SDK shakes hands and answers the server.
 * Tests send and read plain messages, so that its validation and defaults hide no difference.
 */
export class Probe {
  readonly client: Client;
  roots: Root[];
  readonly #transport: StdioClientTransport;
  readonly #received: Message[] = [];
  #mark = 0;
  #requests = 0;

  private constructor(sandbox: Sandbox, server: Launch, profile: Profile) {
    this.roots = [rootAt(sandbox.project)];
    this.client = profile === "all capabilities" ? capableClient(() => this.roots) : plainClient();
    this.#transport = sandbox.transport(server);
    // The SDK keeps a handler that is there before it connects, and calls it ahead of its own.
    this.#transport.onmessage = (message) => this.#received.push(structuredClone(message));
  }

  static async connect(sandbox: Sandbox, server: Launch, profile: Profile): Promise<Probe> {
    const probe = new Probe(sandbox, server, profile);
    await sandbox.connect(probe.client, probe.#transport);
    // server-everything adds tools once the handshake is over.
    await probe.client.ping();
    return probe;
  }

  /** The answer to `initialize`. */
  get handshake(): Payload | undefined {
    return this.#received.find((message) => message.result)?.result;
  }

  /** Sends a request, and returns its id without waiting for the answer. */
  async send(method: string, params?: Payload): Promise<string> {
    const id = `probe-${this.#requests++}`;
    await this.#transport.send({ jsonrpc: "2.0", id, method, params });
    return id;
  }

  answerTo(id: string): Answer | undefined {
    const found = this.#received.find((message) => message.id === id && !message.method);
    return found && (found.error ? { error: found.error } : { result: found.result });
  }

  async ask(method: string, params?: Payload): Promise<Answer> {
    const id = await this.send(method, params);
    return eventually(`the answer to ${method}`, () => this.answerTo(id));
  }

  /** Like `ask`, but fails on an error, so that two failures cannot pass for parity. */
  async result(method: string, params?: Payload): Promise<Payload> {
    const answer = await this.ask(method, params);
    if (!answer.result || answer.result.isError) {
      throw new Error(`${method} failed: ${JSON.stringify(answer)}`);
    }
    return answer.result;
  }

  call(name: string, args: Payload = {}): Promise<Payload> {
    return this.result("tools/call", { name, arguments: args });
  }

  /** Makes `heard` and `hear` disregard all that has arrived so far. */
  forget(): void {
    this.#mark = this.#received.length;
  }

  /** The parameters of the server's requests and notifications of one method. */
  heard(method: string): Payload[] {
    const messages = this.#received.slice(this.#mark).filter((each) => each.method === method);
    return messages.map((message) => message.params ?? {});
  }

  hear(method: string, matches: (params: Payload) => boolean = () => true): Promise<Payload> {
    return eventually(method, () => this.heard(method).find(matches));
  }
}
