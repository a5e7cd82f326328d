import { spawn } from "node:child_process";
import { once } from "node:events";
import { lineReader } from "../../support/lines.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import type { Launch } from "../../support/servers.ts";
import type { Transport } from "./client.ts";

export function stdio(sandbox: Sandbox, { command, args, env }: Launch): Transport {
  return async (listener) => {
    const child = spawn(command, args, {
      env: { ...sandbox.env, ...env },
      cwd: sandbox.project,
      stdio: ["pipe", "pipe", "ignore"],
    });
    const exited = once(child, "exit");
    child.on("exit", (code, signal) => {
      listener.failed(new Error(`${command} ${args.join(" ")} ended with ${signal ?? code}`));
    });
    child.stdin.on("error", (error) => listener.failed(error));
    child.stdout.on(
      "data",
      lineReader((line) => listener.message(line)),
    );
    return {
      pid: child.pid,
      send: (text) => child.stdin.write(`${text}\n`),
      async close() {
        child.stdin.end();
        const impatience = setTimeout(() => child.kill("SIGKILL"), 2000);
        await exited;
        clearTimeout(impatience);
      },
    };
  };
}
