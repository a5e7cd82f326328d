import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import {
  CallToolResultSchema,
  ListRootsRequestSchema,
  type Root,
} from "@modelcontextprotocol/sdk/types.js";

export const CLIENT_INFO = { name: "patchbay-interop", version: "1.0.0" };

export function plainClient(): Client {
  return new Client(CLIENT_INFO);
}

export function rootAt(folder: string): Root {
  return { uri: pathToFileURL(folder).href, name: `Root at ${folder}` };
}

export function clientWithRoots(...folders: string[]): Client {
  const client = new Client(CLIENT_INFO, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: folders.map(rootAt) }));
  return client;
}

/** The text of a tool's result. Throws if the tool reported an error. */
export function textOf(result: unknown): string {
  const { content, isError } = CallToolResultSchema.parse(result);
  const text = content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
  if (isError) throw new Error(`The tool failed: ${text}`);
  return text;
}

export async function callForText(
  client: Client,
  name: string,
  args: Record<string, unknown> = {},
): Promise<string> {
  return textOf(await client.callTool({ name, arguments: args }));
}
