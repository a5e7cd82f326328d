import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { type Entry, requestFor, type Side } from "../../support/tape.ts";
import { type Era, NEW, OLD } from "./eras.ts";

const FOLDER = resolve(
  process.env.PATCHBAY_SPEC_DIR || join(import.meta.dirname, "../../../../shared/spec"),
);

/** The reason to skip validation, if there is one. The schemas are not ours to ship. */
export const NO_SCHEMAS = !existsSync(FOLDER) && `${FOLDER} is absent: set PATCHBAY_SPEC_DIR`;

const EMPTY_RESULTS = ["ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe"];

interface Definition {
  $ref?: string;
  anyOf?: Definition[];
  properties?: {
    method?: { const?: string };
    error?: { allOf?: any[] };
    code?: { const?: number };
  };
}

/** One version's JSON Schema. Each check returns what is wrong, and nothing for a valid message. */
class Schema {
  readonly #ajv = new Ajv2020({ allowUnionTypes: true });
  readonly #definitions: Record<string, Definition>;
  readonly #era: Era;

  constructor(era: Era) {
    const schema = JSON.parse(readFileSync(join(FOLDER, `${era}.json`), "utf8"));
    formats.default(this.#ajv);
    this.#ajv.addSchema(schema, era);
    this.#definitions = schema.$defs;
    this.#era = era;
  }

  call({ from, message }: Entry): string[] {
    const kind = "id" in message ? "Request" : "Notification";
    const name = this.#named(from, kind, message.method);
    if (!name) return [`${this.#era} has no such ${kind.toLowerCase()} from a ${from}`];
    return [...this.#check(`JSONRPC${kind}`, message), ...this.#check(name, message)];
  }

  result({ message }: Entry, request: Entry): string[] {
    const { method } = request.message;
    const name = this.#named(request.from, "Request", method);
    if (!name) return [`${this.#era} has no request ${method}`];
    const envelope = this.#check("JSONRPCResultResponse", message);
    const own = EMPTY_RESULTS.includes(method) ? "EmptyResult" : name.replace(/Request$/, "Result");
    if (this.#era !== NEW) return [...envelope, ...this.#check(own, message.result)];
    // The response's own definition takes either kind, and so almost any object.
    const kinds: Record<string, string> = { complete: own, input_required: "InputRequiredResult" };
    const kind = kinds[message.result?.resultType];
    if (!kind) return ["the result has no known resultType"];
    return [...this.#check(`${own}Response`, message), ...this.#check(kind, message.result)];
  }

  error({ message }: Entry): string[] {
    const specific = Object.entries(this.#definitions).filter(([, { properties }]) =>
      properties?.error?.allOf?.some(
        (part) => part.properties?.code?.const === message.error?.code,
      ),
    );
    const names = ["JSONRPCErrorResponse", ...specific.map(([name]) => name)];
    return names.flatMap((name) => this.#check(name, message));
  }

  /** The definition for a method, among those that this side may send. */
  #named(from: Side, kind: string, method: string): string | undefined {
    const union = `${from === "client" ? "Client" : "Server"}${kind}`;
    const members = this.#definitions[union]?.anyOf?.map(({ $ref }) => $ref!.split("/").at(-1)!);
    // A union with one member is written out in place.
    return (members ?? [union]).find(
      (name) => this.#definitions[name]?.properties?.method?.const === method,
    );
  }

  #check(name: string, value: unknown): string[] {
    const validate = this.#ajv.getSchema(`${this.#era}#/$defs/${name}`);
    if (!validate) return [`${this.#era} does not define ${name}`];
    return validate(value) ? [] : [`not a ${name}: ${this.#ajv.errorsText(validate.errors)}`];
  }
}

const schemas = new Map<Era, Schema>();

function schemaOf(era: Era): Schema {
  if (!schemas.has(era)) schemas.set(era, new Schema(era));
  return schemas.get(era)!;
}

function faultsOf(era: Era, entries: Entry[], index: number): string[] {
  const entry = entries[index]!;
  const { message } = entry;
  // A server's era is found by trying an opening, so either kind of server may get either one.
  if (message.method === "initialize") return schemaOf(OLD).call(entry);
  if (message.method === "server/discover") return schemaOf(NEW).call(entry);
  if ("method" in message) return schemaOf(era).call(entry);
  if ("error" in message) return schemaOf(era).error(entry);
  const request = requestFor(entries, index);
  return request ? schemaOf(era).result(entry, request) : ["the result answers no request"];
}

/** Validates all that one side wrote, each message against the definition for its method. */
export function validate(era: Era, entries: Entry[], writer: Side) {
  const written = [...entries.entries()].filter(([, entry]) => entry.from === writer);
  const faults = written.flatMap(([index, { message }]) =>
    faultsOf(era, entries, index).map((fault) => `${fault} in ${JSON.stringify(message)}`),
  );
  return { count: written.length, faults };
}
