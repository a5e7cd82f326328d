import { join } from "node:path";

/** A program that speaks MCP on its standard input and output. */
export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export const SERVER_NAMES = ["everything", "filesystem", "memory"] as const;
export type ServerName = (typeof SERVER_NAMES)[number];
export type Servers = Record<ServerName, Launch>;

export function packageFile(name: string, file: string): string {
  return join(import.meta.dirname, "../node_modules/@modelcontextprotocol", name, file);
}

// Not through npx, which would ask a registry and add its own time to every start.
function reference(name: ServerName, ...args: string[]): Launch {
  return {
    command: process.execPath,
    args: [packageFile(`server-${name}`, "dist/index.js"), ...args],
  };
}

export function everything(): Launch {
  return reference("everything");
}

export function filesystem(...folders: string[]): Launch {
  return reference("filesystem", ...folders);
}

/** The three reference servers, with all that they write kept in `folder`. */
export function referenceServers(folder: string): Servers {
  return {
    everything: everything(),
    filesystem: filesystem(folder),
    // Left alone, this server stores its graph inside node_modules.
    memory: { ...reference("memory"), env: { MEMORY_FILE_PATH: join(folder, "memory.jsonl") } },
  };
}
