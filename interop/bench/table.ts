export interface Row {
  label: string;
  unit: "ms" | "MiB";
  /** One for each route, or undefined where a route has no such thing. */
  values: (number | undefined)[];
}

/** A Markdown table, with each route after the first followed by its ratio to the first. */
export function table([baseline, ...others]: string[], rows: Row[]): string {
  const header = [
    "Measure",
    baseline,
    ...others.flatMap((name) => [name, `${name} / ${baseline}`]),
  ];
  const body = rows.map(({ label, unit, values: [base, ...rest] }) => [
    label,
    figure(base, unit),
    ...rest.flatMap((value) => [figure(value, unit), ratio(value, base)]),
  ]);
  const rule = header.map((_, column) => (column === 0 ? "---" : "---:"));
  return [header, rule, ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function figure(value: number | undefined, unit: string): string {
  if (value === undefined) return "-";
  return `${value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)} ${unit}`;
}

function ratio(value: number | undefined, base: number | undefined): string {
  return value === undefined || base === undefined ? "-" : `${(value / base).toFixed(2)}×`;
}
