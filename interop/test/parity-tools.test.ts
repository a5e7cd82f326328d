import assert from "node:assert/strict";
import { describeParity } from "./support/parity.ts";
import type { Payload } from "./support/probe.ts";
import { CAPABILITY_TOOLS, COMMON_TOOLS } from "./support/tool-cases.ts";

describeParity("tools", ({ profile, same }) => {
  const capable = profile === "all capabilities";
  const cases = { ...COMMON_TOOLS, ...(capable ? CAPABILITY_TOOLS : {}) };

  same("every listed tool has a case", async (probe) => {
    const names = (await probe.result("tools/list")).tools.map((tool: Payload) => tool.name);
    assert.deepEqual(names.toSorted(), Object.keys(cases).toSorted());
    return names;
  });

  for (const [tool, scenario] of Object.entries(cases)) same(tool, scenario);

  if (capable) {
    same("sampling that the client refuses", (probe) =>
      probe.ask("tools/call", {
        name: "trigger-sampling-request",
        arguments: { prompt: "refuse" },
      }),
    );

    same("the error that asks for a URL elicitation", async (probe) => {
      const answer = await probe.ask("tools/call", {
        name: "trigger-url-elicitation",
        arguments: { url: "https://example.invalid/login", errorPath: true },
      });
      assert.equal(answer.error?.code, -32042);
      return answer;
    });
  }

  same("listing and cancelling a task", async (probe) => {
    const { task } = await probe.result("tools/call", {
      name: "simulate-research-query",
      arguments: { topic: "patience" },
      task: {},
    });
    const id = { taskId: task.taskId };
    const cancelled = await probe.result("tasks/cancel", id);
    assert.equal(cancelled.status, "cancelled");
    const list = await probe.result("tasks/list");
    assert.ok(list.tasks.some((each: Payload) => each.taskId === task.taskId));
    const afterwards = [];
    for (const method of ["tasks/get", "tasks/result", "tasks/cancel"]) {
      afterwards.push(await probe.ask(method, id));
    }
    return [cancelled, list, afterwards];
  });
});
