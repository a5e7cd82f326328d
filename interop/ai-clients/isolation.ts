import type { Launch } from "../support/servers.ts";

// Only root may create a network namespace without a user namespace around it.
const UNSHARE = process.getuid?.() === 0 ? "-n" : "-rn";

// Distributions keep `ip` in folders that a user's PATH may lack.
const LOOPBACK_UP = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';

/** The same program, with no network but a loopback of its own. */
export function isolated(...command: string[]): Launch {
  return { command: "unshare", args: [UNSHARE, "sh", "-c", LOOPBACK_UP, "sh", ...command] };
}

/** Where the stub model listens. Any port is free in a new namespace. */
export const MODEL_URL = new URL("http://127.0.0.1:8099");
