import { expect, review, test } from "./studio";

// Pac-Man has five pellets in a row to its east, and thinks once a second. The ghost is walled in.
const corridor = (mind) => `time_limit_s = 20
[world]
name = "pacman"
board = "P.....#G"
[parameters.pace]
default = 1000
[[agents]]
role = "pacman"
mind = "${mind}"
pace_ms = "{pace}"
[[agents]]
role = "ghost"
mind = "idle.lua"
`;
const eater = (distance) => `(define-model eater
  (p look
     ?way> buffer empty
   ==>
     +way> direction east)
  (p eat
     =way> direction =direction
           pellet-distance ${distance}
   ==>
     +action> cmd move  direction =direction))
`;
const SOAR_EATER = `soar wait-snc on
sp {propose*eat
   (state <s> ^io.input-link.way <way>)
   (<way> ^direction east)
   (<way> ^pellet-distance > 3)
-->
   (<s> ^operator <o> +)
   (<o> ^name eat)}
`;
const searcher = (name) => `<root BTCPP_format="4"><BehaviorTree ID="T">
<Sequence>
  <ScriptCondition name="armed" code="self.health > 0 &amp;&amp; self.ammo > 10"/>
  <search name="${name}"/>
</Sequence>
</BehaviorTree></root>`;
const guardedBy = (mind) =>
  `time_limit_s = 5\n[world]\nname = "building"\n[[agents]]\nrole = "leader"\nmind = "${mind}"\n`;

const button = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" });
const panel = (page, name) => page.getByRole("tabpanel", { name, exact: true });
const failed = (page) => page.getByRole("region", { name: /^Nearest/ }).locator("[data-holds=false]");
const cursor = (page) => page.getByRole("timer");
const pellets = (stage) => stage.locator("dl div", { hasText: /pellets/i }).locator("dd");

async function show(page, name) {
  await page.getByRole("tab", { name, exact: true }).click();
  return panel(page, name);
}

async function openCorridor(studio, file, mind, more = "") {
  studio.write("s.toml", corridor(file));
  studio.write("idle.lua", "function main() wait(100) end\n");
  studio.write(file, mind);
  await studio.visit(`#/watch?scenario=s.toml${more}`);
}

test("one click on Home plays a game, and a hybrid's action is explained through its layers", async ({
  page,
  studio,
}) => {
  await studio.visit();
  await page.getByRole("searchbox").fill("soar over statecharts");
  await expect(page.locator(".card canvas")).toHaveCount(1);
  await page.locator(".card").click();
  await expect(cursor(page)).toHaveText(/^[1-9]/);
  // Space still pauses after a click on a button.
  await show(page, "Mind");
  await page.keyboard.press("Space");
  await expect(page).toHaveURL(/t=[1-9].*agent=0/);
  await page.keyboard.press("w");
  const chain = page.getByRole("list", { name: "Chain of causes" });
  await expect(chain.locator("> li").first()).toContainText("move direction=");
  await expect(chain).toContainText(/(feed|evade)\.scxml:\d+.*pacman-goals\.soar:\d+/);
  await review(page, "watch");
  await button(chain, /^pacman-goals\.soar/)
    .first()
    .click();
  await expect(page.locator(".cm-activeLineGutter")).not.toHaveText("1");
  await expect(page.getByRole("region", { name: "Game" }).getByRole("img", { name: /the game/ })).toBeVisible();
});

