import { parseArgs } from "node:util";
import { Sandbox } from "../support/sandbox.ts";
import { referenceServers } from "../support/servers.ts";
import { largeCalls, smallCalls } from "./calls.ts";
import { memory } from "./memory.ts";
import type { Route, RouteFactory } from "./route.ts";
import { direct } from "./routes/direct.ts";
import { patchbay } from "./routes/patchbay.ts";
import { startup } from "./startup.ts";
import { table } from "./table.ts";

/** The first is the baseline of the ratios. To measure another hub, add its route here. */
const ROUTES: RouteFactory[] = [direct, patchbay];

const FULL = {
  starts: 11,
  small: { warmUp: 5000, measured: 5000 },
  large: { warmUp: 50, measured: 300 },
};

// Shows that the benchmark runs. Its figures mean little.
const QUICK = {
  starts: 1,
  small: { warmUp: 20, measured: 100 },
  large: { warmUp: 2, measured: 5 },
};

const { values } = parseArgs({ options: { quick: { type: "boolean" } } });
const plan = values.quick ? QUICK : FULL;

const sandbox = new Sandbox();
try {
  const data = sandbox.folder("data");
  const routes: Route[] = [];
  for (const create of ROUTES) routes.push(await create(sandbox, referenceServers(data)));
  const rows = [
    ...(await smallCalls(routes, plan.small)),
    ...(await largeCalls(routes, plan.large, data)),
    ...(await startup(routes, plan.starts)),
    ...(await memory(routes)),
  ];
  const names = routes.map((route) => route.name);
  console.log(table(names, rows));
} finally {
  await sandbox.close();
}
