export interface Route {
  screen: string;
  scenario?: string;
  seed?: number;
  parameters: Record<string, string>;
  file?: string;
  line?: number;
  column?: number;
  /** A screen's own keys. */
  extra: Record<string, string>;
}

export function parseRoute(hash: string): Route {
  const [path = "", ...query] = hash.replace(/^#\/?/, "").split("?");
  const entries = [...new URLSearchParams(query.join("?"))];
  const { scenario, file, seed, line, column, ...extra } = Object.fromEntries(
    entries.filter(([key]) => !key.startsWith("set.")),
  );
  const whole = (text = ""): number | undefined =>
    /^\d+$/.test(text) && Number.isSafeInteger(+text) ? +text : undefined;
  const parameters = Object.fromEntries(
    entries.filter(([key]) => key.startsWith("set.")).map(([key, value]) => [key.slice(4), value]),
  );
  return {
    screen: path || "home",
    scenario,
    file,
    seed: whole(seed),
    line: whole(line),
    column: whole(column),
    parameters,
    extra,
  };
}

export function formatRoute({ screen, parameters = {}, extra, ...own }: Partial<Route>): string {
  const set = Object.entries(parameters).map(([name, value]) => [`set.${name}`, value]);
  const entries = [...Object.entries({ ...own, ...extra }), ...set].filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(entries.map((entry) => entry.map(String)))
    .toString()
    .replaceAll("%2F", "/")
    .replaceAll("%3A", ":");
  return `#/${screen ?? ""}${query && `?${query}`}`;
}
