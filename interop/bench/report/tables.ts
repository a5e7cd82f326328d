import type { Route } from "../route.ts";
import { patchbay } from "../routes/patchbay.ts";
import { bestPeer, directValue, figure, moreIsBetter, type Row, verdict } from "../row.ts";

/** Markdown: Patchbay against each target, then what every route measured. */
export function tables(rows: Row[], routes: Route[]): string {
  const compared = rows.filter((row) => row.values.size > 1);
  const inAll = (row: Row): boolean => [...row.values.keys()].some((route) => route.callsOnly);
  const groups = [compared.filter(inAll), compared.filter((row) => !inAll(row))];
  const details = groups.filter((group) => group.length > 0).map((group) => byRoute(group, routes));
  return [targets(rows), ...details].join("\n\n");
}

function targets(rows: Row[]): string {
  const header = ["Measure", "Patchbay", "Direct", "Best peer", "Target", "Result"];
  return markdown(
    header,
    ["---", "---:", "---:", "---", "---", "---"],
    rows.map((row) => {
      const { label, note, unit, values, target } = row;
      const peer = bestPeer(row);
      const bound = target.bound(row);
      const limit = `${moreIsBetter(row) ? "≥" : "≤"} ${figure(bound, unit)}, `;
      const result = verdict(row);
      return [
        note ? `${label} (${note})` : label,
        figure(values.get(patchbay), unit),
        figure(directValue(values), unit),
        peer ? `${figure(peer[1], unit)} (${peer[0].name})` : "-",
        (bound === undefined ? "" : limit) + target.text,
        result === "missed" ? "**missed**" : (result ?? "-"),
      ];
    }),
  );
}

function byRoute(rows: Row[], routes: Route[]): string {
  const measured = routes.filter((route) => rows.some((row) => row.values.has(route)));
  return markdown(
    ["Route", ...rows.map((row) => row.label)],
    ["---", ...rows.map(() => "---:")],
    measured.map((route) => [
      route.name,
      ...rows.map((row) => figure(row.values.get(route), row.unit)),
    ]),
  );
}

function markdown(header: string[], rule: string[], body: string[][]): string {
  return [header, rule, ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
