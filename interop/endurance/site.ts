import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { plainScript } from "../support/plain-script.ts";
import { Sandbox } from "../support/sandbox.ts";
import type { Launch } from "../support/servers.ts";
import type { Plan } from "./plan.ts";

export type Era = "handshake" | "stateless";

/** So many clients use the one server that runs once for each client. */
const CLIENTS_WITH_OWN_SERVER = 3;

/** The throw-away home of a run, with Patchbay's files on a small disk of their own. */
export class Site {
  readonly plan: Plan;
  readonly sandbox = new Sandbox();
  /** On the ordinary disk. */
  readonly journals: string;
  readonly disk = this.sandbox.folder("pb");
  readonly servers: string[];
  readonly #script = plainScript(
    join(import.meta.dirname, "server.ts"),
    this.sandbox.folder("bin"),
  );
  readonly #editions = new Map<string, number>();

  constructor(plan: Plan, journals: string) {
    this.plan = plan;
    this.journals = journals;
    this.servers = Array.from({ length: plan.servers }, (_, index) => `s${index}`);
    execFileSync("mount", ["-t", "tmpfs", "-o", "size=48m,mode=700", "tmpfs", this.disk]);
    this.#writeRegistry();
  }

  serversFor(client: number): string[] {
    return client < CLIENTS_WITH_OWN_SERVER ? this.servers : this.servers.slice(1);
  }

  /** Changes a server's entry, so that the hub must replace its process. */
  editEntry(server: string): void {
    this.#editions.set(server, (this.#editions.get(server) ?? 0) + 1);
    this.#writeRegistry();
  }

  remove(): void {
    execFileSync("umount", ["--lazy", this.disk]);
    this.sandbox.remove();
  }

  #writeRegistry(): void {
    const entries = this.servers.map((name, index) => [name, this.#entry(name, index)]);
    this.sandbox.writeRegistry(Object.fromEntries(entries));
  }

  #entry(name: string, index: number): Launch & { scope: string; idleSeconds: number } {
    const era: Era = index % 2 === 0 ? "handshake" : "stateless";
    return {
      command: process.execPath,
      args: [this.#script, this.journals, name, era, index % 5 === 1 ? "stubborn" : "meek"],
      env: { EDITION: String(this.#editions.get(name) ?? 0) },
      scope: index === 0 ? "client" : index % 3 === 0 ? "shared" : "project",
      // So that a hub at rest has no children, without a wait of minutes.
      idleSeconds: 1,
    };
  }
}
