import { expect, review, test } from "./studio";

const SCENARIO = '[world]\nname = "building"\n[[agents]]\nrole = "leader"\nmind = "m.lua"\n';
const MIND = "function main() wait(1) end\n";
const text = (page) => page.getByRole("textbox", { name: /^Text of/ });
const problems = (page) => page.getByRole("region", { name: "Problems" });

async function append(page, more) {
  await text(page).press("Control+End");
  await page.keyboard.insertText(more);
}

async function openMind(studio) {
  studio.write("s.toml", `${SCENARIO}[limits]\nload_work = 100000\n`);
  studio.write("m.lua", MIND);
  await studio.start("m.lua");
  await studio.visit();
}

test("home lists and searches scenarios as text, and makes a new one", async ({ page, studio }) => {
  studio.write("s.toml", `title = "<img src=x> & co"\n${SCENARIO}`);
  await studio.visit();
  await expect(page.getByRole("region", { name: "In this folder" })).toContainText("<img src=x> & co");
  await review(page, "home");
  await page.keyboard.press("/");
  await page.keyboard.type("soar tanks");
  await expect(page.locator(".card")).toHaveText([/^Tanks/]);
  await page.getByRole("button", { name: "New scenario" }).click();
  await page.getByLabel("Name").fill("Night watch");
  await page.getByRole("radio", { name: /^Lua/ }).check();
  await review(page, "new-scenario");
  await page.getByRole("button", { name: "Create" }).click();
  await expect(text(page)).toContainText("function main()");
  await append(page, "act.");
  await page.keyboard.type("rel");
  await expect(page.getByRole("listbox").getByRole("option")).toHaveText([/^reload/]);
  expect(studio.read("night-watch/scenario.toml")).toContain('mind = "night-watch.lua"');
});

test("an edit to a built-in is checked as it is typed, and goes with its copy", async ({ page, studio }) => {
  await studio.visit("#/edit?scenario=builtin:guard&file=builtin:guard/minds/guard.rules");
  await page.getByRole("tab", { name: "Text" }).click();
  await append(page, "When my amo is 1, reload.");
  await expect(problems(page)).toContainText("ammo");
  await expect(page.locator(".cm-lintRange-error")).toHaveText(/amo/);
  await review(page, "edit");
  await page.getByRole("button", { name: "Copy to my folder" }).click();
  await expect(page).toHaveURL(/file=guard\/minds\/guard.rules/);
  await expect.poll(() => studio.read("guard/minds/guard.rules")).toContain("my amo is 1");
  await text(page).press("Control+z");
  await expect(problems(page)).toHaveText("No problems");
});

test("a change on the disk is taken, but never over edits or under a save", async ({ page, studio }) => {
  await openMind(studio);
  await expect(text(page)).toContainText("wait(1)");
  studio.write("m.lua", `${MIND}-- first\n`);
  await expect(text(page)).toContainText("-- first");
  await append(page, "-- mine");
  studio.write("m.lua", `${MIND}-- theirs\n`);
  await page.keyboard.press("Control+s");
  await expect(page.getByRole("dialog")).toContainText("-- theirs");
  await review(page, "conflict");
  expect(studio.read("m.lua")).toBe(`${MIND}-- theirs\n`);
  await page.getByRole("button", { name: "Save mine" }).click();
  await expect.poll(() => studio.read("m.lua")).toBe(`${MIND}-- first\n-- mine`);
});

test("edits outlast a lost connection and a restart, and a looping model stops nothing", async ({ page, studio }) => {
  studio.expected = /Failed to load resource/;
  await openMind(studio);
  await append(page, "-- before\n");
  await page.context().setOffline(true);
  await expect(page.getByText("will reconnect")).toBeVisible();
  await append(page, "while true do end");
  await page.context().setOffline(false);
  await expect(problems(page)).toContainText("m.lua:3");
  await studio.stop();
  await studio.start("m.lua");
  await expect(page.getByText("was restarted")).toBeVisible();
  await studio.visit();
  await expect(text(page)).toContainText("-- beforewhile true do end");
  expect(studio.read("m.lua")).toBe(MIND);
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Save all");
});

test("a new file is made, but never over another, and a second tab follows its edits", async ({ page, studio }) => {
  await openMind(studio);
  await page.getByRole("button", { name: "Files" }).click();
  await page.getByRole("button", { name: "New file" }).click();
  await page.getByLabel("Name").fill("m.lua");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("m.lua exists already");
  await page.getByLabel("Name").fill("minds/späher");
  await page.getByLabel("Kind").selectOption(".soar");
  await page.getByRole("button", { name: "Create" }).click();
  await expect(page.getByRole("textbox", { name: "Text of späher.soar" })).toBeVisible();
  const other = await page.context().newPage();
  await other.goto(page.url());
  await append(other, "# one\n");
  await expect(text(page)).toContainText("# one");
  await other.close();
  await append(page, "# two\n");
  await page.keyboard.press("Control+s");
  await expect.poll(() => studio.read("minds/späher.soar")).toMatch(/# one\n# two\n$/);
  expect(studio.read("m.lua")).toBe(MIND);
});

test("lines show what runs and fails, and where to break; the parameters reach the game", async ({ page, studio }) => {
  await studio.visit("#/edit?scenario=builtin:guard&file=builtin:guard/minds/guard.xml");
  await page.getByRole("button", { name: "Parameters and seed" }).click();
  await page.getByRole("dialog").getByLabel("seed").fill("7");
  await page
    .getByRole("dialog")
    .getByLabel(/intruders/i)
    .fill("1");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/seed=7.*set\.intruders=1/);
  await page.getByRole("tab", { name: "Text" }).click();
  const line = (words) => page.locator(".cm-line", { hasText: words });
  await expect(async () => {
    await page.keyboard.press("F10");
    await expect(line('name="patrol"')).toHaveClass(/mark-running/, { timeout: 250 });
  }).toPass({ intervals: [0], timeout: 60_000 });
  await expect(line('name="fight"')).toHaveClass(/mark-failed/);
  const { y } = await line("<shoot").boundingBox();
  await page.mouse.click((await page.locator(".cm-lineNumbers").boundingBox()).x + 20, y + 8);
  await expect(line("<shoot")).toHaveClass(/mark-breakpoint/);
  await text(page).press("Control+Home");
  await page.keyboard.press("Enter");
  await expect(page.locator(".mark-breakpoint")).toHaveText(/<shoot/);
});
