import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTaskStore } from "@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js";
import type { RequestTaskStore } from "@modelcontextprotocol/sdk/shared/protocol.js";
import {
  CreateMessageRequestSchema,
  type ElicitRequest,
  ElicitRequestSchema,
  type ElicitResult,
  ListRootsRequestSchema,
  type Result,
  type Root,
} from "@modelcontextprotocol/sdk/types.js";
import { CLIENT_INFO } from "../../support/client.ts";

/** A client that offers every capability, and answers each question the same way every time. */
export function capableClient(roots: () => Root[]): Client {
  const taskStore = new InMemoryTaskStore();
  const client = new Client(CLIENT_INFO, {
    taskStore,
    capabilities: {
      roots: { listChanged: true },
      sampling: {},
      elicitation: { form: {}, url: {} },
      tasks: {
        list: {},
        cancel: {},
        requests: { sampling: { createMessage: {} }, elicitation: { create: {} } },
      },
    },
  });
  // The SDK has only this callback, and the store's timers would keep the process alive.
  client.onclose = () => taskStore.cleanup();

  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: roots() }));
  client.setRequestHandler(CreateMessageRequestSchema, ({ params }, extra) => {
    if (JSON.stringify(params.messages).includes("refuse")) throw new Error("The user refused");
    const sample = {
      model: "fixed",
      role: "assistant",
      content: { type: "text", text: "Sampled" },
    };
    return params.task ? asTask(sample, extra.taskStore!) : sample;
  });
  client.setRequestHandler(ElicitRequestSchema, ({ params }, extra) =>
    params.task ? asTask(fillIn(params), extra.taskStore!) : fillIn(params),
  );
  return client;
}

function fillIn(params: ElicitRequest["params"]): ElicitResult {
  if (params.mode === "url") return { action: params.message === "decline" ? "decline" : "accept" };
  const asksForMeaning = "interpretation" in params.requestedSchema.properties;
  return {
    action: "accept",
    content: asksForMeaning ? { interpretation: "historical" } : { name: "Ada" },
  };
}

async function asTask(result: Result, store: RequestTaskStore) {
  // Copied while still "working", so that the server has to poll the client for the outcome.
  const task = { ...(await store.createTask({ ttl: 60_000 })) };
  await store.storeTaskResult(task.taskId, "completed", result);
  return { task };
}
