import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const globals = (...names) => ({ globals: Object.fromEntries(names.map((name) => [name, "readonly"])) });
const markup = "/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/";

export default defineConfig(
  { ignores: ["target", "results"] },
  js.configs.recommended,
  {
    files: ["crates/**/*.js"],
    languageOptions: globals("document", "performance", "requestAnimationFrame", "cancelAnimationFrame"),
  },
  { files: ["web/*.js"], languageOptions: globals("process") },
  {
    files: ["web/**/*.{ts,tsx}"],
    extends: [typescript.configs.strict],
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: `:matches(Identifier, JSXIdentifier)[name=${markup}]`, message: "A model's text is only text." },
      ],
    },
  },
  {
    files: ["web/src/**/*.{ts,tsx}"],
    plugins: { "react-hooks": hooks },
    rules: { "react-hooks/rules-of-hooks": "error", "react-hooks/exhaustive-deps": "error" },
  },
);
