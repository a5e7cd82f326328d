import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { Sandbox } from "../support/sandbox.ts";
import { everything, type Launch } from "../support/servers.ts";
import { eventually } from "./support/eventually.ts";
import { assertSame } from "./support/parity.ts";
import { type Message, Probe, PROFILES } from "./support/probe.ts";

// From the client's side, a hub that only swallowed the answer would look just as good.
// So the server's input is copied to a file.
function recorded(file: string): Launch {
  const { command, args } = everything();
  return { command: "/bin/sh", args: ["-c", 'tee -a "$0" | "$@"', file, command, ...args] };
}

function messagesIn(file: string): Message[] {
  const completeLines = readFileSync(file, "utf8").split("\n").slice(0, -1);
  return completeLines.map((line) => JSON.parse(line));
}

async function cancelACall(probe: Probe, input: string) {
  const name = "trigger-long-running-operation";
  const args = { duration: 2, steps: 20 };
  const id = await probe.send("tools/call", { name, arguments: args, _meta: { progressToken: 1 } });
  await probe.hear("notifications/progress");
  await probe.client.notification({
    method: "notifications/cancelled",
    params: { requestId: id, reason: "No longer needed" },
  });
  const find = (method: string) => messagesIn(input).find((each) => each.method === method);
  const cancellation = await eventually("the cancellation", () => find("notifications/cancelled"));
  // The hub gives requests ids of its own, so the id is checked against the call's.
  const { requestId, ...rest } = cancellation.params ?? {};
  assert.equal(requestId, find("tools/call")?.id);

  // The same work, begun later, ends after the cancelled call would have.
  const next = await probe.call(name, args);
  assert.equal(probe.answerTo(id), undefined);
  // Progress after the cancellation is not compared: this server sends it for a token that the
  // client has given up, and the hub drops it.
  return [rest, next];
}

for (const profile of PROFILES) {
  it(`parity of cancellation for a client with ${profile}`, async (t) => {
    const sandbox = new Sandbox();
    t.after(() => sandbox.close());
    const directInput = join(sandbox.project, "direct.jsonl");
    const hubInput = join(sandbox.project, "hub.jsonl");
    await sandbox.add({ everything: recorded(hubInput) });
    const direct = await Probe.connect(sandbox, recorded(directInput), profile);
    const hub = await Probe.connect(sandbox, sandbox.relay("--server", "everything"), profile);

    const [actual, expected] = await Promise.all([
      cancelACall(hub, hubInput),
      cancelACall(direct, directInput),
    ]);
    assertSame(actual, expected);
  });
}
