import { callOf, events, guards, values } from "../src/features/diagrams/chart/suggestions";
import { readRule, withClauses, writeRule } from "../src/features/diagrams/rules/clauses";
import { conditionsFor, readCondition, stepsFor } from "../src/features/diagrams/rules/phrases";
import { Draft } from "../src/features/diagrams/xml/draft";
import { parseXml } from "../src/features/diagrams/xml/parse";
import { builtInMinds } from "./minds";
import { expect, review, test } from "./studio";

const button = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" });
const region = (page, name) => page.getByRole("region", { name, exact: true });
const part = (page, name) => button(page.locator(".dg-canvas"), name);
const offered = (page, name) => button(region(page, "Palette"), name);
const field = (page, name) => region(page, "Inspector").getByLabel(name, { exact: true });
const builtIn = (name) => builtInMinds(name.split(".")[1]).find(([path]) => path.endsWith(name))[1];

/** To the middle of `to`, or to a share of its width and height. */
async function drag(page, from, to, x = 0.5, y = 0.5) {
  await from.hover();
  await page.mouse.down();
  const box = await to.boundingBox();
  await page.mouse.move(box.x + box.width * x, box.y + box.height * y, { steps: 2 });
  await page.mouse.up();
}

async function type(box, text) {
  await box.fill(text);
  await box.press("Enter");
}

async function open(studio, file, text) {
  studio.write(
    "s.toml",
    `time_limit_s = 20\n[world]\nname = "building"\n[[agents]]\nrole = "leader"\nmind = "${file}"\n`,
  );
  studio.write(file, text);
  await studio.visit(`#/edit?scenario=s.toml&file=${file}`);
}

async function saved(page, studio, file) {
  await page.keyboard.press("Control+s");
  await expect(button(page, "Save")).toBeDisabled();
  return studio.read(file);
}

const restart = (page) => button(region(page, "Game"), "Run again from the start").click();

/** Steps through the game beside the editor until a part lights up. */
async function stepUntil(page, lit) {
  await expect(async () => {
    await button(region(page, "Game"), "Next event").click();
    await expect(lit).toBeVisible({ timeout: 250 });
  }).toPass({ intervals: [0], timeout: 60_000 });
}

test("a patrol is drawn from nothing with the mouse, and walks from room to room", async ({ page, studio }) => {
  await studio.visit();
  await button(page, "New scenario").click();
  await page.getByRole("radio", { name: /^Building/ }).check();
  await page.getByRole("radio", { name: /^Statechart/ }).check();
  await button(page, "Create").click();
  const [start, next] = [part(page, "State Start"), part(page, "State State1")];
  await drag(page, offered(page, "go"), start);
  await field(page, "Choices for room").selectOption({ label: "'b'" });
  await drag(page, offered(page, "State"), page.locator(".react-flow"), 0.5, 0.6);
  await offered(page, "go").click();
  for (const [from, to] of [
    [next, start],
    [start, next],
  ]) {
    await from.click();
    await drag(page, from.locator("+ .dg-dot"), to);
  }
  await expect(part(page, /^(Start to State1|State1 to Start): done.invoke$/)).toHaveCount(2);
  await button(page, "Save").click();
  await expect(button(page, "Save")).toBeDisabled();
  await expect(region(page, "Problems")).toHaveText("No problems");

  await restart(page);
  for (const name of ["Start", "State1", "Start"])
    await stepUntil(page, page.locator(".dg-state[data-activity=active]", { hasText: name }));
  await expect(page.locator(".dg-state[data-activity=active]")).toHaveCount(1);
  await review(page, "chart-new");
  const trace = studio.run("run", "my-character/scenario.toml", "--set", "intruders=1", "--trace");
  const walks = [...trace.matchAll(/at ([\d.]+) s: go room=(\w)/g)].slice(0, 4);
  expect(walks.map((it) => it[2])).toEqual(["b", "a", "b", "a"]);
  for (const at of [1, 2, 3]) expect(walks[at][1] - walks[at - 1][1]).toBeGreaterThan(0.5);
});

