// Runs the suite's server scenarios, and reads what it found.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

export interface Check {
  id: string;
  status: "SUCCESS" | "FAILURE" | "WARNING" | "SKIPPED" | "INFO";
  description: string;
  errorMessage?: string;
}

const PACKAGE = dirname(
  createRequire(import.meta.url).resolve("@modelcontextprotocol/conformance/package.json"),
);

export function requiredScenarios(version: string): string[] {
  const yaml = readFileSync(join(PACKAGE, "requirements", `${version}.yaml`), "utf8");
  const list = /^server:\n((?: .*\n)+)/m.exec(yaml)?.[1];
  if (!list) throw new Error(`The suite lists no server requirements for ${version}`);
  return [...list.matchAll(/^ +- (\S+)/gm)].map(([, name = ""]) => name);
}

/** The checks of each scenario of `version` that is no extension. `folder` must be empty. */
export async function runSuite(url: string, version: string, folder: string) {
  const args = [`--url=${url}`, "--suite=all", `--spec-version=${version}`, "-o", folder];
  // Its exit code only says whether anything failed. The files say what.
  const output = await new Promise<string>((resolve) =>
    execFile(
      process.execPath,
      [join(PACKAGE, "dist/index.js"), "server", ...args],
      { timeout: 90_000, maxBuffer: 1 << 26 },
      (_error, out, err) => resolve(out + err),
    ),
  );
  if (!output.includes("=== SUMMARY ===")) throw new Error(`The suite did not finish:\n${output}`);

  const results = new Map<string, Check[]>();
  for (const file of readdirSync(folder, { recursive: true, encoding: "utf8" }).toSorted()) {
    const scenario = /^server-(.+)-\d{4}-\d\d-\d\dT.*checks\.json$/.exec(file)?.[1];
    if (scenario) results.set(scenario, JSON.parse(readFileSync(join(folder, file), "utf8")));
  }
  return results;
}
