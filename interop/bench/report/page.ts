import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";

const DOCS = join(import.meta.dirname, "../../../docs");
const FIGURES = /(<!-- figures -->\n)[^]*(<!-- end of figures -->)/;

/** Replaces the figures of docs/performance.md, and its chart. */
export function writePage(tables: string, chart: string): void {
  writeFileSync(join(DOCS, "performance.svg"), chart);
  const path = join(DOCS, "performance.md");
  const page = readFileSync(path, "utf8");
  if (!FIGURES.test(page)) throw new Error(`${path} has lost the markers around its figures`);
  const machine = `${availableParallelism()} cores (${cpus()[0].model.trim()})`;
  const figures = `Measured on Linux with ${machine}, and Node ${process.versions.node}.\n\n${tables}`;
  writeFileSync(
    path,
    page.replace(FIGURES, (_, start, end) => `${start}\n${figures}\n\n${end}`),
  );
}
