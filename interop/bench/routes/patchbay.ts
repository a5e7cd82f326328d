import type { Sandbox } from "../../support/sandbox.ts";
import { streamable } from "../client/http-transports.ts";
import { stdio } from "../client/stdio.ts";
import type { Hub, Route, Servers } from "../route.ts";

/** Each client starts `patchbay connect`, and the first of those starts the hub. */
export const patchbay: Route = { id: "patchbay", name: "Patchbay", side: "patchbay", configure };

export const patchbayHttp: Route = {
  id: "patchbay-http",
  name: "Patchbay, HTTP",
  side: "patchbay",
  configure(sandbox, servers) {
    let url: URL;
    return {
      ...configure(sandbox, servers),
      async start() {
        url = await sandbox.serve("ignore");
      },
      transports: () => streamable(url),
    };
  },
};

function configure(sandbox: Sandbox, servers: Servers): Hub {
  sandbox.writeRegistry(servers);
  return {
    start: async () => {},
    transports: () => stdio(sandbox, sandbox.relay()),
    async pids() {
      const pid = sandbox.hubPid();
      if (!pid) throw new Error("The hub is not running");
      return [pid];
    },
    stop: () => sandbox.stopHub(),
  };
}
