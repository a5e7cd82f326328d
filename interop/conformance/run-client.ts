// Runs the official conformance suite against Patchbay as a client: node run-client.ts [PATTERN]
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";

interface Case {
  scenario: string;
  version: string;
}

/** By "scenario version", the cases that fail and why. One that passes fails the run. */
const EXCEPTIONS: Record<string, string> = {};

/** These measure a delay, so nothing runs beside them. */
const TIMED = ["sse-retry"];

const CURRENT = ["2025-11-25", "2026-07-28"];
const SUITE = createRequire(import.meta.url).resolve(
  "@modelcontextprotocol/conformance/dist/index.js",
);

/** The suite and the driver start once for each case, and need not be compiled each time. */
const cache = mkdtempSync(join(tmpdir(), "patchbay-node-cache-"));
process.on("exit", () => rmSync(cache, { recursive: true }));

function suite(...args: string[]): Promise<{ ok: boolean; output: string }> {
  // The suite gives its command to a shell, so a path that may hold spaces goes in a variable.
  const env = { ...process.env, DRIVER_NODE: process.execPath, NODE_COMPILE_CACHE: cache };
  const options = { env, cwd: import.meta.dirname, timeout: 120_000, maxBuffer: 1 << 26 };
  return new Promise((resolve) =>
    execFile(process.execPath, [SUITE, ...args], options, (error, out, err) =>
      resolve({ ok: error === null, output: out + err }),
    ),
  );
}

/** Each scenario that is no extension, in each current version that has it, else in its last. */
async function listCases(): Promise<Case[]> {
  const { output } = await suite("list", "--client");
  return [...output.matchAll(/^ +- (\S+) \[([\d,-]+)\]$/gm)].flatMap(
    ([, scenario = "", list = ""]) => {
      const versions = list.split(",");
      const current = versions.filter((version) => CURRENT.includes(version));
      return (current.length > 0 ? current : versions.slice(-1)).map((version) => ({
        scenario,
        version,
      }));
    },
  );
}

const counts = { passed: 0, failed: 0, excepted: 0 };

async function judge({ scenario, version }: Case): Promise<void> {
  const { ok, output } = await suite(
    "client",
    '--command="$DRIVER_NODE" client.ts',
    "--timeout=90000",
    `--scenario=${scenario}`,
    `--spec-version=${version}`,
  );
  // Where a client should refuse, the suite lets any crash pass. The driver checks the refusal.
  const passed = ok && output.includes("OVERALL: PASSED") && !output.includes("exited with code");
  const name = `${scenario} ${version}`;
  const reason = EXCEPTIONS[name];
  if (passed && !reason) {
    counts.passed++;
    console.log(`ok   ${name}`);
  } else if (!passed && reason) {
    counts.excepted++;
    console.log(`skip ${name}: ${reason}`);
  } else {
    counts.failed++;
    console.log(`FAIL ${name}\n${passed ? "It passes, so remove its exception." : output}`);
  }
}

async function work(queue: Case[]): Promise<void> {
  for (let next = queue.shift(); next; next = queue.shift()) await judge(next);
}

const pattern = new RegExp(process.argv[2] ?? "");
const cases = (await listCases()).filter((c) => pattern.test(`${c.scenario} ${c.version}`));
const untimed = cases.filter((c) => !TIMED.includes(c.scenario));
await work(cases.filter((c) => TIMED.includes(c.scenario)));
await Promise.all(
  Array.from({ length: Math.min(availableParallelism() + 1, 8) }, () => work(untimed)),
);

console.log(`\n${cases.length} client cases, ${counts.excepted} of them known exceptions`);
console.log(`${counts.passed} passed, ${counts.failed} failed`);
process.exitCode = counts.failed > 0 || cases.length === 0 ? 1 : 0;
