import type { Route } from "./routes.ts";

/** A scenario that the hub is known to fail. It must fail exactly these checks. */
export interface Exception {
  scenario: string;
  routes: Route[];
  checks: string[];
  reason: string;
}

export const EXCEPTIONS: Exception[] = [];
