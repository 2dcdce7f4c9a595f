import { expect, review, test } from "./studio";

// The ghost is two cells behind Pac-Man, who has four pellets ahead. A quick ghost always catches him, and a slow one never.
const CHASE = `title = "The chase"
runs = 30
time_limit_s = 30
[world]
name = "pacman"
board = "G P...."
[parameters]
ghost_ms = { default = 400, label = "ghost time", unit = "ms", least = 1 }
player = { default = "quick", choices.quick = { location = 250, scale = 40 }, choices.slow = { location = 400, scale = 40 } }
[[agents]]
role = "pacman"
mind = "run.xml"
pace_ms = "{player}"
[[agents]]
role = "ghost"
mind = "chase.lua"
pace_ms = "{ghost_ms}"
[sweep]
ghost_ms = [20, 900]
[goal]
metric = "won"
target = 0.5
vary = "ghost_ms"
`;
const RUN = `<root BTCPP_format="4"><BehaviorTree ID="Run"><Fallback>
<move name="flee" direction="east"/>
<move name="turn back" direction="west"/>
</Fallback></BehaviorTree></root>`;

const button = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" });

async function openChase(studio) {
  studio.write("chase.toml", CHASE);
  studio.write("run.xml", RUN);
  studio.write("chase.lua", "function main() while true do act.move('east') end end\n");
  await studio.visit("#/playtest?scenario=chase.toml");
}

test("a sweep is set up and run, and a lost game opens in Watch", async ({ page, studio }) => {
  await openChase(studio);
  await page.getByRole("textbox", { name: "Ghost time" }).fill("fast");
  await expect(page.getByText(/must be a number/)).toBeVisible();
  await page.getByRole("textbox", { name: "Ghost time" }).fill("20:420:50");
  await button(page, "slow").click();
  await expect(page.getByText("Ready to play 540 games")).toBeVisible();
  await button(page, "Start").click();
  await expect(page.getByText("Done: 540 games")).toBeVisible();
  expect(studio.read("results/chase/runs.csv").trim().split("\n")).toHaveLength(541);

  await page.reload();
  await expect(page.getByRole("region", { name: "Answer" })).toContainText("At what ghost time");
  await expect(page.getByRole("textbox", { name: "Ghost time" })).toHaveValue("20:420:50");
  const chart = page.getByRole("application", { name: /^win rate/ });
  await chart.press("End");
  await expect(chart).toContainText(/quick, 420 ms100%/);
  await chart.press("Enter");
  const games = page.getByRole("region", { name: "Games", exact: true });
  await expect(button(games, "Won 30")).toBeVisible();
  await chart.click({ position: { x: 48, y: 158 } });
  await expect(games).toContainText("ghost time 20 ms");
  await button(games, "Lost 30").click();
  await games.getByLabel("Metric", { exact: true }).selectOption({ index: 1 });
  await review(page, "playtest");

  await button(games, /^Seed 3\b/).click();
  await expect(page).toHaveURL(/#\/watch\?scenario=chase.toml&seed=3&.*set.ghost_ms=20/);
  await page.getByRole("tab", { name: "Outcome" }).click();
  await expect(page.getByRole("tabpanel", { name: "Outcome" })).toContainText(/Finished.*won\s*no/);
  await expect(page).toHaveURL(/&t=/);
  await page.goBack();
  await expect(button(games, "Lost 30")).toHaveAttribute("aria-pressed", "true");
  await page.getByRole("tab", { name: "Heat maps" }).click();
  await expect(page.getByRole("img", { name: /die|caught/i }).first()).toBeVisible();
});

test("a long sweep stops and resumes, and coverage leads to a line that never ran", async ({ page, studio }) => {
  await openChase(studio);
  await page.getByLabel("Games per point").fill("400000");
  await button(page, "Start").click();
  await button(page, "List all").waitFor();
  await button(page, "Stop").click();
  const [, kept] = /at ([\d,]+)/.exec(await page.getByText(/^Stopped at/).innerText());
  await button(page, "Resume").click();
  await expect(page.getByText(`${kept} kept from before`)).toBeVisible();
  await button(page, "Stop").click();

  await page.getByLabel("Games per point").fill("5");
  await page.getByRole("tab", { name: "Coverage" }).click();
  await button(page, "Count what runs").click();
  const mind = page.getByRole("region", { name: "run.xml" });
  await expect(mind.getByRole("group", { name: "Ran most" })).toContainText("flee");
  await review(page, "coverage");
  await button(mind.getByRole("group", { name: "Never ran" }), /turn back/).click();
  await expect(page.locator(".dg-node[data-unused]")).toHaveText([/turn back/]);
  await page.getByRole("tab", { name: "Text" }).click();
  await expect(page.locator(".mark-unused")).toHaveText([/turn back/]);
});
