import { callForText, plainClient } from "../../support/client.ts";
import { SERVER_NAMES } from "../../support/servers.ts";
import type { RouteFactory } from "../route.ts";

/** Each client starts its own servers, all at once. */
export const direct: RouteFactory = async (sandbox, servers) => ({
  name: "Direct",
  async open() {
    const transports = SERVER_NAMES.map((name) => sandbox.transport(servers[name]));
    const clients = await Promise.all(
      transports.map((each) => sandbox.connect(plainClient(), each)),
    );
    return {
      pids: transports.map((transport) => transport.pid!),
      async listTools() {
        const lists = await Promise.all(clients.map((client) => client.listTools()));
        return lists.flatMap(({ tools }, index) =>
          tools.map((tool) => `${SERVER_NAMES[index]}__${tool.name}`),
        );
      },
      call: (server, tool, args) => callForText(clients[SERVER_NAMES.indexOf(server)], tool, args),
      async close() {
        await Promise.all(clients.map((client) => client.close()));
      },
    };
  },
  hubPids: async () => [],
  stopHub: async () => {},
});
