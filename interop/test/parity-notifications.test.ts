import assert from "node:assert/strict";
import { rootAt, textOf } from "../support/client.ts";
import { eventually } from "./support/eventually.ts";
import { describeParity } from "./support/parity.ts";
import type { Payload, Probe } from "./support/probe.ts";

const LOG = "notifications/message";
const PROGRESS = "notifications/progress";
const UPDATED = "notifications/resources/updated";
const URI = "demo://resource/dynamic/text/1";

// The server writes in order, so whatever it sent before this answer has arrived with it.
const drain = (probe: Probe) => probe.call("echo", { message: "drain" });

/** Switching updates on sends one round of them at once. */
async function roundOfUpdates(probe: Probe): Promise<Payload[]> {
  probe.forget();
  await probe.call("toggle-subscriber-updates");
  await probe.call("toggle-subscriber-updates");
  return probe.heard(UPDATED);
}

describeParity("notifications", ({ sandbox, profile, same }) => {
  for (const progressToken of [0, "token"]) {
    same(`progress with the token ${JSON.stringify(progressToken)}`, async (probe) => {
      const result = await probe.result("tools/call", {
        name: "trigger-long-running-operation",
        arguments: { duration: 0.03, steps: 3 },
        _meta: { progressToken },
      });
      assert.equal(probe.heard(PROGRESS).length, 3);
      return [result, probe.heard(PROGRESS)];
    });
  }

  same("updates while subscribed, and none after", async (probe) => {
    const subscribed = await probe.result("resources/subscribe", { uri: URI });
    const during = await roundOfUpdates(probe);
    assert.deepEqual(during[0], { uri: URI });
    const unsubscribed = await probe.result("resources/unsubscribe", { uri: URI });
    assert.deepEqual(await roundOfUpdates(probe), []);
    return [subscribed, during[0], unsubscribed];
  });

  // The server logs each change of a subscription at "info". The order widens the filter again.
  for (const [level, count] of [
    ["info", 2],
    ["error", 0],
    ["debug", 2],
  ] as const) {
    same(`log messages at the level ${level}`, async (probe) => {
      const result = await probe.result("logging/setLevel", { level });
      await probe.result("resources/subscribe", { uri: URI });
      await probe.result("resources/unsubscribe", { uri: URI });
      await drain(probe);
      assert.equal(probe.heard(LOG).length, count);
      return [result, probe.heard(LOG)];
    });
  }

  same("a list change, and the new list right after it", async (probe) => {
    const link = await probe.call("gzip-file-as-resource", { name: "new.gz", data: "data:,new" });
    const { uri } = link.content[0];
    const change = await probe.hear("notifications/resources/list_changed");
    const list = await probe.result("resources/list");
    assert.ok(list.resources.some((resource: Payload) => resource.uri === uri));
    return [change, list, await probe.result("resources/read", { uri })];
  });

  if (profile !== "all capabilities") return;

  same("a root that is added", async (probe) => {
    probe.roots = [...probe.roots, rootAt(sandbox.folder("added"))];
    await probe.client.sendRootsListChanged();
    const log = await probe.hear(LOG, ({ data }) => data.startsWith("Roots updated: 2"));
    return [log, await probe.call("get-roots-list")];
  });

  // The first root is what the hub takes for the client's project.
  same("a first root that is replaced", async (probe) => {
    const root = rootAt(sandbox.folder("other"));
    probe.roots = [root];
    await probe.client.sendRootsListChanged();
    return eventually("the new root", async () => {
      const result = await probe.call("get-roots-list");
      return textOf(result).includes(root.uri) && result;
    });
  });
});
