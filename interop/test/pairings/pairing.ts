import { join } from "node:path";
import { Sandbox } from "../../support/sandbox.ts";
import { Tape } from "../../support/tape.ts";
import { type Address, newClient, oldClient, type Peer } from "./clients.ts";
import { type Era, OLD } from "./eras.ts";
import { type Endpoint, recordingProxy } from "./http.ts";
import * as newServer from "./new-server.ts";
import * as oldServer from "./old-server.ts";
import { Flags } from "./tools.ts";

const SERVER = "peer";

export interface Plan {
  client: Era;
  server: Era;
  transport: "stdio" | "HTTP";
  view: "merged" | "single";
  /** How long a stdio server leaves its input unread, as one behind a package runner does. */
  startDelayMs?: number;
}

/** A client, a hub and a server, with both sides of the hub on tape. */
export class Pairing {
  readonly #sandbox = new Sandbox();
  readonly flags = new Flags(this.#sandbox.folder("flags"));
  /** Between the client and the hub. */
  readonly front = new Tape(join(this.#sandbox.folder("tapes"), "front"));
  /** Between the hub and the server. */
  readonly back = new Tape(join(this.#sandbox.folder("tapes"), "back"));
  readonly #plan: Plan;
  readonly #endpoints: Endpoint[] = [];
  #client?: Peer;

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  /** A tool's name as the client sees it. */
  tool(name: string): string {
    return this.#plan.view === "merged" ? `${SERVER}__${name}` : name;
  }

  async connect(): Promise<Peer> {
    const address = await (this.#plan.transport === "stdio" ? this.#stdio() : this.#http());
    this.#client = await (this.#plan.client === OLD ? oldClient : newClient)(address);
    return this.#client;
  }

  /** Ends the client and the hub, after which the tapes hold the farewells too. */
  async hangUp(): Promise<void> {
    await this.#client?.close();
    await this.#sandbox.stopHub();
  }

  async close(): Promise<void> {
    await this.#client?.close();
    for (const endpoint of this.#endpoints) endpoint.close();
    await this.#sandbox.close();
  }

  async #stdio(): Promise<Address> {
    const { server, startDelayMs = 0 } = this.#plan;
    const program = join(import.meta.dirname, "stdio-server.ts");
    const args = [program, server, this.flags.folder, String(startDelayMs)];
    await this.#sandbox.add({ [SERVER]: this.back.around({ command: process.execPath, args }) });
    const options = this.#plan.view === "merged" ? [] : ["--server", SERVER];
    return { ...this.front.around(this.#sandbox.relay(...options)), cwd: this.#sandbox.project };
  }

  async #http(): Promise<Address> {
    const server = await (this.#plan.server === OLD ? oldServer : newServer).overHttp(this.flags);
    const back = await recordingProxy(this.back, server.url);
    this.#endpoints.push(server, back);
    await this.#sandbox.addRemote(SERVER, back.url.href);
    const path = this.#plan.view === "merged" ? "/mcp" : `/servers/${SERVER}/mcp`;
    const front = await recordingProxy(this.front, new URL(path, await this.#sandbox.serve()));
    this.#endpoints.push(front);
    return front.url;
  }
}
