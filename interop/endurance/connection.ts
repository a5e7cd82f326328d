import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { crc32 } from "node:zlib";
import { lineReader } from "../support/lines.ts";
import { Journal } from "./journal.ts";
import type { Order } from "./server.ts";
import type { Era, Site } from "./site.ts";

type Id = string | number;

/** How a request ended, as far as the driver cares: the checker judges it from the journal. */
export type Outcome = "result" | "error" | "silence";

/** Stands between a client and its relay, to plant faults. It passes lines on, or does not. */
export interface Tap {
  sent(connection: Connection, line: string): void;
  received(connection: Connection, line: string): void;
}

const STATELESS = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

/** One life of a `patchbay connect`. It journals what it sends and receives, and judges nothing. */
export class Connection {
  readonly closed: Promise<void>;
  readonly #site: Site;
  readonly #name: string;
  readonly #era: Era;
  readonly #tap?: Tap;
  readonly #journal: Journal;
  readonly #relay: ChildProcessWithoutNullStreams;
  readonly #waiting = new Map<Id, (outcome: Outcome) => void>();
  #requests = 0;
  #open = true;

  constructor(site: Site, name: string, era: Era, tap?: Tap) {
    this.#site = site;
    this.#name = name;
    this.#era = era;
    this.#tap = tap;
    this.#journal = new Journal(site.journals, `client-${name}`);
    const { command, args, env } = site.sandbox.relay();
    this.#relay = spawn(command, args, { env, cwd: site.sandbox.project });
    this.#relay.stdin.on("error", () => {});
    this.#relay.stderr.on("data", (text) => this.#journal.note("stderr", { text: String(text) }));
    this.#relay.stdout.on(
      "data",
      lineReader((line) => (tap ? tap.received(this, line) : this.receive(line))),
    );
    this.closed = new Promise((resolve) => {
      this.#relay.on("close", (code, signal) => {
        this.#open = false;
        this.#journal.note("closed", { code, signal });
        this.#journal.flush();
        for (const settle of this.#waiting.values()) settle("silence");
        resolve();
      });
    });
  }

  get open(): boolean {
    return this.#open;
  }

  get pid(): number {
    return this.#relay.pid!;
  }

  async greet(): Promise<Outcome> {
    if (this.#era === "stateless") return this.request("server/discover");
    const outcome = await this.request("initialize", {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: { name: this.#name, version: "1" },
    });
    this.#send({ method: "notifications/initialized" });
    return outcome;
  }

  request(method: string, params: object = {}): Promise<Outcome> {
    return this.#ask(this.#nextId(), method, params, {}, {});
  }

  call(
    server: string,
    order: Omit<Order, "tag">,
    { progress = false, cancelAfterMs = -1 } = {},
  ): Promise<Outcome> {
    const id = this.#nextId();
    const tag = `${this.#name}#${this.#requests}`;
    const params = { name: `${server}__work`, arguments: { ...order, tag } };
    if (cancelAfterMs >= 0) setTimeout(() => this.#cancel(id), cancelAfterMs);
    return this.#ask(id, "tools/call", params, progress ? { progressToken: id } : {}, {
      tag,
      server,
    });
  }

  stopReading(): void {
    this.#journal.note("stalled");
    this.#relay.stdout.pause();
  }

  readOn(): void {
    this.#relay.stdout.resume();
  }

  kill(): Promise<void> {
    this.#cut("cut");
    this.#relay.kill("SIGKILL");
    return this.closed;
  }

  /** Ends the relay's input: with calls open if `cut`, and after all their answers if `finished`. */
  leave(how: "cut" | "finished"): Promise<void> {
    this.#cut(how);
    this.#relay.stdin.end();
    return this.closed;
  }

  write(line: string): void {
    this.#relay.stdin.write(`${line}\n`);
  }

  receive(line: string): void {
    let message;
    try {
      message = JSON.parse(line);
    } catch {
      return this.#journal.note("garbled", { text: line.slice(0, 200) });
    }
    const { id, method, params, result, error } = message;
    if (method === "notifications/progress") {
      this.#journal.note("progress", { token: params.progressToken, tag: params.message });
    } else if (error) {
      const { code, message: text, data } = error;
      this.#journal.note("error", { id, code, text, cause: data?.code, tag: data?.tag });
    } else if (result) {
      const [tag, output] = result.content ?? [];
      this.#journal.note("result", { id, tag: tag?.text, sum: output && crc32(output.text) });
    }
    if (method === undefined) this.#waiting.get(id)?.(result ? "result" : "error");
  }

  #cut(how: string): void {
    if (this.#open) this.#journal.note(how);
    this.#open = false;
  }

  /** Every connection counts 0, "0", 1, "1" and so on, so that all their ids collide. */
  #nextId(): Id {
    const count = this.#requests++;
    return count % 2 === 0 ? count >> 1 : String(count >> 1);
  }

  #ask(id: Id, method: string, params: object, meta: object, facts: object): Promise<Outcome> {
    if (!this.#open) return Promise.resolve("silence");
    this.#journal.note("sent", { id, ...facts });
    return new Promise((resolve) => {
      const settle = (outcome: Outcome): void => {
        clearTimeout(patience);
        this.#waiting.delete(id);
        resolve(outcome);
      };
      const patience = setTimeout(settle, this.#site.plan.patienceMs, "silence");
      this.#waiting.set(id, settle);
      const _meta = this.#era === "stateless" ? { ...STATELESS, ...meta } : meta;
      this.#send({ id, method, params: { ...params, _meta } });
    });
  }

  #cancel(id: Id): void {
    if (!this.#open || !this.#waiting.has(id)) return;
    this.#journal.note("cancelled", { id });
    this.#send({ method: "notifications/cancelled", params: { requestId: id } });
    this.#waiting.get(id)!("silence");
  }

  #send(message: object): void {
    const line = JSON.stringify({ jsonrpc: "2.0", ...message });
    if (this.#tap) this.#tap.sent(this, line);
    else this.write(line);
  }
}