test("a chart is edited by mouse and keys, says why not, and leads to its text", async ({ page, studio }) => {
  const text = builtIn("guard.scxml");
  await open(studio, "m.scxml", text);
  await part(page, "State fighting").click();
  await page.keyboard.press("Enter");
  await page.keyboard.type("duel?\n");
  await expect(field(page, "Name")).toHaveAttribute("aria-invalid", "true");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Enter");
  await part(page, /^duel to reloading/).click();
  await type(field(page, "Guard"), "self.amo < 1");
  await expect(part(page, /^duel to reloading/)).toHaveAttribute("data-problem", "error");
  await review(page, "chart");
  await type(field(page, "Guard"), "self.ammo < 0");
  const edited = text.replaceAll('"fighting"', '"duel"').replace("ammo == 0", "ammo &lt; 0");
  expect(await saved(page, studio, "m.scxml")).toBe(edited);
  await button(region(page, "Inspector"), "Why not?").click();
  await expect(page.getByRole("tabpanel", { name: "Why" })).toContainText("duel → reloading");

  await part(page, /^walking to duel/).click();
  await page.keyboard.press("Alt+ArrowDown");
  await expect(region(page, "Inspector")).toContainText("Priority 2 of 3");
  await drag(page, part(page, "State reloading"), part(page, "State duel"));
  await expect(field(page, "Inside")).toHaveValue("duel");
  await page.keyboard.press("Delete");
  await expect(part(page, /reloading/)).toHaveCount(0);
  for (let step = 0; step < 3; step++) await page.keyboard.press("Control+z");
  await expect(button(page, "Save")).toBeDisabled();

  await part(page, "State duel").click();
  await page.keyboard.press("t");
  await expect(page.locator(".cm-activeLineGutter").first()).toHaveText("20");
  await page.keyboard.type("<");
  await page.getByRole("tab", { name: "Diagram" }).click();
  await expect(page.getByText("Line 20: this is not well-formed XML")).toBeVisible();
});

test("a tree's edits keep its comments, and are undone", async ({ page, studio }) => {
  const text = builtIn("guard.xml");
  await open(studio, "m.xml", text);
  await restart(page);
  await stepUntil(page, page.locator(".dg-node[data-activity=active]", { hasText: "patrol" }));
  await stepUntil(page, page.locator(".dg-node", { hasText: "fight" }).getByRole("img", { name: "Failed" }));
  await drag(page, part(page, "go").first(), part(page, "shoot"), 0.5, 0.9);
  await page.keyboard.press("a");
  await page.keyboard.type("timeout\n");
  await type(field(page, "msec"), "500");
  await drag(page, offered(page, "search"), part(page, "Sequence patrol"));
  await page.keyboard.press("Alt+ArrowUp");
  await page.keyboard.press("Control+d");
  await page.keyboard.press("Delete");
  const go = '<go room="{noise}"/> <!-- This fails while `noise` has no value. -->';
  expect(await saved(page, studio, "m.xml")).toBe(
    text
      .replace(`        ${go}\n`, "")
      .replace('<shoot target="{foe}"/>', `$&\n        <Timeout msec="500">\n          ${go}\n        </Timeout>`)
      .replace('<go room="{next', "<search/>\n        $&"),
  );
  await expect(region(page, "Problems")).toHaveText("No problems");
  await button(page, "Fold fight").click();
  await expect(part(page, "shoot")).toHaveCount(0);
  await review(page, "tree");
  for (let step = 0; step < 7; step++) await button(page, "Undo").click();
  expect(await saved(page, studio, "m.xml")).toBe(text);
});

test("the form builds a rule from choices, keeps remarks, and is undone", async ({ page, studio }) => {
  const text = "# A guard.\n\n# Last of all.\nGo to a random room. # Any.\n";
  await open(studio, "m.rules", text);
  const [first, second] = [region(page, "Rule 1"), region(page, "Rule 2")];
  await page.getByLabel("Add a rule").selectOption({ label: "shoot it" });
  await expect(second).toHaveAttribute("data-problem", "error");
  await second.getByLabel("Add a condition").selectOption({ label: "I see a person" });
  await second.getByLabel("Add a detail").selectOption({ label: "who is near" });
  await second.getByLabel("Add a condition").selectOption({ label: "my ammo is above 0" });
  await second.getByLabel("Comparison").selectOption("is at least");
  await type(second.getByLabel("Value", { exact: true }), "1");
  await button(second, "Move up").click();
  await expect(first.getByLabel("Thing")).toHaveValue("person");
  const rule = "When I see a person who is near and my ammo is at least 1, shoot it.";
  expect(await saved(page, studio, "m.rules")).toBe(text.replace("# Last", `${rule}\n\n$&`));
  await expect(region(page, "Problems")).toHaveText("No problems");
  await restart(page);
  await stepUntil(page, second.and(page.locator("[data-activity=active]")));
  await review(page, "rules-form");
  for (let step = 0; step < 7; step++) await button(page, "Undo").click();
  expect(await saved(page, studio, "m.rules")).toBe(text);
});

