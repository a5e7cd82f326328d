import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/eventually.ts";

export const QUESTION = {
  message: "Who is there?",
  requestedSchema: {
    type: "object" as const,
    properties: { name: { type: "string" as const } },
    required: ["name"],
  },
};

export const STEPS = [
  { progress: 1, total: 2, message: "half" },
  { progress: 2, total: 2, message: "all" },
];

type Flag = "progress heard" | "waiting" | "cancelled" | "grown";

/** Files by which a test and its server tell each other things without the hub in between. */
export class Flags {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  raise(flag: Flag): void {
    writeFileSync(join(this.folder, flag), "");
  }

  isRaised(flag: Flag): boolean {
    return existsSync(join(this.folder, flag));
  }

  async raised(flag: Flag): Promise<void> {
    await eventually(`the flag "${flag}"`, () => this.isRaised(flag));
  }
}

/** What a tool needs of its server, which each era does in its own way. */
interface Call {
  signal: AbortSignal;
  report(step: (typeof STEPS)[number]): Promise<void>;
  announceTools(): unknown;
}

export function listTools(flags: Flags) {
  const names = ["greet", "count", "wait", "grow", ...(flags.isRaised("grown") ? ["grown"] : [])];
  return { tools: names.map((name) => ({ name, inputSchema: { type: "object" as const } })) };
}

export function textResult(text: string) {
  return { content: [{ type: "text" as const, text }] };
}

/** Runs any tool but `greet`, whose question has a different shape in each era. */
export async function runTool(name: string, flags: Flags, call: Call) {
  if (name === "count") {
    for (const step of STEPS) await call.report(step);
    // An SDK's client drops a report that it reads together with the result.
    await flags.raised("progress heard");
  } else if (name === "wait") {
    const cancelled = once(call.signal, "abort");
    flags.raise("waiting");
    await cancelled;
    flags.raise("cancelled");
  } else if (name === "grow") {
    flags.raise("grown");
    await call.announceTools();
  }
  return textResult(`${name} ran`);
}
