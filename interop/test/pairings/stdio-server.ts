// Usage: stdio-server.ts ERA FLAGS_FOLDER DELAY_MS
import { setTimeout as sleep } from "node:timers/promises";
import { OLD } from "./eras.ts";
import { Flags } from "./tools.ts";

const [era, folder, delay] = process.argv.slice(2);
await sleep(Number(delay));
const { overStdio } = await (era === OLD ? import("./old-server.ts") : import("./new-server.ts"));
await overStdio(new Flags(folder!));
