import type { Sandbox } from "../support/sandbox.ts";
import type { ServerName, Servers } from "../support/servers.ts";

/** One way for a client to reach the servers, and one column of the table. */
export interface Route {
  readonly name: string;
  /** Connects a new client to all the servers. */
  open(): Promise<Session>;
  /** The processes that outlive a client, without their descendants. */
  hubPids(): Promise<number[]>;
  /** Ends those processes and their servers, and keeps what they have stored. */
  stopHub(): Promise<void>;
}

/** One client's connections. */
export interface Session {
  /** The processes that the client itself started. */
  readonly pids: number[];
  /** Names in the form `server__tool`. */
  listTools(): Promise<string[]>;
  call(server: ServerName, tool: string, args?: Record<string, unknown>): Promise<string>;
  close(): Promise<void>;
}

export type RouteFactory = (sandbox: Sandbox, servers: Servers) => Promise<Route>;

/** Starts whatever a route starts lazily. */
export async function useEveryServer(session: Session): Promise<void> {
  await session.call("everything", "echo", { message: "hello" });
  await session.call("filesystem", "list_allowed_directories");
  await session.call("memory", "read_graph");
}
