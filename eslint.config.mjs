import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

// A folder of lib/ imports only from the folders before it.
const layers = [
  "core",
  "engine",
  "io",
  "spelling",
  "bert",
  "alignment",
  "lexicon",
  "experiments",
  "display",
  "kernel",
  "cli",
];

const importDirection = layers.map((layer, position) => ({
  files: [`lib/${layer}/**`],
  rules: {
    "no-restricted-imports": [
      "error",
      {
        patterns: [
          {
            regex: `^(\\.\\./)+(${["index", ...layers.slice(position + 1)].join("|")})(/|$)|^ortholab$`,
            message: `${layer}/ may import only from: ${layers.slice(0, position).join(", ") || "itself"}.`,
          },
        ],
      },
    ],
  },
}));

export default defineConfig(
  { ignores: ["dist/", ".ortholab/", "report/"] },
  { languageOptions: { globals: globals.node } },
  js.configs.recommended,
  ts.configs.recommended,
  {
    files: ["lib/**", "bench/**/*.ts"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
  importDirection,
);