test("why not finds a bug in an ACT-R model, and a save mends the running mind", async ({ page, studio }) => {
  await openCorridor(studio, "m.lisp", eater(1), "&t=2.5");
  await button(panel(page, "Mind"), /^eat/i).click();
  await expect(panel(page, "Why")).toContainText("It never runs");
  await expect(failed(page).locator("code").first()).toContainText(/pellet-distance 1/i);
  await expect(failed(page).locator("small")).toContainText(/\b0\b/);
  await review(page, "why-not");
  await button(failed(page), "m.lisp:8").click();
  await expect(page.getByRole("textbox", { name: "Text of m.lisp" })).toBeFocused();
  await page.keyboard.press("End");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("0");
  await page.keyboard.press("Control+s");
  const game = page.getByRole("region", { name: "Game" });
  await expect(game).toContainText("pacman 0: a new mind took over");
  await expect(game).toContainText("It runs 5 times");
  await expect(cursor(page)).toHaveText("2.500 s");
  await page.locator(".cm-lineNumbers").getByText("7", { exact: true }).click();
  await expect(page.locator(".mark-breakpoint")).toHaveText(/\(p eat/);
  await button(game, "Play").click();
  await expect(game).toContainText(/Breakpoint: .*eat/i);
  await expect(page.locator(".mark-ran").last()).toHaveText(/\(p eat/);
  await review(page, "beside");
});

test("why not finds a bug in a Soar agent", async ({ page, studio }) => {
  await openCorridor(studio, "m.soar", SOAR_EATER, "&t=2");
  await button(panel(page, "Mind"), /^propose\*eat/).click();
  await expect(failed(page).locator("code").first()).toContainText("^pellet-distance > 3");
  await expect(failed(page).locator("small")).toContainText("^pellet-distance 0");
  await expect(button(failed(page), "m.soar:5")).toBeVisible();
  await (await show(page, "Memory")).getByRole("searchbox").fill("pellet-distance");
  await expect(page.getByRole("treeitem", { name: /pellet-distance/ })).toHaveCount(4);
});

test("why not finds a bug in a tree, whose names stay text", async ({ page, studio }) => {
  studio.write("s.toml", guardedBy("m.xml"));
  studio.write("m.xml", searcher("&lt;img src=x onerror=alert(1)>"));
  await studio.visit("#/watch?scenario=s.toml");
  await expect(button(panel(page, "Mind"), /^armed/)).toContainText("failed");
  await button(panel(page, "Mind"), /^<img src=x/).click();
  await expect(panel(page, "Why").getByRole("heading").first()).toContainText("<img src=x onerror=alert(1)>");
  await button(page, "Ask about armed").first().click();
  await expect(panel(page, "Why").getByRole("heading").first()).toContainText("armed");
  await expect(failed(page).locator("code").first()).toHaveText("self.ammo > 10");
  await expect(failed(page).locator("small")).toContainText("self.ammo is 6");
  await expect(page.locator("main img")).toHaveCount(0);
});

test("scrub back, fork with another percept or parameter, and compare", async ({ page, studio }) => {
  await openCorridor(studio, "m.lisp", eater(0), "&t=99");
  await expect(page.getByRole("region", { name: "Stage" })).toContainText("Finished");
  const [slider, end] = [page.getByRole("slider", { name: "Time" }), parseFloat(await cursor(page).innerText())];
  const { width, height } = await slider.boundingBox();
  await slider.click({ position: { x: (width * 2.5) / end, y: height / 2 } });
  await expect(cursor(page)).toHaveText(/^2\.[45]/);
  await expect(page.getByRole("region", { name: "Stage" }).getByRole("term")).toHaveText(["pellets"]);
  await (await show(page, "Percepts")).getByRole("searchbox").fill("east");
  await page.getByRole("treeitem", { name: /^pellet-distance/ }).click();
  await page.getByLabel("Value").fill("far");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("far");
  await page.getByLabel("Value").fill("7");
  await review(page, "fork-dialog");
  await page.keyboard.press("Enter");
  const [difference, outcomes] = [
    page.getByRole("region", { name: "First difference" }),
    page.getByRole("row", { name: /^Outcome/ }),
  ];
  await expect(difference).toContainText(/Original: pacman 0 at 3\.000 s\s*move direction=east/);
  await expect(outcomes.getByRole("cell")).toHaveText(["Finished", "Timed out"]);
  await slider.press("End");
  await expect(pellets(page.getByRole("region", { name: "Original" }))).toHaveText("5");
  await expect(pellets(page.getByRole("region", { name: "Fork", exact: true }))).toHaveText("2");
  await review(page, "fork");

  await button(page, "Drop it").click();
  await slider.press("Home");
  await page.keyboard.press("f");
  await page.getByRole("tab", { name: "A parameter" }).click();
  await page.getByRole("dialog").getByLabel("pace").fill("400");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("row", { name: /^Played to/ }).getByRole("cell")).toHaveText(["5.000 s", "2.000 s"]);
});

test("playing stops at breakpoints, keys step, and a bar or a sprite can be clicked", async ({ page, studio }) => {
  await openCorridor(studio, "m.lisp", eater(0), "&t=0");
  await (await show(page, "Breakpoints")).getByRole("combobox").selectOption({ label: "pacman: the action move" });
  await page.getByLabel("Seconds").fill("1.5");
  await page.keyboard.press("Enter");
  await page.getByLabel("Speed").selectOption("16");
  for (const time of ["1.000 s", "1.500 s", "2.000 s"]) {
    await button(page, "Play").click();
    await expect(cursor(page)).toHaveText(time);
    await expect(page.getByText(/^Breakpoint: /)).toBeVisible();
  }
  for (const [key, time] of [
    ["n", "3.000 s"],
    ["Shift+N", "2.000 s"],
    ["Shift+N", "1.500 s"],
    ["ArrowLeft", "1.000 s"],
    ["Shift+ArrowRight", "2.000 s"],
    ["ArrowRight", "3.000 s"],
  ]) {
    await page.keyboard.press(key);
    await expect(cursor(page)).toHaveText(time);
  }
  const lanes = page.getByRole("region", { name: "Lanes" });
  await expect(lanes).toHaveAttribute("aria-busy", "false");
  const [needle, lane] = [
    await lanes.locator(".watch-needle").last().boundingBox(),
    await button(lanes, /^move/).boundingBox(),
  ];
  await page.mouse.click(needle.x + 2, lane.y + 10);
  await expect(page.getByRole("list", { name: "Chain of causes" })).toContainText(
    /^move direction=east3\.000 s.*eat.*look/i,
  );

  const trace = await show(page, "Trace");
  await trace.getByLabel("Lane or layer").selectOption("actions");
  await trace.getByRole("searchbox").fill("done");
  await expect(button(trace, /move direction=east: done/)).toHaveCount(5);
  await trace.getByRole("searchbox").fill("");
  await trace.getByLabel("Lane or layer").selectOption("");
  await review(page, "trace");
  await button(trace, "The technique's own text").click();
  await expect(trace).toContainText("PRODUCTION-FIRED EAT");

  // The board is eight cells wide, with the ghost in the last, over a line of words.
  const stage = page.getByRole("img", { name: /the game/ });
  const { width, height } = await stage.boundingBox();
  await stage.click({ position: { x: (width * 7.5) / 8, y: height / 2 - 10 } });
  await expect(page).toHaveURL(/t=3&agent=1/);
  await page.reload();
  await expect(page.getByRole("combobox", { name: "Agent" })).toHaveValue("1");
  await expect(cursor(page)).toHaveText("3.000 s");
});

test("a broken or looping mind shows its diagnostic, and the mended one runs", async ({ page, studio }) => {
  studio.write("s.toml", guardedBy("m.lua"));
  studio.write("m.lua", "function main(\n");
  await studio.visit("#/watch?scenario=s.toml");
  await expect(page.getByText("This game cannot start")).toBeVisible();
  await expect(button(page, /m\.lua:\d/)).toBeVisible();
  studio.write("m.lua", "function main()\n  wait(1)\n  while true do end\nend\n");
  await expect(page.getByRole("alert")).toContainText(/Agent 0 faults at 1\.000 s.*m\.lua:3/);
  studio.write("m.lua", "function main() while true do act.search() end end\n");
  await expect(page.getByText(/lacks your edits|faults at/)).toHaveCount(0);
  await expect(button(page.getByRole("region", { name: "Lanes" }), /^search/)).toBeVisible();
});

test("an unsaved rule is tried in a fork, and the file stays as it was", async ({ page, studio }) => {
  await openCorridor(studio, "m.lisp", eater(0), "&t=2.5");
  await expect(cursor(page)).toHaveText("2.500 s");
  await page.getByRole("link", { name: "Edit" }).click();
  await page.getByRole("textbox", { name: /^Text of/ }).press("Control+Home");
  await page.keyboard.insertText("; The marks move down with the text.\n");
  await page.getByText("pellet-distance 0").click();
  await page.keyboard.press("End");
  await page.keyboard.type("1");
  await expect(page.locator(".mark-ran")).toHaveText([/\(p look/, /\(p eat/]);
  await page.getByRole("link", { name: "Watch" }).click();
  await button(page, "Compare").click();
  await button(page.getByRole("dialog"), "Fork").click();
  await expect(page.getByRole("row", { name: /^pellets/ }).getByRole("cell")).toHaveText(["5", "2"]);
  await button(page.getByRole("region", { name: "First difference" }), "Why?").click();
  await expect(button(page, "Original")).toHaveAttribute("aria-pressed", "true");
  await expect(panel(page, "Why")).toContainText("fires eat");
  expect(studio.read("m.lisp")).toBe(eater(0));
});

test("a recording plays as it was made, and an experiment shows what it prints", async ({ page, studio }) => {
  await openCorridor(studio, "m.lisp", eater(0), "&t=0");
  studio.run("run", "s.toml", "--set", "pace=300", "--record", "quick.rec");
  await studio.visit("#/watch?scenario=quick.rec");
  await expect(page.getByRole("region", { name: "Stage" })).toContainText("Finished");
  await expect(cursor(page)).toHaveText("1.500 s");
  await studio.visit("#/watch?scenario=builtin:vocabulary");
  await expect(page.getByRole("region", { name: "Output" })).toContainText("PRODUCTION-FIRED");
  await expect(page.getByRole("row", { name: /^Outcome/ })).toContainText("Finished");
});
