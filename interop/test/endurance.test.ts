// The endurance run's checker must be able to fail.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { check } from "../endurance/checker/check.ts";

const scratch = mkdtempSync(join(tmpdir(), "patchbay-checker-"));
after(() => rmSync(scratch, { recursive: true }));

test("a real run fails for each fault that is planted in it", () => {
  const main = join(import.meta.dirname, "../endurance/main.ts");
  const plants = ["lost", "doubled", "misrouted", "replayed", "torn"];
  const { status, stdout, stderr } = spawnSync(process.execPath, [main, "--plant", plants.join()], {
    env: { ...process.env, TMPDIR: scratch },
    encoding: "utf8",
  });
  assert.equal(status, 1, stderr);
  const summary = stdout.trim().split("\n").at(-1)!;
  for (const plant of plants) assert.match(summary, new RegExp(` 1 ${plant}\\b`), stdout + stderr);
});

const FAULTS = [
  "hub killed",
  "server killed",
  "relay killed",
  "client left",
  "client stalled",
  "client flooded",
  "registry edited",
  "sockets deleted",
  "disk filled",
];
const LEVELS = {
  event: "levels",
  pid: 9,
  heapBytes: 5e6,
  threads: 20,
  descriptors: 30,
  processes: 0,
};

type Line = Record<string, unknown>;

/** The journals of a tiny run with nothing wrong. */
function soundRun() {
  const calls = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((id) => ({
    id,
    tag: `a${id}`,
    server: "s",
    sum: id,
  }));
  return {
    run: [
      { event: "plan", calls: 9, servers: 1, patienceMs: 1000 },
      ...FAULTS.map((name) => ({ event: "fault", name })),
      { ...LEVELS },
      { ...LEVELS },
      { event: "stopped", processes: 0 },
    ] as Line[],
    server: [
      { event: "started", edition: 1 },
      ...calls.map((call) => ({ event: "ran", ...call })),
    ] as Line[],
    a: [
      ...calls.map((call) => ({ event: "sent", at: 0, ...call })),
      { event: "progress", token: 1, tag: "a1" },
      { event: "stalled" },
      ...calls.map((call) => ({ event: "result", ...call })),
      { event: "finished", at: 10 },
    ] as Line[],
    b: [
      ...[1, 2, 3].map((id) => ({ event: "sent", at: 0, id, tag: `b${id}`, server: "s" })),
      { event: "error", id: 1, cause: "hub_lost" },
      { event: "cancelled", id: 2 },
      { event: "cut", at: 10 },
      { event: "closed", at: 11, signal: "SIGKILL" },
    ] as Line[],
    registry: '{"version":1,"servers":{"s":{}}}',
    audit: '{"version":1}\n',
  };
}

type Run = ReturnType<typeof soundRun>;

function violations(run: Run): string[] {
  const folder = mkdtempSync(join(scratch, "run-"));
  const journals = { run: run.run, "server-s": run.server, "client-a": run.a, "client-b": run.b };
  for (const [name, lines] of Object.entries(journals)) {
    writeFileSync(
      join(folder, `${name}.jsonl`),
      lines.map((line) => `${JSON.stringify(line)}\n`).join(""),
    );
  }
  writeFileSync(join(folder, "stored-1-mcp_servers.json"), run.registry);
  writeFileSync(join(folder, "stored-2-audit.jsonl"), run.audit);
  return check(folder).findings.violations.map((each) => each.kind);
}

function last(lines: Line[], event: string): Line {
  return lines.findLast((line) => line.event === event)!;
}

test("a sound run passes", () => assert.deepEqual(violations(soundRun()), []));

const SPOILED: [string, string, (run: Run) => unknown][] = [
  ["an answer that never came", "lost", ({ a }) => (last(a, "result").event = "other")],
  ["a closing too late to excuse an open call", "lost", ({ b }) => (last(b, "cut").at = 5000)],
  ["a second answer", "doubled", ({ a }) => a.push(last(a, "result"))],
  ["an error after a result", "doubled", ({ a }) => a.push({ event: "error", id: 1 })],
  ["another client's answer", "misrouted", ({ a, b }) => b.push({ ...last(a, "result"), id: 3 })],
  ["another client's progress", "misrouted", ({ a, b }) => b.push(last(a, "progress"))],
  ["an id that became a string", "misrouted", ({ b }) => b.push({ event: "error", id: "3" })],
  [
    "a call that another server ran",
    "misrouted",
    ({ server }) => (last(server, "ran").server = "t"),
  ],
  ["a call that ran twice", "replayed", ({ server }) => server.push(last(server, "ran"))],
  ["a changed result", "altered", ({ a }) => (last(a, "result").sum = 0)],
  ["half a registry", "torn", (run) => (run.registry = run.registry.slice(0, 20))],
  ["a registry without its servers", "torn", (run) => (run.registry = '{"version":1}')],
  ["half a line in a log", "torn", (run) => (run.audit = `{"vers${run.audit}`)],
  ["a relay that ended by itself", "dropped", ({ b }) => (last(b, "cut").event = "other")],
  ["a hub that was replaced", "dropped", ({ run }) => (last(run, "levels").pid = 10)],
  ["a grown heap", "leaked", ({ run }) => (last(run, "levels").heapBytes = 7e6)],
  ["one more thread", "leaked", ({ run }) => (last(run, "levels").threads = 21)],
  ["one more descriptor", "leaked", ({ run }) => (last(run, "levels").descriptors = 31)],
  ["a child at rest", "leaked", ({ run }) => (last(run, "levels").processes = 1)],
  ["a child after the stop", "leaked", ({ run }) => (last(run, "stopped").processes = 1)],
  ["a fault that did not happen", "feeble", ({ run }) => (last(run, "fault").event = "other")],
  ["a hub's death that no client felt", "feeble", ({ b }) => (last(b, "error").cause = "other")],
  ["too few calls", "feeble", ({ run }) => (last(run, "plan").calls = 100)],
];

for (const [what, kind, spoil] of SPOILED) {
  test(`${what} counts as ${kind}`, () => {
    const run = soundRun();
    spoil(run);
    assert.deepEqual(violations(run), [kind]);
  });
}
