import { SERVER_NAMES } from "../support/servers.ts";
import { pss, withDescendants } from "./pss.ts";
import { type Route, type Session, useEveryServer } from "./route.ts";
import type { Row } from "./table.ts";

const CLIENTS = 5;

interface Footprint {
  total: number;
  idleHub?: number;
  relay?: number;
}

export async function memory(routes: Route[]): Promise<Row[]> {
  // One route at a time: two that ran together would split the cost of Node's own pages.
  for (const route of routes) await route.stopHub();
  const footprints: Footprint[] = [];
  for (const route of routes) footprints.push(await footprint(route));

  const row = (label: string, part: keyof Footprint): Row => ({
    label: `Memory, ${label}`,
    unit: "MiB",
    values: footprints.map((each) => each[part]),
  });
  return [
    row(`${CLIENTS} clients × ${SERVER_NAMES.length} servers, all used`, "total"),
    row(`one relay of those ${CLIENTS}`, "relay"),
    row("idle hub alone", "idleHub"),
  ];
}

async function footprint(route: Route): Promise<Footprint> {
  const first = await route.open();
  await first.listTools();
  await first.close();
  const hub = await route.hubPids();
  const idleHub = hub.length > 0 ? pss(hub) : undefined;

  const sessions: Session[] = [];
  while (sessions.length < CLIENTS) {
    const session = await route.open();
    await session.listTools();
    await useEveryServer(session);
    sessions.push(session);
  }
  const total = pss(withDescendants([...hub, ...sessions.flatMap((session) => session.pids)]));
  const relay = hub.length > 0 ? pss(sessions[0].pids) : undefined;

  await Promise.all(sessions.map((session) => session.close()));
  await route.stopHub();
  return { total, idleHub, relay };
}
