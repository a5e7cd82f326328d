import type { Measure, Setting } from "../plan.ts";
import type { Deployment, Route } from "../route.ts";
import { ofDirect, type Row } from "../row.ts";
import { interleaveOn, median, type Samples, summarize, timed } from "../sampling.ts";

export const warmStart: Measure = async (setting) => {
  const { plan, real } = setting;
  await real.prepare();
  const setUp = (route: Route): Promise<Deployment> => listedOnce(setting, route);
  const samples = await interleaveOn(
    routesOf(setting),
    plan.warmStarts,
    setUp,
    async (deployment) => {
      const start = performance.now();
      const session = await real.connect(deployment);
      const elapsed = performance.now() - start;
      await session.close();
      return elapsed;
    },
  );
  return [row(`${real.count} servers, hub running`, samples, 20)];
};

export const coldStart: Measure = async (setting) => {
  const { plan, real } = setting;
  await real.prepare();
  async function setUp(route: Route): Promise<Deployment> {
    // No other route stores anything.
    if (route.side !== "patchbay") return real.deploy(route);
    const deployment = await listedOnce(setting, route);
    await deployment.stop();
    return deployment;
  }

  const samples = await interleaveOn(routesOf(setting), plan.coldStarts, setUp, (deployment) =>
    timed(async () => {
      await deployment.hub.start();
      await real.connect(deployment);
      // Stopped at once, so that a hub that is still warming up takes no time from the next route.
    }).finally(() => deployment.stop()),
  );
  return [row(`${real.count} servers, no hub running`, samples, 3)];
};

function routesOf({ routes }: Setting): Route[] {
  return routes.filter((route) => !route.callsOnly);
}

/** Leaves the hub running, with its catalog stored. */
async function listedOnce({ real }: Setting, route: Route): Promise<Deployment> {
  const deployment = real.deploy(route);
  await deployment.hub.start();
  if (route.side !== "direct") await (await real.connect(deployment)).close();
  return deployment;
}

function row(state: string, samples: Samples<number>, faster: number): Row {
  return {
    label: `Connect to a full tool list, ${state}`,
    unit: "ms",
    values: summarize(samples, median),
    target: ofDirect(1 / faster, `${faster} times faster than direct`),
  };
}
