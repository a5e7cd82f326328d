import type { Route } from "./route.ts";
import { patchbay } from "./routes/patchbay.ts";

export type Unit = "µs" | "ms" | "calls/s" | "MiB" | "×";

/** One line of the table. */
export interface Row {
  label: string;
  unit: Unit;
  /** NaN for a peer that failed. */
  values: Map<Route, number>;
  target: Target;
  /** The figures that the values were worked out from. */
  note?: string;
}

export interface Target {
  text: string;
  /** What Patchbay's figure is held against, or undefined if that was not measured. */
  bound(row: Row): number | undefined;
}

export function moreIsBetter(row: Row): boolean {
  return row.unit === "calls/s";
}

export function bestPeer(row: Row): [Route, number] | undefined {
  const peers = [...row.values].filter(([route, value]) => route.side === "peer" && !isNaN(value));
  return peers.toSorted(([, a], [, b]) => (moreIsBetter(row) ? b - a : a - b))[0];
}

export function directValue(values: Row["values"]): number | undefined {
  return [...values].find(([route]) => route.side === "direct")?.[1];
}

export function ofBestPeer(factor: number, text: string): Target {
  return { text, bound: (row) => scaled(bestPeer(row)?.[1], factor) };
}

export function ofDirect(factor: number, text: string): Target {
  return { text, bound: (row) => scaled(directValue(row.values), factor) };
}

export function verdict(row: Row): "met" | "missed" | undefined {
  const value = row.values.get(patchbay);
  const bound = row.target.bound(row);
  if (value === undefined || bound === undefined) return undefined;
  return (moreIsBetter(row) ? value >= bound : value <= bound) ? "met" : "missed";
}

export function figure(value: number | undefined, unit: Unit): string {
  if (value === undefined) return "-";
  if (isNaN(value)) return "failed";
  const size = Math.abs(value);
  const decimals = size >= 100 || unit === "µs" ? 0 : size >= 10 || unit === "×" ? 1 : 2;
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return `${value.toLocaleString("en-US", digits)}${unit === "×" ? "" : " "}${unit}`;
}

function scaled(value: number | undefined, factor: number): number | undefined {
  return value === undefined ? undefined : value * factor;
}
