import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Launch } from "./servers.ts";

export type Side = "client" | "server";

export interface Entry {
  /** One process or one HTTP exchange. */
  link: string;
  from: Side;
  /** Untyped, because it may be anything at all. */
  message: Record<string, any>;
}

/** What a client and a server wrote to each other, in a file that several processes append to. */
export class Tape {
  readonly #file: string;

  constructor(file: string) {
    this.#file = file;
    writeFileSync(file, "", { flag: "a" });
  }

  /** Keeps the text as it came, so that one that is not JSON fails the test that reads it. */
  record(link: string, from: Side, text: string): void {
    appendFileSync(this.#file, `${JSON.stringify({ link, from, text })}\n`);
  }

  /** The same stdio server, recorded. */
  around({ command, args, env }: Launch): Launch {
    const tap = join(import.meta.dirname, "tap.ts");
    return { command: process.execPath, args: [tap, this.#file, command, ...args], env };
  }

  entries(): Entry[] {
    const lines = readFileSync(this.#file, "utf8").split("\n").slice(0, -1);
    return lines.map((line) => {
      const { link, from, text } = JSON.parse(line);
      return { link, from, message: JSON.parse(text) };
    });
  }

  /** The methods of one side's requests and notifications, in order. */
  methods(from: Side): string[] {
    return this.entries().flatMap((each) => (each.from === from && each.message.method) || []);
  }
}

/** The request that the response at `index` answers. */
export function requestFor(entries: Entry[], index: number): Entry | undefined {
  const { link, from, message } = entries[index]!;
  const candidates = entries
    .slice(0, index)
    .filter((each) => each.from !== from && each.message.method && each.message.id === message.id);
  // Over HTTP, a client answers a server's request in an exchange of its own.
  return candidates.findLast((each) => each.link === link) ?? candidates.at(-1);
}
