// The client that the conformance suite runs for each scenario: node client.ts URL
//
// It is only the user, the browser and an AI client on stdio, of the scenario's protocol era. So
// the HTTP and OAuth that the suite sees are Patchbay's own work.
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

interface Message {
  id?: number | string;
  method?: string;
  params?: { requestedSchema?: { properties?: Record<string, { default?: unknown }> } };
  result?: Result;
  error?: { message: string };
}

interface Result {
  resultType?: string;
  inputRequests?: Record<string, Message>;
  requestState?: string;
}

interface Tool {
  name: string;
  inputSchema: unknown;
}

interface Context {
  client_id?: string;
  client_secret?: string;
  toolCalls?: { name: string; arguments: object }[];
}

const NAME = "suite";
const MAX_LOGINS = 3;
const CAPABILITIES = { elicitation: {}, sampling: {} };
const INFO = { name: "conformance-driver", version: "1" };

/** The scenarios in which the login must fail, and the code that it must fail with. */
const REFUSALS: Record<string, string> = {
  "auth/resource-mismatch": "resource_mismatch",
  "auth/metadata-issuer-mismatch": "issuer_mismatch",
  "auth/iss-supported-missing": "issuer_mismatch",
  "auth/iss-wrong-issuer": "issuer_mismatch",
  "auth/iss-unexpected": "issuer_mismatch",
  "auth/iss-normalized": "issuer_mismatch",
};

const url = process.argv[2] ?? "";
const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? "";
const version = process.env.MCP_CONFORMANCE_PROTOCOL_VERSION ?? "2025-11-25";
const stateless = version >= "2026-07-28";
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}") as Context;
const command =
  process.env.PATCHBAY_COMMAND ??
  join(import.meta.dirname, "../../mcp-app/target/image/bin/patchbay");

// Under /tmp, because a socket's path has to be short.
const home = mkdtempSync("/tmp/patchbay-conformance-");
const env = {
  PATH: process.env.PATH,
  HOME: home,
  PATCHBAY_HOME: join(home, "patchbay"),
  PATCHBAY_SOCKET_DIR: join(home, "sockets"),
  // A hub that lives for a second only loses time to the optimizing compiler.
  PATCHBAY_JAVA_OPTS: "-XX:TieredStopAtLevel=1",
  CLIENT_SECRET: context.client_secret,
};
const children: ChildProcessWithoutNullStreams[] = [];
let logins = 0;

function start(...args: string[]): ChildProcessWithoutNullStreams {
  const child = spawn(command, args, { env, cwd: home });
  children.push(child);
  return child;
}

async function run(...args: string[]): Promise<string> {
  const child = start(...args);
  const [out, err] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  if (child.exitCode !== 0) throw new Error(`patchbay ${args[0]} failed: ${out}${err}`);
  return out;
}

async function add(): Promise<void> {
  const options = [];
  if (context.client_id) options.push("--client-id", context.client_id);
  if (context.client_secret) options.push("--client-secret-env", "CLIENT_SECRET");
  if (scenario === "auth/basic-cimd") {
    // The suite compares this address, and nobody fetches it.
    options.push("--client-metadata-url", "https://conformance-test.local/client-metadata.json");
  }
  await run("add", NAME, "--url", url, ...options);
}

/** Logs in as a user who approves, and returns the code of the failure if there is one. */
async function login(): Promise<string | undefined> {
  logins++;
  const child = start("login", NAME, "--no-browser", "--json");
  const output = text(child.stdout);
  for await (const line of createInterface(child.stderr)) {
    if (line.startsWith("http")) await (await fetch(line)).text();
  }
  const { error } = JSON.parse(await output) as { error?: { code: string; message: string } };
  if (error) console.error(error.message);
  return error?.code;
}

async function mustLogIn(): Promise<void> {
  const failure = await login();
  if (failure) throw new Error(`the login failed with ${failure}`);
}

/** Accepts a form with its defaults. Filling those in is the job of whoever shows the form. */
function accept(question: Message): object {
  const fields = Object.entries(question.params?.requestedSchema?.properties ?? {});
  const content = Object.fromEntries(fields.map(([key, field]) => [key, field.default ?? true]));
  return { action: "accept", content };
}

/** An AI client on `patchbay connect`, whose user logs in when an error says to. */
class Client {
  readonly #relay = start("connect", "--server", NAME);
  readonly #waiting = new Map<Message["id"], (response: Message) => void>();
  #lastId = 0;

  static async connect(): Promise<Client> {
    const client = new Client();
    client.#relay.stderr.pipe(process.stderr);
    createInterface(client.#relay.stdout).on("line", (line) =>
      client.#receive(JSON.parse(line) as Message),
    );
    if (stateless) {
      await client.request("server/discover");
    } else {
      const hello = { protocolVersion: version, capabilities: CAPABILITIES, clientInfo: INFO };
      await client.request("initialize", hello);
      client.#send({ method: "notifications/initialized" });
    }
    return client;
  }

