import { expect, test } from "vitest";
import { formatRoute, parseRoute } from "./hash";

test("a route survives its link, whatever is in its names", () => {
  const route = {
    screen: "edit",
    scenario: "a b/é&#?.toml",
    seed: 0,
    file: "%2F+",
    line: 3,
    parameters: { ":lf": "1=2" },
    extra: { at: "5" },
  };
  expect(parseRoute(formatRoute(route))).toEqual(route);
});

test("a mangled link is still a route", () => {
  expect(parseRoute("#?seed=-1&line=x")).toEqual({ screen: "home", parameters: {}, extra: {} });
});
