import { defineConfig } from "@playwright/test";
import fs from "node:fs";
import path from "node:path";

const folders = (process.env.PATH ?? "").split(path.delimiter);
const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
  folders.map((folder) => path.join(folder, name)),
);
const executablePath = process.env.MINDWRIGHT_CHROMIUM || candidates.find((file) => fs.existsSync(file));
if (!executablePath) throw new Error("Chromium is missing: install it, or name its program in MINDWRIGHT_CHROMIUM");

export default defineConfig({
  testDir: "tests",
  outputDir: "../target/playwright",
  reporter: "list",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: !!process.env.CI,
  use: {
    viewport: { width: 1366, height: 768 },
    actionTimeout: 20_000,
    launchOptions: { executablePath, args: ["--disable-background-networking"] },
  },
});
