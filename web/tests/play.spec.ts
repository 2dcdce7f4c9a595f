import type { Page } from "@playwright/test";
import fs from "node:fs";
import { expect, review, test } from "./studio";

const result = (page: Page) => page.getByRole("region", { name: "Result" });
const paused = (page: Page) => page.getByRole("region", { name: "Paused" });
const isRunning = (page: Page) => page.locator("[data-phase=running]").isVisible();
const rows = (text: string) => text.trim().split("\n");

const maze = `title = "Hook"
[world]
name = "pacman"
board = """
P...#G
###.##
#...##
"""
[[agents]]
role = "pacman"
mind = "idle.lua"
pace_ms = 60
[[agents]]
role = "ghost"
mind = "idle.lua"
pace_ms = 500
`;

/** Skips the countdown. */
async function running(page: Page) {
  await expect(page.locator("[data-phase=counting], [data-phase=running]")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect.poll(() => isRunning(page), { intervals: [20] }).toBe(true);
}

/** Three cards that are a set, by what a screen reader would say of them. */
function findSet(labels: string[]) {
  const cards = labels.map((label) => label.replace(/s$/, "").split(" "));
  for (const [a, one] of cards.entries())
    for (const [b, two] of cards.slice(0, a).entries())
      for (const [c, three] of cards.slice(0, b).entries())
        if (one.every((word, at) => new Set([word, two[at], three[at]]).size !== 2)) return [a, b, c];
  return [];
}

test("a person finishes a game of Set!, which is kept and plays again", async ({ page, studio }) => {
  await studio.visit();
  await page.getByRole("link", { name: "Play Set!" }).click();
  await running(page);
  const cards = page.getByRole("group", { name: "Cards on the table" }).getByRole("button");
  const read = () =>
    cards.evaluateAll((all) => all.map((it) => [it.ariaLabel ?? "", it.ariaKeyShortcuts ?? ""] as const));
  // Every symbol is drawn, whatever its shape.
  const widths = await cards.locator("path").evaluateAll((all) => all.map((it) => it.getBoundingClientRect().width));
  expect(widths.length >= 12 && widths.every((width) => width > 0)).toBe(true);
  for (let found = 0; (await page.locator("[data-phase=over]").count()) === 0; found++) {
    if (found === 3) await review(page, "play-set");
    const table = await read();
    for (const at of findSet(table.map(([label]) => label)))
      if (found === 0) await page.getByRole("button", { name: table[at]?.[0] }).click();
      else await page.keyboard.press(table[at]?.[1] ?? "");
    // The opponent may take a card first. That can cost a penalty, in which nothing changes, or leave picks to put back.
    await expect
      .poll(read, { intervals: [10], timeout: 2500 })
      .not.toEqual(table)
      .catch(() => undefined);
    for (const key of await page
      .locator(".play-card[aria-pressed=true]")
      .evaluateAll((all) => all.map((it) => it.ariaKeyShortcuts)))
      await page.keyboard.press(key ?? "");
  }
  await expect(result(page).getByRole("heading")).toHaveText("You win!");
  await page.getByLabel("Your name").fill("=Ann, B");
  await page.getByRole("button", { name: "Keep this game" }).click();
  await expect(result(page)).toContainText("mindwright fit set-game people/set-game.csv --vary latency=");
  await review(page, "play-result");
  const [heading, row = ""] = rows(studio.read("people/set-game.csv"));
  expect(heading).toMatch(/^person,skill,rival,score,/);
  const again = JSON.parse(studio.run("run", `people/${row.split(",").at(-1)}`, "--json"));
  expect(again.score).toBeGreaterThan(15);
  expect(row).toContain(`"'=Ann, B",beginner,beginner,${again.score},${again.rival_score},1,${again.seconds},`);
  await page.getByRole("button", { name: "Watch and ask why" }).click();
  await expect(page.locator("option:checked", { hasText: "rival 1" })).toHaveCount(1);
  await expect(page.locator("option", { hasText: /^(person|rival) \d/ })).toHaveText(["person 0", "rival 1"]);
});

test("rock-paper-scissors by keyboard, against a mind in the folder, with pauses", async ({ page, studio }) => {
  studio.write("rock.lua", "function main() act.play('rock') end");
  await studio.visit("#/play?scenario=builtin:rps");
  await page.getByLabel("Rounds").fill("10");
  await page.getByLabel("Your name").fill("p01");
  await review(page, "play-lobby");
  await page.getByLabel(/^Opponent/).selectOption("rock.lua");
  await page.getByLabel("Your name").press("Enter");
  await running(page);
  const history = page.getByRole("region", { name: "History" }).getByRole("listitem");
  for (const [round, key] of [..."pppppprrs"].entries()) {
    await page.keyboard.press(key);
    await expect(history).toHaveCount(round + 1);
  }
  await expect(page.getByText("6 won · 2 tied · 1 lost")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(paused(page)).toBeVisible();
  await page.keyboard.press("s");
  await page.keyboard.press("Escape");
  await running(page);
  await page.keyboard.press("p");
  await expect(result(page)).toContainText("Kept in people/rps-against-rock-lua.csv");
  expect(rows(studio.read("people/rps-against-rock-lua.csv"))[1]).toMatch(/^p01,rival,10,0.7,6,/);

  await page.keyboard.press("Enter");
  await expect(page.locator("[data-phase=counting]")).toBeVisible();
  await page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await paused(page).getByRole("button", { name: "Leave this game" }).click();
  await expect(page.getByRole("button", { name: "Start" })).toBeVisible();
  expect(rows(studio.read("people/rps-against-rock-lua.csv"))).toHaveLength(2);
});

test("Pac-Man by keyboard takes a queued turn, and a lost connection pauses", async ({ page, studio }) => {
  studio.write("hook.toml", maze);
  studio.write("idle.lua", "function main() end");
  studio.expected = /ERR_FAILED/;
  await studio.visit("#/play?scenario=hook.toml");
  await page.getByRole("button", { name: "Start" }).click();
  await expect(page.locator("[data-phase=counting]")).toBeVisible();
  await page.keyboard.press("ArrowRight");
  await running(page);
  await expect(page.getByRole("img", { name: "3 of 7 pellets" })).toBeVisible();
  await page.route("**/play/*", (route) => route.abort());
  await expect(paused(page)).toContainText("cannot be reached");
  await page.unrouteAll();
  await page.getByRole("button", { name: "Go on" }).click();
  await running(page);
  await page.keyboard.press("s");
  await expect(page.getByRole("img", { name: /[45] of 7 pellets/ })).toBeVisible();
  await page.keyboard.press("a");
  await expect(result(page).getByRole("heading")).toHaveText("Board cleared!");
  expect(fs.existsSync(`${studio.folder}/people`)).toBe(false);
});

test("any other world is played through its actions", async ({ page, studio }) => {
  await studio.visit("#/play?scenario=builtin:eaters&seed=1&set.max_steps=100000");
  await page.getByRole("button", { name: "Start" }).click();
  await running(page);
  const own = page.getByRole("region", { name: "What you perceive" }).getByRole("listitem").first();
  for (const key of ["ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"]) await page.keyboard.press(key, { delay: 60 });
  await expect(own).toContainText(/score [1-9]/);
  await review(page, "play-any");
});

test.describe("by touch", () => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 844 } });

  test("Pac-Man takes the pad and swipes", async ({ page, studio }) => {
    studio.write("hook.toml", maze);
    studio.write("idle.lua", "function main() end");
    await studio.visit("#/play?scenario=hook.toml");
    await page.getByRole("button", { name: "Start" }).tap();
    await page.getByRole("button", { name: "Right" }).tap();
    await running(page);
    await expect(page.getByRole("img", { name: "3 of 7 pellets" })).toBeVisible();
    const screen = await page.context().newCDPSession(page);
    const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...touchPoints: { x: number; y: number }[]) =>
      screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", { x: 200, y: 300 });
    await touch("touchMove", { x: 200, y: 360 });
    await expect(page.getByRole("img", { name: /[45] of 7 pellets/ })).toBeVisible();
    await touch("touchMove", { x: 140, y: 360 });
    await touch("touchEnd");
    await expect(result(page).getByRole("heading")).toHaveText("Board cleared!");
  });

  test("rock-paper-scissors against a bot takes taps", async ({ page, studio }) => {
    await studio.visit("#/play?scenario=builtin:rps&set.rounds=10&go=1");
    await running(page);
    for (let round = 1; round <= 10; round++) {
      await expect(page.getByText(`${round} of 10`)).toBeVisible();
      await page.getByRole("button", { name: round % 2 ? "Rock" : "Scissors" }).tap();
    }
    await expect(result(page)).toContainText("Give a name to keep this game");
  });
});
