import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkCalls } from "./calls.ts";
import { entries, type Entry, Findings } from "./journals.ts";
import { checkStoredFiles } from "./stored.ts";

/** Faults that the driver notes, then what clients, servers and the disk must have seen of them. */
const MUST_HAPPEN = [
  "fault: hub killed",
  "fault: server killed",
  "fault: relay killed",
  "fault: client left",
  "fault: client stalled",
  "fault: client flooded",
  "fault: registry edited",
  "fault: sockets deleted",
  "fault: disk filled",
  "errors: hub_lost",
  "relays that died of SIGKILL",
  "stalls",
  "server starts after an edit",
  "cancellations",
  "progress reports",
  "versions of stored files",
];

/** The share of the planned calls, and of those made, that their servers must have answered. */
const MUST_SUCCEED = 0.6;

/** How far each may end above its start. Caches and lazily loaded classes take some heap. */
const SLACK = { heapBytes: 1 << 20, threads: 0, descriptors: 0 };

export interface Verdict {
  findings: Findings;
  /** At the start and at the end of the last hub's long stretch. */
  levels: Entry[];
}

/** Judges a run by the journals in `folder` alone. */
export function check(folder: string): Verdict {
  const findings = new Findings();
  const run = entries(readFileSync(join(folder, "run.jsonl"), "utf8"));
  const all = (event: string): Entry[] => run.filter((entry) => entry.event === event);
  const [plan] = all("plan");
  for (const fault of all("fault")) findings.count(`fault: ${fault.name}`);
  checkCalls(folder, Number(plan.patienceMs), findings);
  checkStoredFiles(folder, Number(plan.servers), findings);
  checkLevels(all("levels"), findings);
  checkRigour(Number(plan.calls), findings);
  const [stopped] = all("stopped");
  if (stopped?.processes !== 0)
    findings.violation("leaked", `processes after the hub's stop: ${stopped?.processes}`);
  return { findings, levels: all("levels") };
}

function checkLevels([start, end]: Entry[], findings: Findings): void {
  if (!end) return findings.violation("feeble", "the hub's levels were not measured");
  if (start.pid !== end.pid) findings.violation("dropped", "the last hub ended by itself");
  for (const [what, slack] of Object.entries(SLACK)) {
    if (!(Number(end[what]) <= Number(start[what]) + slack)) {
      findings.violation("leaked", `${what} rose from ${start[what]} to ${end[what]}`);
    }
  }
  if (start.processes !== 0 || end.processes !== 0) {
    findings.violation("leaked", `processes at rest: ${start.processes}, then ${end.processes}`);
  }
}

/** A run in which nothing happened would break no invariant. */
function checkRigour(planned: number, findings: Findings): void {
  for (const what of MUST_HAPPEN) {
    if (findings.countOf(what) === 0) findings.violation("feeble", `none of these: ${what}`);
  }
  const calls = Math.max(planned, findings.countOf("calls"));
  const succeeded = findings.countOf("calls answered by their server");
  if (succeeded < calls * MUST_SUCCEED) {
    findings.violation("feeble", `only ${succeeded} of ${calls} calls succeeded`);
  }
}
