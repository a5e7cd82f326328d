import { spawnSync } from "node:child_process";

const INSIDE = "PATCHBAY_INTEROP_ISOLATED";

// The shell stays as process 1, to collect orphans. Distributions keep `ip` outside a user's PATH.
const INIT = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && "$@"; exit $?';

/**
 * Runs this program again with mounts, process ids and a network of its own, and exits with its
 * status; in that second run it returns. There the program reaches only its own loopback, can
 * signal only what it started, and leaves no process behind.
 */
export function isolate(): void {
  if (process.env[INSIDE]) return;
  // Only root may create these without a user namespace around them.
  const user = process.getuid?.() === 0 ? [] : ["--map-root-user"];
  const namespaces = [...user, "--net", "--pid", "--mount-proc", "--kill-child"];
  const program = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const { status, error } = spawnSync(
    "unshare",
    [...namespaces, "sh", "-c", INIT, "sh", ...program],
    {
      stdio: "inherit",
      env: { ...process.env, [INSIDE]: "1" },
    },
  );
  if (error) throw new Error("This needs Linux, with unshare and ip", { cause: error });
  process.exit(status ?? 1);
}
