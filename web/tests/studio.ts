// The real program on a folder of its own. A test fails on any error in the console, and any request off the origin.

import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const target = path.resolve(import.meta.dirname, "../../target");
const program = process.env.MINDWRIGHT_PROGRAM ?? path.join(target, "debug/mindwright");

export class Studio {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "studio-"));
  link = "";
  /** Errors in the console that the test brings about on purpose. */
  expected?: RegExp;
  private child?: ChildProcess;

  constructor(private page: Page) {}

  write(name: string, text: string) {
    fs.mkdirSync(path.dirname(path.join(this.folder, name)), { recursive: true });
    fs.writeFileSync(path.join(this.folder, name), text);
  }

  read(name: string) {
    return fs.readFileSync(path.join(this.folder, name), "utf8");
  }

  /** Runs another command of the program in the folder. */
  run(...words: string[]) {
    return execFileSync(program, words, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  /** After `stop`, it takes the same port again. */
  async start(opened = ".") {
    const port = this.link ? new URL(this.link).port : "0";
    const child = (this.child = spawn(program, ["studio", opened, "--no-open", "--port", port], { cwd: this.folder }));
    let said = "";
    child.stderr.on("data", (text) => (said += text));
    this.link = await new Promise((resolve, reject) => {
      child.stdout.once("data", (line) => resolve(String(line).trim()));
      child.once("error", reject).once("close", () => reject(new Error(said)));
    });
  }

  /** As by Ctrl-C. */
  async stop() {
    if (this.child?.kill("SIGINT")) await once(this.child, "exit");
    this.child = undefined;
  }

  /** `route` is as `#/edit?scenario=builtin:guard`. */
  async visit(route = "") {
    if (!this.child) await this.start();
    await this.page.goto(route ? this.link.split("#")[0] + route : this.link);
  }
}

export const test = base.extend<{ studio: Studio }>({
  studio: async ({ page }, use) => {
    const [studio, faults] = [new Studio(page), [] as string[]];
    page.on("console", (it) => it.type() === "error" && !studio.expected?.test(it.text()) && faults.push(it.text()));
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("request", (it) => new URL(it.url()).origin !== new URL(studio.link).origin && faults.push(it.url()));
    await use(studio);
    await page.close();
    await studio.stop();
    fs.rmSync(studio.folder, { recursive: true });
    expect(faults).toEqual([]);
  },
});

/** Checks the screen on a laptop and a phone. With `SHOTS=1`, it is also saved to `target/shots` in both themes. */
export async function review(page: Page, name: string) {
  for (const [width, height, checked] of [
    [390, 844, "dark"],
    [1366, 768, "light"],
  ] as const) {
    await page.setViewportSize({ width, height });
    for (const colorScheme of process.env.SHOTS ? (["dark", "light"] as const) : [checked]) {
      // What is fading in would have too little contrast.
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
      if (process.env.SHOTS) await page.screenshot({ path: `${target}/shots/${name}-${width}-${colorScheme}.png` });
      if (colorScheme !== checked) continue;
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().withTags(["wcag2a", "wcag2aa"]).analyze();
      expect.soft(violations.flatMap((it) => it.nodes.map((node) => `${it.id}: ${node.html}`))).toEqual([]);
    }
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    expect.soft(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(height);
  }
}

export { expect };
