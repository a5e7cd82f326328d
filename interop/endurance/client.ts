import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../support/waiting.ts";
import { Connection, type Outcome, type Tap } from "./connection.ts";
import { Random } from "./random.ts";
import type { Site } from "./site.ts";

/** A user's program. It keeps one to four calls open, and starts a new relay when one has gone. */
export class Client {
  readonly #site: Site;
  readonly #index: number;
  readonly #tap?: Tap;
  readonly #random: Random;
  readonly #servers: string[];
  #connection?: Promise<Connection>;
  #lives = 0;
  calls = 0;

  constructor(site: Site, index: number, tap?: Tap) {
    this.#site = site;
    this.#index = index;
    this.#tap = tap;
    this.#random = new Random(site.plan.seed, `client ${index}`);
    this.#servers = site.serversFor(index);
  }

  async connection(): Promise<Connection> {
    for (;;) {
      const pending = (this.#connection ??= this.#connect());
      const connection = await pending;
      if (connection.open) return connection;
      await connection.closed;
      if (this.#connection === pending) this.#connection = undefined;
    }
  }

  /** Returns once `goOn` is false and its last calls have ended. */
  async work(goOn: () => boolean): Promise<void> {
    const loops = Array.from({ length: 1 + (this.#index % 4) }, async () => {
      while (goOn()) {
        // Refusals are quick, and would otherwise make up most of the run.
        if ((await this.#act(await this.connection())) === "error") await sleep(50);
      }
    });
    await Promise.all(loops);
  }

  /** With the faults over, every client must be served again. */
  recover(): Promise<void> {
    const server = this.#servers[this.#index % this.#servers.length];
    return until(
      `client ${this.#index} to reach ${server}`,
      async () => (await (await this.connection()).call(server, { text: "again" })) === "result",
      { everyMs: 250 },
    );
  }

  async #connect(): Promise<Connection> {
    const era = this.#index % 3 === 0 ? "stateless" : "handshake";
    const connection = new Connection(
      this.#site,
      `${this.#index}.${++this.#lives}`,
      era,
      this.#tap,
    );
    if ((await connection.greet()) !== "result") {
      await connection.leave("finished");
      await sleep(500);
    }
    return connection;
  }

  #act(connection: Connection): Promise<Outcome> {
    const random = this.#random;
    const roll = random.below(1000);
    if (roll < 3) return connection.request("tools/list");
    this.calls++;
    const server = random.pick(this.#servers);
    const text = `"é\u{1F50C}\n${random.below(1e9)}`;
    if (roll < 4) {
      const repeat = random.below(100_000);
      return connection.call(
        server,
        random.chance(0.5) ? { text, repeat } : { text: text.repeat(repeat) },
      );
    }
    if (roll < 10) return connection.call(server, { text, refuse: true });
    if (roll < 40) {
      const options = { progress: true, cancelAfterMs: random.below(40) };
      return connection.call(server, { text, delayMs: random.below(40) }, options);
    }
    if (roll < 140)
      return connection.call(server, { text, delayMs: random.below(20) }, { progress: true });
    return connection.call(server, { text });
  }
}
