import assert from "node:assert/strict";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import ts from "typescript";
import { packageRoot } from "../../lib/core/paths";
import { scratchFolder, start } from "../helpers";

const project = scratchFolder();
mkdirSync(join(project, "node_modules"));
symlinkSync(packageRoot, join(project, "node_modules", "ortholab"));
for (const name of ["@tensorflow", "ml-matrix"]) {
  symlinkSync(join(packageRoot, "node_modules", name), join(project, "node_modules", name));
}

const manual = readdirSync(join(packageRoot, "docs")).map((name) => `docs/${name}`);
const pages = ["README.md", "environment.md", ...manual].filter(
  (page) => page.endsWith(".md") && existsSync(join(packageRoot, page)),
);

/** Each ```ts block, as a whole program in a folder of its own. */
const samples = pages.flatMap((page) => {
  const text = readFileSync(join(packageRoot, page), "utf8");
  return [...text.matchAll(/^ *```(?:ts|typescript)\r?\n(.*?)^ *```/gms)].map((match) => {
    const line = text.slice(0, match.index).split("\n").length;
    const cwd = join(project, `${page.replace("/", "-")}-${line}`);
    const file = join(cwd, "sample.mts");
    mkdirSync(cwd);
    writeFileSync(file, match[1]);
    return { place: `${page}:${line}`, cwd, file, code: match[1] };
  });
});

test("the manual's samples compile strictly against the published types", () => {
  assert.ok(samples.length > 0);
  const options = {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.Node16,
    lib: ["lib.es2023.d.ts"],
    target: ts.ScriptTarget.ES2022,
    types: ["node"],
    typeRoots: [join(packageRoot, "node_modules", "@types")],
  };
  const host = ts.createCompilerHost(options);
  const files = samples.map(({ file }) => file);
  const problems = ts.getPreEmitDiagnostics(ts.createProgram(files, options, host));
  assert.equal(ts.formatDiagnostics(problems, host), "");
});

describe("the sample runs", { concurrency: 2 }, () => {
  const env = { ...process.env, ORTHOLAB_CACHE: join(project, "cache") };
  const compilerOptions = { module: ts.ModuleKind.ES2022, target: ts.ScriptTarget.ES2022 };
  for (const { place, cwd, code } of samples) {
    test(place, async () => {
      writeFileSync(join(cwd, "sample.mjs"), ts.transpile(code, compilerOptions));
      const ran = await start(process.execPath, ["sample.mjs"], { cwd, env, timeout: 300_000 })
        .ended;
      assert.equal(ran.code, 0, ran.stderr);
    });
  }
});
