// The checker imports nothing of the driver's, so that a mistake there cannot hide itself here.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A line of any journal. Which members it has depends on its `event`. */
export interface Entry {
  event: string;
  /** Milliseconds, on one clock for all clients. */
  at: number;
  id?: string | number;
  token?: string | number;
  tag?: string;
  server?: string;
  sum?: number;
  [other: string]: unknown;
}

export function* files(folder: string, prefix: string): Generator<[name: string, text: string]> {
  for (const name of readdirSync(folder)) {
    if (name.startsWith(prefix)) yield [name, readFileSync(join(folder, name), "utf8")];
  }
}

/** Without a last line that a kill has cut short. */
export function entries(text: string): Entry[] {
  return text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

export type Kind =
  | "lost"
  | "doubled"
  | "misrouted"
  | "replayed"
  | "torn"
  | "altered"
  | "dropped"
  | "leaked"
  | "feeble";

/** What was broken, and counts of what happened. */
export class Findings {
  readonly violations: { kind: Kind; detail: string }[] = [];
  readonly counts = new Map<string, number>();

  violation(kind: Kind, detail: string): void {
    this.violations.push({ kind, detail });
  }

  count(what: string): void {
    this.counts.set(what, this.countOf(what) + 1);
  }

  countOf(what: string): number {
    return this.counts.get(what) ?? 0;
  }
}
