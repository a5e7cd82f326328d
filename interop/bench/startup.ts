import { type Route, useEveryServer } from "./route.ts";
import { interleave, percentile } from "./sampling.ts";
import type { Row } from "./table.ts";

/** The time from starting a client's processes until it has the tools of all the servers. */
export async function startup(routes: Route[], rounds: number): Promise<Row[]> {
  // Leaves each hub running, with its catalog stored.
  const lists = [];
  for (const route of routes) {
    const session = await route.open();
    await useEveryServer(session);
    lists.push(await session.listTools());
    await session.close();
  }
  const [expected] = lists;

  async function sample(route: Route): Promise<number> {
    const start = performance.now();
    const session = await route.open();
    const tools = await session.listTools();
    const elapsed = performance.now() - start;
    await session.close();
    // A quick answer with part of the list is not what is measured.
    const missing = expected.filter((name) => !tools.includes(name));
    if (missing.length > 0) throw new Error(`${route.name} did not list ${missing.join(", ")}`);
    return elapsed;
  }

  const running = await interleave(routes, rounds, sample);
  for (const route of routes) await route.stopHub();
  const stopped = await interleave(routes, rounds, async (route) => {
    const elapsed = await sample(route);
    // At once, so that a hub that is still warming up takes no time from the next route.
    await route.stopHub();
    return elapsed;
  });
  return [row("hub running", running), row("no hub, catalog stored", stopped)];
}

function row(state: string, samples: number[][]): Row {
  const values = samples.map((each) => percentile(each, 50));
  return { label: `Connect to full tool list, ${state}`, unit: "ms", values };
}
