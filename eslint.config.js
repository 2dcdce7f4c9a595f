import js from "@eslint/js";

const browser = ["document", "performance", "requestAnimationFrame", "cancelAnimationFrame"];

export default [
  { ignores: ["target", "results"] },
  js.configs.recommended,
  { files: ["crates/**/*.js"], languageOptions: { globals: Object.fromEntries(browser.map((name) => [name, "readonly"])) } },
];
