import js from "@eslint/js";

const usedInTests =
  "process setTimeout clearTimeout URLSearchParams Event window document location navigator innerWidth innerHeight addEventListener dispatchEvent getComputedStyle";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    // These share one scope in the page, where tsc checks the names that they use.
    files: ["src/render/report/assets/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names must stay text.",
        })),
      ],
    },
  },
  {
    files: ["tests/{browser,editor}/*.js"],
    languageOptions: { globals: Object.fromEntries(usedInTests.split(" ").map((name) => [name, "readonly"])) },
  },
];
