import { readdirSync, readFileSync } from "node:fs";

/** Proportional set size in MiB. Unlike resident size, it counts a shared page once in a sum. */
export function pss(pids: number[]): number {
  let kibibytes = 0;
  for (const pid of pids) {
    const match = /^Pss:\s+(\d+) kB$/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"));
    if (!match) throw new Error(`Process ${pid} reports no Pss`);
    kibibytes += Number(match[1]);
  }
  return kibibytes / 1024;
}

/** Each process once, although a hub may still be the child of the relay that started it. */
export function withDescendants(pids: number[]): number[] {
  const processes = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({ pid: Number(name), parent: parentOf(name) }));
  const found = new Set(pids);
  // A set's iterator also visits what is added on the way.
  for (const ancestor of found) {
    for (const { pid, parent } of processes) if (parent === ancestor) found.add(pid);
  }
  return [...found];
}

function parentOf(pid: string): number | undefined {
  try {
    return Number(/^PPid:\s+(\d+)$/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
  } catch {
    // It has ended since the folder was listed.
    return undefined;
  }
}

export function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}
