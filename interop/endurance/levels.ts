import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { withDescendants } from "../support/processes.ts";
import { until } from "../support/waiting.ts";

/** What a hub at rest holds. */
export interface Levels {
  pid: number;
  /** Of live objects, after a full collection. */
  heapBytes: number;
  threads: number;
  descriptors: number;
  /** Every process of the run but the driver, the hub and the relays: so orphans count too. */
  processes: number;
}

export async function levels(hub: number, relays: number[]): Promise<Levels & { histogram: string; stacks: string }> {
  const histogram = await diagnose(hub, "GC.class_histogram");
  const stacks = await diagnose(hub, "Thread.print");
  return {
    pid: hub,
    heapBytes: Number(/^Total\s+\d+\s+(\d+)/m.exec(histogram)![1]),
    threads: busyThreads(stacks) + instances(histogram, "java.lang.VirtualThread"),
    descriptors: readdirSync(`/proc/${hub}/fd`).length,
    processes: strays([hub, ...relays]).length,
    histogram,
    stacks,
  };
}

export function strays(expected: number[]): number[] {
  const known = new Set([1, process.pid, ...expected]);
  return withDescendants([1]).filter((pid) => !known.has(pid));
}

/** Leaves out the threads that the JDK adds and removes by itself: compilers, and pools' idlers. */
function busyThreads(stacks: string): number {
  const idler = /CompilerThread|ThreadPoolExecutor\.getTask|ForkJoinPool\.awaitWork/;
  return stacks.split("\n\n").filter((stack) => stack.startsWith('"') && !idler.test(stack)).length;
}

function instances(histogram: string, type: string): number {
  const rows = histogram.split("\n").map((row) => row.trim().split(/\s+/));
  return Number(rows.find((cells) => cells[3] === type)?.[1] ?? 0);
}

/** What `jcmd PID COMMAND` does, by HotSpot's attach socket. The image has no `jcmd`. */
async function diagnose(pid: number, command: string): Promise<string> {
  const path = `/tmp/.java_pid${pid}`;
  if (!existsSync(path)) {
    const request = `/tmp/.attach_pid${pid}`;
    writeFileSync(request, "");
    process.kill(pid, "SIGQUIT");
    await until("the hub's attach socket", () => existsSync(path), { seconds: 30 }).finally(() => rmSync(request));
  }
  const socket = connect(path);
  socket.write(["1", "jcmd", command, "", "", ""].join("\0"));
  const answer = await text(socket);
  if (!answer.startsWith("0\n")) throw new Error(`The hub refused ${command}: ${answer}`);
  return answer;
}
