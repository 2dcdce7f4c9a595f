import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

export default defineConfig(tests, {
  testDir: ".",
  outputDir: "../../target/playwright",
  timeout: 900_000,
  expect: { timeout: 240_000 },
});
