// Usage: stub-model.ts COMMAND [ARGUMENT...]. Runs an AI client beside a model that refuses every
// request, and prints the requests' bodies, which hold the tools that the client has on offer.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json, text } from "node:stream/consumers";
import { MODEL_URL } from "./isolation.ts";

const requests: unknown[] = [];
const model = createServer(async (request, response) => {
  requests.push(await json(request));
  // Clients do not retry a 400.
  response.writeHead(400, { "content-type": "application/json" });
  response.end(JSON.stringify({ error: { code: 400, message: "This model is a stub" } }));
}).listen(Number(MODEL_URL.port), MODEL_URL.hostname);
await once(model, "listening");

const [command, ...args] = process.argv.slice(2);
const client = spawn(command!, args, { stdio: ["ignore", "ignore", "pipe"] });
process.on("SIGTERM", () => client.kill());
const errors = await text(client.stderr);
model.close().closeAllConnections();
console.log(JSON.stringify({ requests, errors }));
