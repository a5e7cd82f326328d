// Usage: tap.ts TAPE COMMAND [ARGUMENT...]. Runs a stdio server and records both directions.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { type Side, Tape } from "./tape.ts";

const [file, command, ...args] = process.argv.slice(2);
const tape = new Tape(file!);
const server = spawn(command!, args, { stdio: ["pipe", "pipe", "inherit"] });

function forward(from: Side, input: Readable, output: Writable) {
  // The reader may be gone by the time of the last line.
  output.on("error", () => server.kill());
  return createInterface({ input }).on("line", (line) => {
    // Recorded first, so that no answer is on the tape ahead of its request.
    tape.record(String(process.pid), from, line);
    output.write(`${line}\n`);
  });
}

forward("client", process.stdin, server.stdin).on("close", () => server.stdin.end());
forward("server", server.stdout, process.stdout);
process.on("SIGTERM", () => server.kill());
server.on("close", (code) => process.stdout.write("", () => process.exit(code ?? 1)));