  async request<T>(method: string, params: object = {}): Promise<T> {
    let result = await this.#round(method, params);
    while (result.resultType === "input_required") {
      const questions = Object.entries(result.inputRequests ?? {});
      const inputResponses = Object.fromEntries(questions.map(([key, q]) => [key, accept(q)]));
      const { requestState } = result;
      result = await this.#round(method, { ...params, inputResponses, requestState });
    }
    return result as T;
  }

  async #round(method: string, params: object): Promise<Result> {
    const meta = {
      "io.modelcontextprotocol/protocolVersion": version,
      "io.modelcontextprotocol/clientCapabilities": CAPABILITIES,
      "io.modelcontextprotocol/clientInfo": INFO,
    };
    for (;;) {
      const id = ++this.#lastId;
      const { result, error } = await new Promise<Message>((resolve) => {
        this.#waiting.set(id, resolve);
        this.#send({ id, method, params: stateless ? { ...params, _meta: meta } : params });
      });
      if (!error) return result ?? {};
      if (!error.message.includes(`patchbay login ${NAME}`) || logins >= MAX_LOGINS) {
        throw new Error(`${method} failed: ${error.message}`);
      }
      await mustLogIn();
    }
  }

  async tools(): Promise<Tool[]> {
    return (await this.request<{ tools: Tool[] }>("tools/list")).tools;
  }

  async call(name: string, args: object = {}): Promise<void> {
    await this.request("tools/call", { name, arguments: args });
  }

  #receive(message: Message): void {
    if (message.method === undefined) {
      this.#waiting.get(message.id)?.(message);
    } else if (message.method === "elicitation/create") {
      this.#send({ id: message.id, result: accept(message) });
    } else if (message.id !== undefined) {
      this.#send({ id: message.id, error: { code: -32601, message: "Method not found" } });
    }
  }

  #send(message: object): void {
    this.#relay.stdin.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  }
}

async function exercise(client: Client): Promise<void> {
  const tools = await client.tools();
  switch (scenario) {
    case "initialize":
    case "request-metadata":
    case "json-schema-ref-no-deref":
      return;
    case "tools_call":
      return client.call("add_numbers", { a: 2, b: 3 });
    case "json-schema-2020-12-preservation": {
      const schema = tools.find((tool) => tool.name === "json_schema_2020_12_tool")?.inputSchema;
      return client.call("json_schema_echo", { schema });
    }
    case "http-custom-headers":
      for (const call of context.toolCalls ?? []) await client.call(call.name, call.arguments);
      return;
    case "http-invalid-tool-headers":
      for (const tool of tools) await client.call(tool.name, { region: "us-west1" });
      return;
    case "sep-2322-client-request-state":
      // At once, so that one call's state has the chance to stray into another.
      await Promise.all(tools.map((tool) => client.call(tool.name)));
      return;
    case "http-standard-headers":
      await readResourcesAndPrompts(client);
  }
  if (tools.length === 0) throw new Error("the server's tools are missing");
  for (const tool of tools) await client.call(tool.name);
}

async function readResourcesAndPrompts(client: Client): Promise<void> {
  const { resources } = await client.request<{ resources: { uri: string }[] }>("resources/list");
  for (const { uri } of resources) await client.request("resources/read", { uri });
  const { prompts } = await client.request<{ prompts: { name: string }[] }>("prompts/list");
  for (const { name } of prompts) await client.request("prompts/get", { name });
}

async function play(): Promise<void> {
  await add();
  const refusal = REFUSALS[scenario];
  if (refusal) {
    const failure = await login();
    if (failure !== refusal) throw new Error(`the login ended with ${failure}, not ${refusal}`);
    return;
  }
  if (scenario.startsWith("auth/")) await mustLogIn();
  try {
    await exercise(await Client.connect());
  } catch (error) {
    // No scope satisfies that server. The hub has to give up, and leave the retries to the user.
    if (scenario !== "auth/scope-retry-limit" || logins === 1) throw error;
  }
}

async function giveUp(): Promise<never> {
  await Promise.race([
    once(process, "SIGTERM"),
    once(process, "SIGINT"),
    new Promise((resolve) => setTimeout(resolve, 60_000)),
  ]);
  throw new Error("the scenario did not end");
}

let status = 0;
try {
  await Promise.race([play(), giveUp()]);
} catch (error) {
  status = 1;
  console.error(error, await run("logs").catch(String), await run("logs", NAME).catch(String));
} finally {
  // First, because a relay would start the hub again.
  for (const child of children) child.kill();
  await run("stop");
  rmSync(home, { recursive: true });
}
process.exit(status);
