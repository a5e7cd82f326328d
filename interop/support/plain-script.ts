import { readFileSync, writeFileSync } from "node:fs";
import { stripTypeScriptTypes } from "node:module";
import { basename, dirname, join } from "node:path";

/**
 * Copies a script and its relative imports into `folder` without their types. Node would otherwise
 * load its TypeScript stripper in each process, which doubles a small server's start and size.
 */
export function plainScript(path: string, folder: string): string {
  const code = stripTypeScriptTypes(readFileSync(path, "utf8")).replace(
    /from "(\.[^"]+\.ts)"/g,
    (_, imported: string) =>
      `from "./${basename(plainScript(join(dirname(path), imported), folder))}"`,
  );
  const copy = join(folder, `${basename(path, ".ts")}.mjs`);
  writeFileSync(copy, code);
  return copy;
}
