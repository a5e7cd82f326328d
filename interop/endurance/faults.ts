import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { kill, withDescendants } from "../support/processes.ts";
import { until } from "../support/waiting.ts";
import type { Client } from "./client.ts";
import type { Random } from "./random.ts";
import type { Site } from "./site.ts";

export interface Fault {
  name: string;
  /** The mean number of calls from one to the next. */
  every: number;
  /** Returns when it is over, and only if it has happened. */
  strike(random: Random): Promise<void>;
}

/** Longer than the hub bears with a client that has 8 MiB unread. */
const FLOOD_MS = 6500;

/** What goes wrong. Each kind keeps its own schedule, so they overlap. */
export class Faults {
  readonly #site: Site;
  readonly #clients: Client[];

  readonly hubKill: Fault = { name: "hub killed", every: 40_000, strike: () => this.#killHub() };
  readonly flood: Fault = {
    name: "client flooded",
    every: 60_000,
    strike: (random) => this.#flood(random),
  };
  readonly brief: Fault[] = [
    { name: "server killed", every: 3000, strike: (random) => this.#killServer(random) },
    {
      name: "relay killed",
      every: 5000,
      strike: async (random) => (await this.#victim(random)).kill(),
    },
    {
      name: "client left",
      every: 10_000,
      strike: async (random) => (await this.#victim(random)).leave("cut"),
    },
    { name: "client stalled", every: 5000, strike: (random) => this.#stall(random) },
    { name: "registry edited", every: 12_000, strike: (random) => this.#edit(random) },
    { name: "sockets deleted", every: 20_000, strike: () => this.#deleteSockets() },
    { name: "disk filled", every: 25_000, strike: (random) => this.#fillDisk(random) },
  ];

  constructor(site: Site, clients: Client[]) {
    this.#site = site;
    this.#clients = clients;
  }

  /** Half the clients are spared, so that no closing can excuse an answer that they have lost. */
  #victim(random: Random): ReturnType<Client["connection"]> {
    return this.#clients[random.below(this.#clients.length / 2)].connection();
  }

  async #killHub(): Promise<void> {
    await until("a hub to kill", () => this.#site.sandbox.hubPid() !== undefined);
    kill(this.#site.sandbox.hubPid()!);
  }

  async #killServer(random: Random): Promise<void> {
    const wanted = random.pick(this.#site.servers.slice(1));
    await until(
      `${wanted} to run`,
      () => {
        const hub = this.#site.sandbox.hubPid();
        const pid =
          hub && withDescendants([hub]).find((each) => argumentsOf(each).includes(wanted));
        if (pid) kill(pid);
        return Boolean(pid);
      },
      { everyMs: 100 },
    );
  }

  async #stall(random: Random): Promise<void> {
    const connection = await random.pick(this.#clients).connection();
    connection.stopReading();
    // More than the pipes hold, so that the relay blocks.
    const calls = this.#site.servers
      .slice(1, 4)
      .map((server) => connection.call(server, { text: "stall", repeat: 100_000 }));
    await sleep(random.below(1000));
    connection.readOn();
    await Promise.all(calls);
  }

  async #flood(random: Random): Promise<void> {
    const connection = await random.pick(this.#clients).connection();
    connection.stopReading();
    const calls: Promise<unknown>[] = [];
    // The hub looks at a client's queue when it has more for it, so the calls keep coming.
    for (const end = performance.now() + FLOOD_MS; performance.now() < end; await sleep(250)) {
      const repeat = calls.length < 4 ? 800_000 : 1;
      calls.push(
        connection.call(random.pick(this.#site.servers.slice(1)), { text: "flood", repeat }),
      );
    }
    connection.readOn();
    await Promise.all(calls);
  }

  /** By Patchbay's own commands, and then as an editor would. */
  async #edit(random: Random): Promise<void> {
    const server = random.pick(this.#site.servers);
    await this.#command("disable", server);
    await this.#command("enable", server);
    await until("room for the registry", () => !isDiskFull(() => this.#site.editEntry(server)));
  }

  async #deleteSockets(): Promise<void> {
    const folder = join(this.#site.disk, "run");
    await until("a socket to delete", () => existsSync(join(folder, "hub.sock")));
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  async #fillDisk(random: Random): Promise<void> {
    const ballast = join(this.#site.disk, "ballast");
    const block = Buffer.alloc(1 << 20);
    const fill = (): void => {
      while (!isDiskFull(() => writeFileSync(ballast, block, { flag: "a" })));
    };
    fill();
    // A log that rotates makes room.
    const refill = setInterval(fill, 50);
    await Promise.all([
      sleep(500 + random.below(1500)),
      this.#command("add", "extra", "--force", "--", "true"),
    ]);
    clearInterval(refill);
    rmSync(ballast);
  }

  /** A full disk may make it fail, and must leave the registry whole. */
  async #command(...args: string[]): Promise<void> {
    try {
      await this.#site.sandbox.patchbay(...args);
    } catch (error) {
      if (!/space/i.test((error as { stderr?: string }).stderr ?? "")) throw error;
    }
  }
}

function isDiskFull(write: () => void): boolean {
  try {
    write();
    return false;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
    return true;
  }
}

function argumentsOf(pid: number): string[] {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
  } catch {
    // It has ended since it was listed.
    return [];
  }
}
