import { files, type Findings } from "./journals.ts";

/** Every copy of a stored file is whole, and the registry still has all its servers. */
export function checkStoredFiles(folder: string, servers: number, findings: Findings): void {
  for (const [name, text] of files(folder, "stored-")) {
    findings.count("versions of stored files");
    const isLog = name.includes(".jsonl");
    const documents = isLog ? text.split(/(?<=\n)/).filter(Boolean) : [text];
    const torn = documents.find((document) => parse(document)?.version === undefined);
    if (torn !== undefined) {
      findings.violation("torn", `${name}: ${JSON.stringify(torn.slice(0, 200))}`);
    } else if (
      name.endsWith("mcp_servers.json") &&
      Object.keys(parse(text)?.servers ?? {}).length < servers
    ) {
      findings.violation("torn", `${name} has lost servers`);
    }
  }
}

function parse(text: string): { version?: number; servers?: object } | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
