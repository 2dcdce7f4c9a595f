import fs from "node:fs";
import net from "node:net";
import readline from "node:readline";
import { expect, review, test } from "./studio";

const own = (name) => fs.readFileSync(new URL(`../../docs/your-game/${name}`, import.meta.url), "utf8");
const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** The road's game with one car, which is too near for the first two seconds. */
async function connect(port) {
  const socket = net.connect({ port, host: "127.0.0.1", noDelay: true });
  const lines = readline.createInterface(socket)[Symbol.asyncIterator]();
  const say = async (message) => (socket.write(JSON.stringify(message) + "\n"), JSON.parse((await lines.next()).value));
  const player = { percepts: { car: [{ ahead: "number", gap: "number" }] }, actions: { hop: {} } };
  await say({ mindwright: 1, roles: { player }, metrics: { won: "flag" }, defaults: { speed: 10 } });
  const frame = (tick) =>
    say({
      time: tick / 10,
      agents: { frog: { role: "player", percepts: { car: [{ id: 1, ahead: 1, gap: tick < 20 ? 3 : 12 }] } } },
      ...(tick === 0 && { backdrop: { width: 20, height: 6, colour: "#20242c", shapes: [] } }),
      sprites: [{ id: 1, x: tick / 4, y: 3, width: 2, height: 1, colour: "#ffb020" }],
    });
  return { frame, leave: () => socket.destroy() };
}

test("a running game is watched, asked why, and kept when it leaves", async ({ page, studio }) => {
  for (const name of ["scenario.toml", "careful.rules"]) studio.write(name, own(name));
  await studio.visit("#/watch?scenario=scenario.toml");
  await page.getByLabel("Port on").fill("0");
  await review(page, "live-choices");
  await button(page, "Listen").click();
  const game = await connect(+/\d+/.exec(await page.getByText(/^Listening on port/).innerText()));
  for (let tick = 0; tick <= 50; tick++) await game.frame(tick);
  await expect(page.getByRole("timer")).toContainText("5.0");
  await expect(page.getByRole("img", { name: /game/i }).first()).toBeVisible();

  await page.locator("body").press("w");
  await expect(page.getByRole("tabpanel", { name: "Why" })).toContainText("whose gap is between 7 and 18");
  for (let tick = 51; tick <= 70; tick++) expect(await game.frame(tick)).toHaveProperty("orders");
  await review(page, "live");

  game.leave();
  await button(page, "Keep recording").click();
  await expect(page.getByText(/^Kept as/)).toBeVisible();
  await page.reload();
  await page.getByRole("tab", { name: "Outcome" }).click();
  await expect(page.getByRole("tabpanel", { name: "Outcome" })).toContainText(
    "after 7 s: the game closed its connection",
  );
  expect(fs.readdirSync(`${studio.folder}/recordings`)).toHaveLength(1);
});

test("a lost game of a sweep of another program is watched from a recording", async ({ page, studio }) => {
  for (const name of ["scenario.toml", "careful.rules", "road.py"]) studio.write(name, own(name));
  await studio.visit("#/playtest?scenario=scenario.toml");
  await page.getByLabel("Games per point").fill("4");
  await button(page, "Start").click();
  await expect(page.getByText("Done: 24 games")).toBeVisible();
  await button(page, "List all").click();
  await page.getByRole("button", { name: /^Lost \d+$/ }).click();
  await expect(page.getByRole("button", { name: /^Seed \d+ Won/ })).toHaveCount(0);
  await page
    .getByRole("button", { name: /^Seed \d+ Lost/ })
    .first()
    .click();
  await expect(page).toHaveURL(/row-\d+\.recording/);
  await page.getByRole("tab", { name: "Outcome" }).click();
  await expect(page.getByRole("tabpanel", { name: "Outcome" })).toContainText(/Finished.*won\s*no/);
});
