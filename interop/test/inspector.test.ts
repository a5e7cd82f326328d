import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { ListToolsResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { textOf } from "../support/client.ts";
import { Sandbox } from "../support/sandbox.ts";
import { referenceServers, type ServerName } from "../support/servers.ts";
import { canIsolate, inspect } from "./support/inspector.ts";

const skip = !canIsolate() && "unshare cannot create a network namespace here";

if (skip && process.env.CI === "true") {
  it("can isolate the Inspector, as it must in CI", () => assert.fail(skip));
}

describe("the Inspector's command line", { skip }, () => {
  const sandbox = new Sandbox();
  const data = sandbox.folder("data");
  before(() => sandbox.add(referenceServers(data)));
  after(() => sandbox.close());

  async function call(options: string[], tool: string, args: object): Promise<string> {
    const request = ["--method", "tools/call", "--tool-name", tool];
    request.push("--tool-args-json", JSON.stringify(args));
    return textOf(await inspect(sandbox, sandbox.relay(...options), request));
  }
  const merged = (server: ServerName, tool: string, args: object) =>
    call([], `${server}__${tool}`, args);
  const single = (server: ServerName, tool: string, args: object) =>
    call(["--server", server], tool, args);

  it("calls server-everything in both views", async () => {
    assert.match(await single("everything", "get-sum", { a: 2, b: 40 }), /is 42\b/);
    assert.equal(await merged("everything", "echo", { message: "hi" }), "Echo: hi");
  });

  it("writes a file in one view and reads it in the other", async () => {
    const path = join(data, "note.txt");
    await single("filesystem", "write_file", { path, content: "inspected" });
    assert.equal(readFileSync(path, "utf8"), "inspected");
    assert.equal(await merged("filesystem", "read_text_file", { path }), "inspected");
  });

  it("creates an entity in one view and finds it in the other", async () => {
    const entities = [{ name: "Ada", entityType: "person", observations: ["wrote notes"] }];
    await single("memory", "create_entities", { entities });
    const found = await merged("memory", "search_nodes", { query: "notes" });
    assert.deepEqual(JSON.parse(found).entities, entities);
  });

  it("lists the tools of all three servers", async () => {
    const listed = await inspect(sandbox, sandbox.relay(), ["--method", "tools/list"]);
    const names = ListToolsResultSchema.parse(listed).tools.map((tool) => tool.name);
    for (const name of ["everything__echo", "filesystem__write_file", "memory__read_graph"]) {
      assert.ok(names.includes(name), `${name} is not among ${names}`);
    }
  });
});
