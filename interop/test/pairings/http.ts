import { once } from "node:events";
import { createServer, request, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { Tape } from "../../support/tape.ts";

export interface Endpoint {
  url: URL;
  close(): void;
}

export async function listen(listener: RequestListener): Promise<Endpoint> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`),
    close: () => server.close().closeAllConnections(),
  };
}

/** Serves a handler of web requests, whose signal fires when the client hangs up. */
export function listenForFetch(handle: (request: Request) => Promise<Response>): Promise<Endpoint> {
  return listen(async (incoming, outgoing) => {
    const hangUp = new AbortController();
    outgoing.on("close", () => outgoing.writableFinished || hangUp.abort());
    const response = await handle(
      new Request(`http://${incoming.headers.host}${incoming.url}`, {
        method: incoming.method,
        headers: incoming.headers as Record<string, string>,
        body: (await text(incoming)) || undefined,
        signal: hangUp.signal,
      }),
    );
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
    // It fails when the client hangs up, which is how the new era cancels.
    await pipeline(Readable.from(response.body ?? []), outgoing).catch(() => outgoing.destroy());
  });
}

/** A proxy that records the messages to and from `target`, and passes a hang-up on. */
export function recordingProxy(tape: Tape, target: URL): Promise<Endpoint> {
  let exchanges = 0;
  return listen(async (incoming, outgoing) => {
    const link = String(exchanges++);
    const body = await text(incoming);
    if (body) tape.record(link, "client", body);
    const headers = { ...incoming.headers, host: target.host };
    const onward = request(target, { method: incoming.method, headers, agent: false });
    outgoing.on("close", () => onward.destroy());
    onward.on("error", () => outgoing.destroy());
    onward.on("response", async (reply) => {
      outgoing.writeHead(reply.statusCode!, reply.headers).flushHeaders();
      const record = (message: string) => message && tape.record(link, "server", message);
      try {
        if (reply.headers["content-type"]?.startsWith("text/event-stream")) {
          const data: string[] = [];
          for await (const line of createInterface({ input: reply })) {
            if (line.startsWith("data:")) data.push(line.slice("data:".length));
            if (line === "") record(data.splice(0).join("\n").trim());
            outgoing.write(`${line}\n`);
          }
          outgoing.end();
        } else {
          const whole = await text(reply);
          record(whole);
          outgoing.end(whole);
        }
      } catch {
        outgoing.destroy();
      }
    });
    onward.end(body);
  });
}
