// Paths here are relative to the top of the repository, where eslint is run.

import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";
import oldestBrowsers from "./oldest-browsers.js";

export default [
  { ignores: ["**/target/"] },
  { files: ["**/*.{js,mjs}"], ...js.configs.recommended },
  {
    files: ["src/**/*.css"],
    plugins: { css },
    language: "css/css",
    // The oldest browsers have these two properties for the uses that the page makes of them.
    rules: {
      "css/use-baseline": ["error", { available: 2023, allowProperties: ["accent-color", "paint-order"] }],
    },
  },
  {
    files: ["src/**/*.js"],
    languageOptions: { ecmaVersion: 2023, globals: globals.browser },
    plugins: { page: { rules: { "oldest-browsers": oldestBrowsers } } },
    // Names and records come from strangers, so nothing may be parsed as HTML.
    rules: {
      "page/oldest-browsers": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  {
    files: ["{examples,tests}/**/*.{js,mjs}"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
