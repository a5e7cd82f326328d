import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { Sandbox } from "../../support/sandbox.ts";
import { everything } from "../../support/servers.ts";
import { normalise } from "./normalise.ts";
import { Probe, type Profile, PROFILES } from "./probe.ts";

/** Does something with a server, and returns all that it observed. */
export type Scenario = (probe: Probe) => Promise<unknown>;

export interface Parity {
  sandbox: Sandbox;
  profile: Profile;
  /** Declares a test: the scenario observes the same through the hub as directly. */
  same(name: string, scenario: Scenario): void;
}

export function assertSame(throughHub: unknown, direct: unknown): void {
  assert.notEqual(direct, undefined, "the scenario observed nothing");
  assert.equal(normalise(throughHub), normalise(direct));
}

/** Declares a suite for each profile, with one client joined directly and one through the hub. */
export function describeParity(topic: string, declare: (parity: Parity) => void): void {
  for (const profile of PROFILES) {
    describe(`parity of ${topic} for a client with ${profile}`, () => {
      const sandbox = new Sandbox();
      let direct: Probe;
      let hub: Probe;

      before(async () => {
        await sandbox.add({ everything: everything() });
        direct = await Probe.connect(sandbox, everything(), profile);
        hub = await Probe.connect(sandbox, sandbox.relay("--server", "everything"), profile);
        await Promise.all([settle(direct, profile), settle(hub, profile)]);
      });
      after(() => sandbox.close());

      function same(name: string, scenario: Scenario): void {
        it(name, async () => {
          const [expected, actual] = await Promise.allSettled(
            [direct, hub].map((probe) => {
              probe.forget();
              return scenario(probe);
            }),
          );
          // Direct first: a scenario that fails there says nothing about the hub.
          const reference = observed("directly", expected);
          assertSame(observed("through the hub", actual), reference);
        });
      }
      declare({ sandbox, profile, same });
    });
  }
}

function observed(route: string, outcome: PromiseSettledResult<unknown>): unknown {
  if (outcome.status === "fulfilled") return outcome.value;
  throw new Error(`Failed ${route}: ${outcome.reason}`, { cause: outcome.reason });
}

// Soon after it starts, the server fetches roots and logs that. No scenario must run into it.
async function settle(probe: Probe, profile: Profile): Promise<void> {
  await probe.call("echo", { message: "start" });
  if (profile === "all capabilities") await probe.hear("notifications/message");
}
