import assert from "node:assert/strict";
import { describeParity } from "./support/parity.ts";
import type { Payload } from "./support/probe.ts";

const PROMPTS: Record<string, Payload[]> = {
  "simple-prompt": [{}],
  "args-prompt": [{ city: "Zürich" }, { city: "Austin", state: "Texas" }],
  "completable-prompt": [{ department: "Sales", name: "Eve" }],
  "resource-prompt": [
    { resourceType: "Text", resourceId: "1" },
    { resourceType: "Blob", resourceId: "2" },
  ],
};

const PROMPT = { type: "ref/prompt", name: "completable-prompt" };
const COMPLETIONS: Record<string, Payload> = {
  "a prompt's argument": { ref: PROMPT, argument: { name: "department", value: "S" } },
  "an argument that depends on another": {
    ref: PROMPT,
    argument: { name: "name", value: "" },
    context: { arguments: { department: "Sales" } },
  },
  "a template's variable": {
    ref: { type: "ref/resource", uri: "demo://resource/dynamic/text/{resourceId}" },
    argument: { name: "resourceId", value: "7" },
  },
};

const MISTAKES: [string, string, Payload][] = [
  ["an unknown tool", "tools/call", { name: "missing" }],
  ["a tool's bad arguments", "tools/call", { name: "get-sum", arguments: { a: "one" } }],
  ["a call that names no tool", "tools/call", {}],
  [
    "a task's tool called without a task",
    "tools/call",
    { name: "simulate-research-query", arguments: { topic: "haste" } },
  ],
  ["an unknown prompt", "prompts/get", { name: "missing" }],
  ["a prompt's missing argument", "prompts/get", { name: "args-prompt", arguments: {} }],
  ["an unknown resource", "resources/read", { uri: "demo://missing" }],
  ["a template's bad variable", "resources/read", { uri: "demo://resource/dynamic/text/x" }],
  [
    "completing an unknown prompt",
    "completion/complete",
    { ref: { ...PROMPT, name: "missing" }, argument: { name: "a", value: "" } },
  ],
  ["an unknown task", "tasks/get", { taskId: "missing" }],
  ["an unknown task's result", "tasks/result", { taskId: "missing" }],
  ["cancelling an unknown task", "tasks/cancel", { taskId: "missing" }],
  ["an unknown log level", "logging/setLevel", { level: "loud" }],
  ["an unknown method", "missing/method", {}],
];

describeParity("requests", ({ same }) => {
  same("ping", (probe) => probe.result("ping"));

  same("every listed prompt has a case", async (probe) => {
    const names = (await probe.result("prompts/list")).prompts.map((each: Payload) => each.name);
    assert.deepEqual(names.toSorted(), Object.keys(PROMPTS).toSorted());
    return names;
  });

  for (const [name, argumentSets] of Object.entries(PROMPTS)) {
    same(name, (probe) =>
      Promise.all(
        argumentSets.map((args) => probe.result("prompts/get", { name, arguments: args })),
      ),
    );
  }

  same("every listed resource", async (probe) => {
    const { resources } = await probe.result("resources/list");
    assert.notEqual(resources.length, 0);
    return Promise.all(
      resources.map(({ uri }: Payload) => probe.result("resources/read", { uri })),
    );
  });

  same("every resource template", async (probe) => {
    const { resourceTemplates } = await probe.result("resources/templates/list");
    assert.notEqual(resourceTemplates.length, 0);
    return Promise.all(
      resourceTemplates.map(({ uriTemplate }: Payload) =>
        probe.result("resources/read", { uri: uriTemplate.replace("{resourceId}", "3") }),
      ),
    );
  });

  for (const [name, params] of Object.entries(COMPLETIONS)) {
    same(`completion of ${name}`, async (probe) => {
      const result = await probe.result("completion/complete", params);
      assert.notEqual(result.completion.values.length, 0);
      return result;
    });
  }

  for (const [name, method, params] of MISTAKES) {
    same(`the error for ${name}`, async (probe) => {
      const answer = await probe.ask(method, params);
      assert.ok(answer.error ?? answer.result?.isError, JSON.stringify(answer));
      return answer;
    });
  }
});
