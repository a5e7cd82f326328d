import assert from "node:assert/strict";
import { textOf } from "../../support/client.ts";
import type { Scenario } from "./parity.ts";
import type { Payload, Probe } from "./probe.ts";

/** Calls a tool once for each set of arguments, and records what the server asked in return. */
function calls(tool: string, ...argumentSets: Payload[]): Record<string, Scenario> {
  const scenario = async (probe: Probe) => {
    const results = [];
    for (const args of argumentSets) results.push(await probe.call(tool, args));
    return [results, probe.heard("sampling/createMessage"), probe.heard("elicitation/create")];
  };
  return { [tool]: scenario };
}

/** The tools that every client gets. */
export const COMMON_TOOLS: Record<string, Scenario> = {
  ...calls(
    "echo",
    { message: 'Grüße "世界" 🎛 \n\u0000\u2028\\' },
    { message: "x".repeat(300_000) },
  ),
  ...calls(
    "get-annotated-message",
    { messageType: "error" },
    { messageType: "success", includeImage: true },
    { messageType: "debug" },
  ),
  ...calls("get-resource-links", { count: 4 }),
  ...calls("get-resource-reference", { resourceType: "Text" }, { resourceType: "Blob" }),
  ...calls("get-structured-content", { location: "Chicago" }),
  ...calls("get-sum", { a: 0.1, b: 0.2 }, { a: 1e300, b: -1 }),
  ...calls("get-tiny-image", {}),
  // Without `data`, this tool downloads a file.
  ...calls(
    "gzip-file-as-resource",
    { name: "link.gz", data: "data:text/plain,hello", outputType: "resourceLink" },
    { name: "inline.gz", data: "data:text/plain,hello", outputType: "resource" },
  ),
  ...calls("trigger-long-running-operation", { duration: 0.02, steps: 2 }),

  // The hub gives a server a fixed set of variables on purpose, so only one of them is compared.
  "get-env": async (probe) => JSON.parse(textOf(await probe.call("get-env"))).HOME,

  "toggle-simulated-logging": async (probe) => {
    const started = await probe.call("toggle-simulated-logging");
    // The server picks the level at random, and words the message after it.
    const { level, data, ...rest } = await probe.hear("notifications/message");
    assert.match(data, new RegExp(`^${level}`, "i"));
    return [started, rest, await probe.call("toggle-simulated-logging")];
  },

  "toggle-subscriber-updates": async (probe) => [
    await probe.call("toggle-subscriber-updates"),
    await probe.call("toggle-subscriber-updates"),
  ],

  // For a client that can answer, an ambiguous topic brings a question in the middle of the task.
  "simulate-research-query": async (probe) => {
    const created = await probe.result("tools/call", {
      name: "simulate-research-query",
      arguments: { topic: "hubs", ambiguous: true },
      task: { ttl: 60_000 },
    });
    const { taskId } = created.task;
    const report = await probe.result("tasks/result", { taskId });
    const task = await probe.result("tasks/get", { taskId });
    assert.equal(task.status, "completed");
    await probe.hear("notifications/tasks/status", ({ status }) => status === "completed");
    const statuses = probe.heard("notifications/tasks/status");
    return [created, report, task, statuses, probe.heard("elicitation/create")];
  },
};

/** The tools that the server adds for a client with all capabilities. */
export const CAPABILITY_TOOLS: Record<string, Scenario> = {
  ...calls("get-roots-list", {}),
  ...calls("trigger-sampling-request", { prompt: "Say something", maxTokens: 7 }),
  ...calls("trigger-sampling-request-async", { prompt: "Say it later" }),
  ...calls("trigger-elicitation-request", {}),
  ...calls("trigger-elicitation-request-async", {}),
  // The address is only shown to the client, which opens nothing.
  ...calls(
    "trigger-url-elicitation",
    { url: "https://example.invalid/login" },
    { url: "https://example.invalid/login", message: "decline", elicitationId: "given" },
  ),
};
