import { callForText, plainClient } from "../../support/client.ts";
import type { RouteFactory } from "../route.ts";

/** Each client starts `patchbay connect`, and the hub starts the servers. */
export const patchbay: RouteFactory = async (sandbox, servers) => {
  await sandbox.add(servers);
  return {
    name: "Patchbay",
    async open() {
      const transport = sandbox.transport(sandbox.relay());
      const client = await sandbox.connect(plainClient(), transport);
      return {
        pids: [transport.pid!],
        listTools: async () => (await client.listTools()).tools.map((tool) => tool.name),
        call: (server, tool, args) => callForText(client, `${server}__${tool}`, args),
        close: () => client.close(),
      };
    },
    async hubPids() {
      const { pid } = await sandbox.status();
      return pid ? [pid] : [];
    },
    stopHub: () => sandbox.stopHub(),
  };
};
