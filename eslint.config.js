import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist/", "target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["www/js/**"], languageOptions: { globals: globals.browser } },
  // Tests and the benchmark run in Node, and hand functions to the page.
  {
    files: ["tests/**", "xtask/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser, logpane: "readonly" } },
  },
];
