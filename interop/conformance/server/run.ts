// Runs the official conformance suite against Patchbay as a server: node run.ts [PATTERN]
//
// PATTERN picks hub routes by "route version". The direct route always runs, as the baseline.
import { exceptionFor } from "./exceptions.ts";
import { STATELESS_VERSION } from "./fixture/rpc.ts";
import { HUB_ROUTES, Routes, VERSIONS, type Route } from "./routes.ts";
import { requiredScenarios, runSuite, type Check } from "./suite.ts";

type Verdict = "passed" | "failed" | "excepted";

const pattern = new RegExp(process.argv[2] ?? "");
const routes = new Routes();
const totals = { passed: 0, failed: 0, excepted: 0 };

/** A warning is a SHOULD that was not met, and counts as much as a failure. */
function faults(checks: Check[] | undefined): Check[] {
  if (!checks?.length)
    return [{ id: "no-result", status: "FAILURE", description: "It did not run" }];
  return checks.filter(({ status }) => status === "FAILURE" || status === "WARNING");
}

function judge(route: Route, version: string, scenario: string, found: Check[]): Verdict {
  const name = `${route} ${version} ${scenario}`;
  const exception = exceptionFor(route, version, scenario);
  const expected = exception?.checks ?? [];
  const complaints = [
    ...found
      .filter(({ id }) => !expected.includes(id))
      .map((check) => `${check.id}: ${check.errorMessage ?? check.description}`),
    ...expected
      .filter((id) => !found.some((check) => check.id === id))
      .map((id) => `${id}: it passes, so remove its exception`),
  ];
  if (complaints.length > 0) {
    console.log([`FAIL ${name}`, ...complaints].join("\n       "));
    return "failed";
  }
  if (!exception) return "passed";
  console.log(`skip ${name}: ${exception.reason}`);
  return "excepted";
}

async function play(route: Route, version: string): Promise<Map<string, Check[]>> {
  if (version === STATELESS_VERSION) await routes.warm(route);
  const folder = routes.sandbox.folder(`results/${route}-${version}`);
  return runSuite(routes.url(route, version), version, folder);
}

async function runVersion(version: string): Promise<void> {
  const required = requiredScenarios(version);
  const baseline = await play("direct", version);
  // An optional scenario that the fixture itself fails says nothing about the hub.
  const optional = [...baseline.keys()].filter((name) => !required.includes(name));
  const sound = optional.filter((name) => faults(baseline.get(name)).length === 0);
  for (const name of optional.filter((each) => !sound.includes(each))) {
    console.log(`note ${version} ${name}: left out, because it fails without the hub`);
  }

  const chosen = HUB_ROUTES.filter((route) => pattern.test(`${route} ${version}`));
  for (const route of ["direct", ...chosen] as const) {
    const results = route === "direct" ? baseline : await play(route, version);
    const [must, may] = [required, sound].map((scenarios) => {
      const verdicts = scenarios.map((s) => judge(route, version, s, faults(results.get(s))));
      for (const verdict of verdicts) totals[verdict]++;
      return `${verdicts.filter((verdict) => verdict === "passed").length}/${scenarios.length}`;
    });
    console.log(`${route.padEnd(7)} ${version}: ${must} required, ${may} optional`);
  }
}

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => routes.close().finally(() => process.exit(1)));
}

try {
  await routes.open();
  // One after the other, because some checks measure time.
  for (const version of VERSIONS) await runVersion(version);
} finally {
  await routes.close();
}

console.log(`\n${totals.excepted} known exceptions`);
console.log(`${totals.passed} passed, ${totals.failed} failed`);
process.exitCode = totals.failed > 0 ? 1 : 0;
