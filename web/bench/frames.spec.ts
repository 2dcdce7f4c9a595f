// What a frame costs the page with 100 agents and with 1,000. Each game is recorded first, and then played in Watch.
// The cost is all that the page's main thread does meanwhile (parsing, React, layout and drawing), over the number
// of new scenes that it was sent. Gliding is off, since only the smaller crowd would be painted again for it.

import { expect, test } from "../tests/studio";

const [SIDE, SECONDS, ROUNDS] = [48, 5, 3];
/** Drawn for each move, so that in either crowd somebody has moved by every frame. */
const PACE_MS = "{ location = 500, scale = 150 }";
const DRIFTER = `<root BTCPP_format="4"><BehaviorTree ID="Drift"><Sequence>
  <Find kind="way" where="open" into="{way}"/><move direction="{way.direction}"/>
</Sequence></BehaviorTree></root>`;

/** Ghosts drift over an open field. Pac-Man is walled off from them and stays put, so the game lasts. */
function crowd(agents: number) {
  const cells = Array(SIDE * SIDE).fill(" ");
  for (let ghost = 0; ghost < agents - 1; ghost++) cells[Math.floor((ghost * cells.length) / (agents - 1))] = "G";
  const rows = ["P.".padEnd(SIDE, "#"), "#".repeat(SIDE), ...cells.join("").match(new RegExp(`.{${SIDE}}`, "g"))];
  const cast = (role, mind) => `[[agents]]\nrole = "${role}"\nmind = "${mind}"\npace_ms = ${PACE_MS}\n`;
  return `time_limit_s = ${SECONDS}\n[world]\nname = "pacman"\nboard = """\n${rows.join("\n")}\n"""\n${cast("pacman", "idle.lua")}${cast("ghost", "drift.xml")}`;
}

/** Counts the scenes that arrive and the stage's paintings. It runs in the page. */
function countFrames() {
  const seen = (window.seen = { rounds: new Set(), paintings: 0 });
  const [{ clearRect }, { json }] = [CanvasRenderingContext2D.prototype, Response.prototype];
  CanvasRenderingContext2D.prototype.clearRect = function (...box) {
    seen.paintings++;
    clearRect.apply(this, box);
  };
  Response.prototype.json = async function () {
    const reply = await json.call(this);
    if (reply.ok?.sprites?.length) seen.rounds.add(reply.ok.at.round);
    return reply;
  };
}

/** Counts the shapes in each painting from now on, which slows it. */
function countShapes(canvas: HTMLCanvasElement) {
  const pen = canvas.getContext("2d");
  for (const name of ["clearRect", "fill", "fillRect"]) {
    const own = pen[name].bind(pen);
    pen[name] = (...given) => {
      window.seen.shapes = name === "clearRect" ? 0 : window.seen.shapes + 1;
      own(...given);
    };
  }
}

/** The share of the stage's pixels that have a ghost's colour. */
function ghostly(canvas: HTMLCanvasElement) {
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const pixels = new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
  const colours = [0xff5d5dff, 0xffd89bff, 0xffe8e04f, 0xff4da9ff];
  return pixels.filter((pixel) => colours.includes(pixel)).length / pixels.filter(Boolean).length;
}

test("a frame with 1,000 agents, beside one with 100", async ({ page, studio }) => {
  await page.addInitScript(countFrames);
  await page.emulateMedia({ reducedMotion: "reduce" });
  const browser = await page.context().newCDPSession(page);
  await browser.send("Performance.enable", { timeDomain: "threadTicks" });
  const busyMs = async () =>
    1000 * (await browser.send("Performance.getMetrics")).metrics.find((it) => it.name === "TaskDuration").value;
  studio.write("drift.xml", DRIFTER);
  studio.write("idle.lua", "function main() wait(100) end");
  const costs = [];
  for (const agents of [100, 1000]) {
    studio.write(`${agents}.toml`, crowd(agents));
    studio.run("check", `${agents}.toml`);
    await studio.visit(`#/watch?scenario=${agents}.toml&agent=1`);
    await expect(page.getByRole("combobox", { name: "Agent" }).locator("option")).toHaveCount(agents);
    await page.keyboard.press("End");
    await expect(page.getByText("Timed out")).toBeVisible();
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) {
      await page.keyboard.press("Home");
      await expect(page.getByRole("timer")).toHaveText("0.000 s");
      await page.evaluate(() => Object.assign(window.seen, { rounds: new Set(), paintings: 0 }));
      const before = await busyMs();
      await page.keyboard.press("Space");
      // Nothing else may run in the page while it is measured.
      await new Promise((wake) => setTimeout(wake, 1000 * (SECONDS - 0.5)));
      const spent = (await busyMs()) - before;
      const { frames, paintings } = await page.evaluate(() => ({
        ...window.seen,
        frames: window.seen.rounds.size,
      }));
      expect(paintings).toBeGreaterThanOrEqual(0.9 * frames);
      expect(frames).toBeGreaterThan(5);
      rounds.push({ cost: spent / frames, frames, paintings });
    }
    await page.locator(".scene canvas").evaluate(countShapes);
    await page.keyboard.press("Home");
    // Pac-Man, its pellet, and a body and two eyes of two shapes for each ghost.
    await expect.poll(() => page.evaluate(() => window.seen.shapes)).toBe(2 + 5 * (agents - 1));
    // A ghost fills about half of its cell, less its eyes and its blurred edge.
    const covered = (await page.locator(".scene canvas").evaluate(ghostly)) * SIDE * (SIDE + 2);
    expect(covered / agents).toBeGreaterThan(0.1);
    expect(covered / agents).toBeLessThan(0.55);
    const { cost, frames, paintings } = rounds.sort((a, b) => a.cost - b.cost)[ROUNDS >> 1];
    console.log(
      `${agents} agents: ${cost.toFixed(2)} ms a frame (the median of ${ROUNDS} plays; ${frames} frames, ${paintings} paintings)`,
    );
    costs.push(cost);
  }
  console.log(`ratio: ${(costs[1] / costs[0]).toFixed(2)}`);
  expect(costs[1] / costs[0]).toBeLessThanOrEqual(10);
});
