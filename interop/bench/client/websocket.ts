import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type { Transport } from "./client.ts";
import { dial } from "./http.ts";

const FINAL_TEXT = 0x81;
const MASKED = 0x80;

/** Not a transport of MCP's, but supergateway's fastest. It sends each message as one frame. */
export function websocket(url: URL): Transport {
  return async (listener) => {
    const socket = dial(url);
    socket.on("error", (error) => listener.failed(error));
    socket.on("close", () => listener.failed(new Error("The WebSocket closed")));
    socket.write(
      `GET ${url.pathname} HTTP/1.1\r\nHost: ${url.host}\r\nConnection: Upgrade\r\n` +
        `Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n` +
        `Sec-WebSocket-Key: ${randomBytes(16).toString("base64")}\r\n\r\n`,
    );
    const head = String((await once(socket, "data"))[0]);
    if (!head.startsWith("HTTP/1.1 101")) throw new Error(`No WebSocket at ${url}: ${head}`);
    socket.on(
      "data",
      frameReader((text) => listener.message(text)),
    );
    return {
      send: (text) => socket.write(frame(text)),
      close: async () => void socket.destroy(),
    };
  };
}

/** For a request under 64 KiB. The mask is zero, which spares both ends the masking. */
function frame(text: string): Buffer {
  const payload = Buffer.from(text);
  const { length } = payload;
  const size = length < 126 ? [MASKED | length] : [MASKED | 126, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([FINAL_TEXT, ...size, 0, 0, 0, 0]), payload]);
}

function frameReader(onText: (text: string) => void): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  let held = 0;
  let needed = 2;
  return (chunk) => {
    chunks.push(chunk);
    held += chunk.length;
    while (held >= needed) {
      const bytes = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
      chunks = [bytes];
      const start = bytes[1] < 126 ? 2 : bytes[1] === 126 ? 4 : 10;
      needed = held < start ? start : start + payloadLength(bytes);
      if (held < needed) return;
      if (bytes[0] === FINAL_TEXT) onText(bytes.toString("utf8", start, needed));
      held -= needed;
      chunks = held === 0 ? [] : [bytes.subarray(needed)];
      needed = 2;
    }
  };
}

function payloadLength(head: Buffer): number {
  if (head[1] < 126) return head[1];
  return head[1] === 126 ? head.readUInt16BE(2) : Number(head.readBigUInt64BE(2));
}
