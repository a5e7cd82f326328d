import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import type { Entry, Side, Tape } from "../support/tape.ts";
import type { Peer } from "./pairings/clients.ts";
import { type Era, ERAS, NEW, OLD } from "./pairings/eras.ts";
import { Pairing, type Plan } from "./pairings/pairing.ts";
import { NO_SCHEMAS, validate } from "./pairings/schema.ts";
import { QUESTION, STEPS } from "./pairings/tools.ts";
import { eventually } from "./support/eventually.ts";

const TOOLS = ["count", "greet", "grow", "wait"];

for (const client of ERAS) {
  for (const server of ERAS) {
    for (const transport of ["stdio", "HTTP"] as const) {
      for (const view of ["merged", "single"] as const) {
        describePairing({ client, server, transport, view });
      }
    }
  }
}

describe("a server that starts too slowly to answer the hub's probe in time", () => {
  for (const server of ERAS) {
    for (const view of ["merged", "single"] as const) {
      it(`is reached in ${server}, ${view} view`, async (test) => {
        const pairing = new Pairing({
          client: NEW,
          server,
          transport: "stdio",
          view,
          startDelayMs: 2500,
        });
        test.after(() => pairing.close());
        const client = await pairing.connect();
        assert.equal(await client.call(pairing.tool("greet")), "Hello, Ada");
        assert.deepEqual(erasAgreed(pairing.back), [server]);
      });
    }
  }
});

function describePairing(plan: Plan): void {
  describe(`a ${plan.client} client and a ${plan.server} server over ${plan.transport}, ${plan.view} view`, () => {
    let pairing: Pairing;
    let client: Peer;

    before(async () => {
      pairing = new Pairing(plan);
      client = await pairing.connect();
    });
    after(() => pairing.close());

    async function assertTools(names: string[]): Promise<void> {
      // A server that is slow to start is left out of the first list.
      const listed = await eventually("the tools", async () => {
        const found = await client.toolNames();
        return found.length > 0 && found;
      });
      assert.deepEqual(listed.toSorted(), names.map((name) => pairing.tool(name)).toSorted());
    }

    it("list the tools", () => assertTools(TOOLS));

    it("complete an elicitation", async () => {
      assert.equal(await client.call(pairing.tool("greet")), "Hello, Ada");
      const asked = client.questions.map(({ message, requestedSchema }) => ({
        message,
        requestedSchema,
      }));
      assert.deepEqual(asked, [QUESTION]);
    });

    it("report progress", async () => {
      const heard: object[] = [];
      const onprogress = (step: object) => {
        if (heard.push(step) === STEPS.length) pairing.flags.raise("progress heard");
      };
      assert.equal(await client.call(pairing.tool("count"), { onprogress }), "count ran");
      assert.deepEqual(heard, STEPS);
    });

    it("cancel a call, and the server sees it", async () => {
      const cancel = new AbortController();
      const call = client.call(pairing.tool("wait"), { signal: cancel.signal });
      await Promise.race([call, pairing.flags.raised("waiting")]);
      assert.ok(!pairing.flags.isRaised("cancelled"));
      cancel.abort(new Error("No longer needed"));
      await assert.rejects(call, /No longer needed/);
      await pairing.flags.raised("cancelled");
    });

    it("announce a list change", async () => {
      let changes = 0;
      await client.onToolsChanged(() => changes++);
      assert.equal(await client.call(pairing.tool("grow")), "grow ran");
      await eventually("the list change", () => changes > 0);
      await assertTools([...TOOLS, "grown"]);
    });

    it("each speak only their own era", () => {
      assert.deepEqual(erasAgreed(pairing.front), [plan.client]);
      assert.deepEqual(erasAgreed(pairing.back), [plan.server]);
    });

    it("get only valid messages from the hub", { skip: NO_SCHEMAS }, async (test) => {
      await pairing.hangUp();
      const toClient = validate(plan.client, pairing.front.entries(), "server");
      const toServer = validate(plan.server, pairing.back.entries(), "client");
      test.diagnostic(`validated ${toClient.count} to the client, ${toServer.count} to the server`);
      assert.deepEqual([...toClient.faults, ...toServer.faults], []);
      assert.ok(toClient.count > TOOLS.length && toServer.count > TOOLS.length);
    });
  });
}

/** The versions that tool calls were made in: by their own word, or else by the handshake's. */
function erasAgreed(tape: Tape): string[] {
  const messages = tape.entries().map((entry) => entry.message);
  const handshakes = messages.flatMap(({ result }) => result?.protocolVersion ?? []);
  const calls = messages
    .filter(({ method }) => method === "tools/call")
    .flatMap(({ params }) => params["_meta"]?.["io.modelcontextprotocol/protocolVersion"] ?? []);
  return [...new Set<string>([...handshakes, ...calls])];
}

function said(from: Side, message: object): Entry {
  return { link: "planted", from, message: { jsonrpc: "2.0", ...message } };
}

function faultsOfResult(era: Era, method: string, result: object): string {
  const entries = [said("client", { id: 1, method }), said("server", { id: 1, result })];
  return validate(era, entries, "server").faults.join();
}

function faultsOfCall(era: Era, from: Side, message: object): string {
  return validate(era, [said(from, message)], from).faults.join();
}

describe("the validator", { skip: NO_SCHEMAS }, () => {
  for (const era of ERAS) {
    it(`rejects a ${era} result that belongs to another method`, () => {
      const result = { resultType: "complete", content: [] };
      assert.equal(faultsOfResult(era, "tools/call", result), "");
      assert.match(faultsOfResult(era, "tools/list", result), /not a ListToolsResult/);
    });

    it(`rejects a ${era} tool result with a broken block`, () => {
      const result = { resultType: "complete", content: [{ type: "text" }] };
      assert.match(faultsOfResult(era, "tools/call", result), /not a CallToolResult/);
    });

    it(`rejects a ${era} progress report without a token`, () => {
      const report = (params: object) =>
        faultsOfCall(era, "server", { method: "notifications/progress", params });
      assert.equal(report({ progress: 1, progressToken: 0 }), "");
      assert.match(report({ progress: 1 }), /not a ProgressNotification/);
    });
  }

  it("rejects a message of the other era", () => {
    const list = { id: 1, method: "tools/list", params: {} };
    assert.equal(faultsOfCall(OLD, "client", list), "");
    assert.match(faultsOfCall(NEW, "client", list), /_meta/);
    assert.match(faultsOfResult(NEW, "tools/call", { content: [] }), /resultType/);
    const question = { id: 1, method: "elicitation/create", params: QUESTION };
    assert.equal(faultsOfCall(OLD, "server", question), "");
    assert.match(faultsOfCall(NEW, "server", question), /no such request/);
  });
});
