import { connect, type Socket } from "node:net";

export interface Head {
  status: number;
  header(name: string): string | undefined;
}

/** Takes a response's body as it arrives. */
export interface Body {
  data(chunk: Buffer): void;
  end?(): void;
}

type Reader = (head: Head) => Body;

// Node's servers close a connection after 5 idle seconds, and a request must not race with that.
const MAX_IDLE_MS = 4000;

/** HTTP/1.1 on kept-alive sockets. It costs a fraction of `fetch` or `node:http`. */
export class Http {
  readonly #origin: URL;
  readonly #failed: (error: Error) => void;
  readonly #connections = new Set<Connection>();

  constructor(origin: URL, failed: (error: Error) => void) {
    this.#origin = origin;
    this.#failed = failed;
  }

  request(method: string, path: string, headers: string, body: string, reader: Reader): void {
    const text =
      `${method} ${path} HTTP/1.1\r\nHost: ${this.#origin.host}\r\n${headers}` +
      `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
    this.#free().exchange(text, (head) => {
      if (head.status >= 400) this.#failed(new Error(`${method} ${path}: status ${head.status}`));
      return head.status >= 400 ? { data() {} } : reader(head);
    });
  }

  close(): void {
    for (const connection of this.#connections) connection.socket.destroy();
  }

  #free(): Connection {
    for (const connection of this.#connections) if (connection.reusable) return connection;
    const connection = new Connection(dial(this.#origin));
    this.#connections.add(connection);
    let cause: Error | undefined;
    connection.socket.on("error", (error) => (cause = error));
    connection.socket.on("close", () => {
      this.#connections.delete(connection);
      if (connection.busy)
        this.#failed(cause ?? new Error("The connection closed in mid-response"));
    });
    return connection;
  }
}

export function dial({ hostname, port }: URL): Socket {
  return connect({ host: hostname, port: Number(port), noDelay: true });
}

class Connection {
  readonly socket: Socket;
  #reader?: Reader;
  #body?: Body;
  #chunked = false;
  /** Bytes to come of the body, or of its present chunk. */
  #remaining = 0;
  #unread: Buffer = Buffer.alloc(0);
  #idleSince = 0;

  constructor(socket: Socket) {
    this.socket = socket;
    socket.on("data", (chunk: Buffer) => {
      this.#unread = this.#unread.length === 0 ? chunk : Buffer.concat([this.#unread, chunk]);
      while (this.#unread.length > 0 && this.#advance());
    });
  }

  get busy(): boolean {
    return this.#reader !== undefined;
  }

  get reusable(): boolean {
    return !this.busy && this.socket.writable && performance.now() - this.#idleSince < MAX_IDLE_MS;
  }

  exchange(request: string, reader: Reader): void {
    this.#reader = reader;
    this.socket.write(request);
  }

  /** False if more bytes are needed. */
  #advance(): boolean {
    if (!this.#body) return this.#readHead();
    if (this.#remaining === 0) return this.#readChunkSize();
    const data = this.#take(Math.min(this.#remaining, this.#unread.length));
    this.#remaining -= data.length;
    this.#body.data(data);
    if (this.#remaining === 0 && !this.#chunked) this.#finish();
    return true;
  }

  #readHead(): boolean {
    const end = this.#unread.indexOf("\r\n\r\n");
    if (end < 0) return false;
    const text = this.#take(end + 4).toString("latin1");
    const lowered = text.toLowerCase();
    function header(name: string): string | undefined {
      const at = lowered.indexOf(`\r\n${name}:`);
      return at < 0
        ? undefined
        : text.slice(at + name.length + 3, text.indexOf("\r", at + 2)).trim();
    }
    this.#chunked = header("transfer-encoding") === "chunked";
    this.#remaining = Number(header("content-length") ?? 0);
    this.#body = this.#reader!({ status: Number(text.slice(9, 12)), header });
    if (this.#remaining === 0 && !this.#chunked) this.#finish();
    return true;
  }

  #readChunkSize(): boolean {
    // Past the line end that closes the chunk before, which parseInt skips as white space.
    const end = this.#unread.indexOf("\r\n", 1);
    if (end < 0) return false;
    const size = parseInt(this.#unread.toString("latin1", 0, end), 16);
    const length = end + (size === 0 ? 4 : 2);
    if (this.#unread.length < length) return false;
    this.#take(length);
    this.#remaining = size;
    if (size === 0) this.#finish();
    return true;
  }

  #take(length: number): Buffer {
    const taken = this.#unread.subarray(0, length);
    this.#unread = this.#unread.subarray(length);
    return taken;
  }

  #finish(): void {
    const body = this.#body!;
    this.#reader = this.#body = undefined;
    this.#idleSince = performance.now();
    body.end?.();
  }
}
