import { setTimeout as sleep } from "node:timers/promises";

// Only there to turn a hang into a failure with a name. No test asserts how long a thing takes.
const PATIENCE_MS = 15_000;

/** Looks until it finds something. */
export async function eventually<T>(
  what: string,
  look: () => T | undefined | false | Promise<T | undefined | false>,
): Promise<T> {
  const deadline = performance.now() + PATIENCE_MS;
  do {
    const found = await look();
    if (found) return found;
    await sleep(20);
  } while (performance.now() < deadline);
  throw new Error(`Gave up waiting for ${what}`);
}
