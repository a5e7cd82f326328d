import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Route, Session } from "./route.ts";
import { interleave, percentile } from "./sampling.ts";
import type { Row } from "./table.ts";

export interface Rounds {
  warmUp: number;
  measured: number;
}

export function smallCalls(routes: Route[], rounds: Rounds): Promise<Row[]> {
  return timeCalls("Small call", routes, rounds, "Echo: hello", (session) =>
    session.call("everything", "echo", { message: "hello" }),
  );
}

export function largeCalls(routes: Route[], rounds: Rounds, folder: string): Promise<Row[]> {
  // Half the size, because the server sends the text twice: as content and as structured content.
  const text = `${"x".repeat(63)}\n`.repeat(8192);
  const path = join(folder, "large.txt");
  writeFileSync(path, text);
  return timeCalls("Call with a 1 MiB result", routes, rounds, text, (session) =>
    session.call("filesystem", "read_text_file", { path }),
  );
}

async function timeCalls(
  label: string,
  routes: Route[],
  rounds: Rounds,
  expected: string,
  call: (session: Session) => Promise<string>,
): Promise<Row[]> {
  async function sample(session: Session): Promise<number> {
    const start = performance.now();
    const text = await call(session);
    const elapsed = performance.now() - start;
    if (text !== expected) throw new Error(`${label}: wrong answer: ${text.slice(0, 200)}`);
    return elapsed;
  }

  const sessions = await Promise.all(routes.map((route) => route.open()));
  await interleave(sessions, rounds.warmUp, sample);
  const samples = await interleave(sessions, rounds.measured, sample);
  await Promise.all(sessions.map((session) => session.close()));
  return [
    { label: `${label}, median`, unit: "ms", values: samples.map((each) => percentile(each, 50)) },
    { label: `${label}, p99`, unit: "ms", values: samples.map((each) => percentile(each, 99)) },
  ];
}
