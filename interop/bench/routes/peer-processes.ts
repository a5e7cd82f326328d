import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { kill, withDescendants } from "../../support/processes.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import type { Launch } from "../../support/servers.ts";
import { until } from "../../support/waiting.ts";
import { dial } from "../client/http.ts";

// Any port is free in the benchmark's own network.
let lastPort = 20_000;

export function freshOrigin(): URL {
  return new URL(`http://127.0.0.1:${++lastPort}`);
}

/** The running processes of one peer. */
export class PeerProcesses {
  readonly #sandbox: Sandbox;
  readonly #children: ChildProcess[] = [];

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  /** Returns once it listens at `origin`. */
  async start({ command, args, env }: Launch, origin: URL): Promise<void> {
    const { HOME, PATH } = this.#sandbox.env;
    const child = spawn(command, args, {
      env: { HOME, PATH, ...env },
      cwd: this.#sandbox.project,
      // supergateway ends with its input.
      stdio: ["pipe", "ignore", "ignore"],
    });
    this.#children.push(child);
    await until(`${args[0]} to listen`, () => {
      if (child.exitCode !== null) throw new Error(`${args[0]} ended with ${child.exitCode}`);
      return listens(origin);
    });
  }

  async pids(): Promise<number[]> {
    return this.#children.map((child) => child.pid!);
  }

  async stop(): Promise<void> {
    const running = this.#children
      .splice(0)
      .filter((each) => (each.exitCode ?? each.signalCode) === null);
    const exits = running.map((child) => once(child, "exit"));
    withDescendants(running.map((child) => child.pid!)).forEach(kill);
    await Promise.all(exits);
  }
}

async function listens(origin: URL): Promise<boolean> {
  const socket = dial(origin);
  try {
    await once(socket, "connect");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