test("what is being typed in a field outlasts a reload, and never lands on another sentence", async ({
  page,
  studio,
}) => {
  await open(studio, "m.rules", "The count starts at 0.\nReload.\n");
  const first = page.getByLabel("Sentence").first();
  await first.fill("The count starts at 5.");
  await page.reload();
  await expect(first).toHaveValue("The count starts at 5.");
  await saved(page, studio, "m.rules");
  await first.fill("The count starts at 6.");
  const theirs = `The limit is 2.\n${studio.read("m.rules")}`;
  studio.write("m.rules", theirs);
  await expect(page.getByLabel("Sentence")).toHaveCount(2);
  await first.press("Enter");
  await expect(page.getByText("changed here while you typed")).toBeVisible();
  await expect(first).toHaveValue("The count starts at 6.");
  await first.press("Escape");
  await expect(first).toHaveValue("The limit is 2.");
  await expect(button(page, "Save")).toBeDisabled();
});

test("the loaders take what the editors offer", async ({ page, studio }) => {
  const described = page.waitForResponse(/scenario\/describe/);
  await open(studio, "m.rules", "Reload.");
  const role = (await (await described).json()).ok.description.minds[0].sees;
  const check = (file, text) => {
    studio.write(file, text);
    studio.write("s.toml", studio.read("s.toml").replace(/m\.\w+/, file));
    expect(() => studio.run("check", "s.toml")).not.toThrow();
  };

  const vocabulary = { role, modes: ["calm"], values: ["the count"], memories: [] };
  const detailed = (text) => readCondition(text, vocabulary).details.map((it) => text + it);
  const conditions = Object.values(conditionsFor(vocabulary))
    .flat()
    .filter((it) => !/^I (remember|see no)/.test(it));
  const sentence = (...texts) =>
    writeRule(
      withClauses(
        readRule("Reload", []),
        texts.map((text, at) => ({ joint: at < texts.length - 1 ? "and" : "then", text })),
      ),
    );
  const rules = [
    ...[...conditions, ...conditions.flatMap(detailed), ...conditions.flatMap(detailed).flatMap(detailed)].map((it) =>
      sentence(it, "my ammo is 1", "reload"),
    ),
    ...Object.values(stepsFor(vocabulary))
      .flat()
      .filter((it) => it !== "forget it")
      .map((it) => sentence("I see a person", it)),
  ];
  for (const rule of rules)
    expect(readRule(rule, []).clauses, rule).toHaveLength(rule.includes("my ammo is 1") ? 3 : 2);
  check("m.rules", `The count starts at 0.\nI start calm.\n${rules.join(".\n")}.`);

  const draft = new Draft(
    parseXml('<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0"><state id="a"/></scxml>'),
  );
  const state = draft.xml.tags[1];
  const ways = [
    ...events(state, role).map((event) => ({ event })),
    ...guards(state, role).map((cond) => ({ event: "noise", cond })),
  ];
  const calls = role.actions.flatMap((action) => [
    callOf(action, "invoke", role),
    ...action.arguments.flatMap((it) =>
      values(it, role).map((expr) => ({
        ...callOf(action, "invoke"),
        children: [{ name: "param", attributes: { name: it.name, expr } }],
      })),
    ),
  ]);
  draft.insert(
    { parent: state },
    {
      name: "state",
      attributes: { id: "b" },
      children: [...calls, ...ways.map((attributes) => ({ name: "transition", attributes }))],
    },
  );
  check("m.scxml", draft.xml.text);
});
