// Paths are relative to `service`, where the `lint` script runs ESLint.

import js from "@eslint/js";
import globals from "globals";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment", "srcdoc"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["daemon/web/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-alert": "error",
      "no-console": "error",
      "no-restricted-properties": ["error", ...MARKUP.map((property) => ({ property, message: "Build elements with dom.js, so that text stays text." }))],
    },
  },
  // Tests also hold functions that run in the page.
  { files: ["app/tests/browser/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
