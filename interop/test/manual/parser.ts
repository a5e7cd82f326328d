import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { IMAGE } from "./reader.ts";

/** The image's commands, and its parser's verdict on each list of arguments: "ok", or why not. */
export function askParser(lines: string[][]): { commands: string[]; verdicts: string[] } {
  const printed = execFileSync(
    join(IMAGE, "bin/java"),
    [
      "-XX:TieredStopAtLevel=1",
      "--add-modules=ALL-SYSTEM",
      "--add-opens=dev.patchbay.app/dev.patchbay.app.cli=ALL-UNNAMED",
      join(import.meta.dirname, "Parse.java"),
    ],
    { input: lines.map((words) => `${words.join("\t")}\n`).join(""), encoding: "utf8", env: {} },
  );
  const [commands, ...verdicts] = printed.trimEnd().split("\n");
  return { commands: commands.trimEnd().split("\t"), verdicts };
}
