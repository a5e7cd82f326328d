import { stdio } from "../client/stdio.ts";
import { mapValues, type Route } from "../route.ts";

/** Each client starts its own servers, all at once. */
export const direct: Route = {
  id: "direct",
  name: "Direct",
  side: "direct",
  configure: (sandbox, servers) => ({
    start: async () => {},
    transports: () => mapValues(servers, (server) => stdio(sandbox, server)),
    pids: async () => [],
    stop: async () => {},
  }),
};
