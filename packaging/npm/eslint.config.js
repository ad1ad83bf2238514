// The rules for all TypeScript of the project: the package, the example's page, the tests and what the tool generates.
import eslint from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({
  files: ["**/*.ts"],
  ignores: ["**/dist/**"],
  extends: [eslint.configs.recommended, typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
});
