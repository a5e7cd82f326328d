import { lineReader } from "../../support/lines.ts";
import { PROTOCOL_VERSION, type Transport } from "./client.ts";
import { type Body, Http } from "./http.ts";

const JSON_BODY = "Content-Type: application/json\r\n";

/** The HTTP+SSE transport of 2024-11-05: each answer comes on one long stream. */
export function sse(url: URL): Transport {
  return (listener) =>
    new Promise((resolve, reject) => {
      const http = new Http(url, (error) => {
        reject(error);
        listener.failed(error);
      });
      function onEvent(type: string, data: string): void {
        if (type !== "endpoint") return listener.message(data);
        const { pathname, search } = new URL(data, url);
        resolve({
          send: (text) =>
            http.request("POST", pathname + search, JSON_BODY, text, () => ({ data() {} })),
          close: async () => http.close(),
        });
      }
      http.request("GET", url.pathname, "Accept: text/event-stream\r\n", "", () => events(onEvent));
    });
}

/** Streamable HTTP with a session: each answer is the response to its own POST. */
export function streamable(url: URL): Transport {
  return async (listener) => {
    const http = new Http(url, (error) => listener.failed(error));
    const common = `${JSON_BODY}Accept: application/json, text/event-stream\r\n`;
    let headers = common;
    return {
      send(text) {
        http.request("POST", url.pathname, headers, text, ({ header }) => {
          const session = headers === common && header("mcp-session-id");
          if (session) {
            headers += `Mcp-Session-Id: ${session}\r\nMCP-Protocol-Version: ${PROTOCOL_VERSION}\r\n`;
          }
          return header("content-type")?.startsWith("text/event-stream")
            ? events((_, data) => listener.message(data))
            : whole((data) => data.startsWith("{") && listener.message(data));
        });
      },
      close: async () => http.close(),
    };
  };
}

/** Every server here puts a message on one `data` line. */
function events(onEvent: (type: string, data: string) => void): Body {
  let type = "message";
  return {
    data: lineReader((line) => {
      if (line.startsWith("event:")) type = line.slice(6).trim();
      else if (line.startsWith("data:") && line.length > 6)
        onEvent(type, line.slice(5).trimStart());
      else if (line === "") type = "message";
    }),
  };
}

function whole(onBody: (text: string) => void): Body {
  const chunks: Buffer[] = [];
  return {
    data: (chunk) => chunks.push(chunk),
    end: () => onBody(Buffer.concat(chunks).toString()),
  };
}
