import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../../support/sandbox.ts";
import { type Launch, packageFile } from "../../support/servers.ts";

// Only root may create a network namespace without a user namespace around it.
const UNSHARE = process.getuid?.() === 0 ? "-n" : "-rn";

export function canIsolate(): boolean {
  return spawnSync("unshare", [UNSHARE, "true"]).status === 0;
}

/** Runs the Inspector, an outside program, with no network and only the sandbox's variables. */
export async function inspect(sandbox: Sandbox, server: Launch, args: string[]): Promise<unknown> {
  // On its command line, the Inspector would take the relay's --server for its own.
  const config = join(sandbox.folder("inspector"), "config.json");
  writeFileSync(config, JSON.stringify({ mcpServers: { patchbay: server } }));
  const inspector = [process.execPath, packageFile("inspector", "clients/launcher/build/index.js")];
  const target = ["--cli", "--config", config, "--server", "patchbay"];
  // Or it dials the user's keychain, on a Unix socket that a network namespace does not hide.
  const env = { MCP_INSPECTOR_SECRET_STORE: "memory" };
  return JSON.parse(await sandbox.run("unshare", [UNSHARE, ...inspector, ...target, ...args], env));
}
