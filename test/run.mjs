// npm test [-- NAME…] runs the tests in the folders or files of test/ that have those names.
import { readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { packageRoot } from "../setup/paths.mjs";
import { attend } from "../setup/programs.mjs";

/** These need Chromium, WebGPU or a whole second install, so they run only when named, as CI does. */
const ON_REQUEST = ["browser", "webgpu", "install"];

const root = join(packageRoot, "test");
const named = process.argv.slice(2);
const isWithin = (file, name) =>
  join(sep, relative(root, file), sep).includes(join(sep, name, sep));
const files = readdirSync(root, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.ts"))
  .filter((file) => {
    const isUnder = (name) => isWithin(join(root, file), name);
    return named.length > 0 ? named.some(isUnder) : !ON_REQUEST.some(isUnder);
  })
  .sort()
  .map((file) => join(root, file));
const unknown = named.find((name) => !files.some((file) => isWithin(file, name)));
if (unknown) throw new Error(`No folder or file of tests is named ${unknown}.`);

// Hundreds of processes load tfjs or a compiler, and this saves each from compiling them again.
process.env.NODE_COMPILE_CACHE ??= join(packageRoot, "node_modules", ".cache", "compiled");

const options = ["--import", "tsx", "--test", "--test-reporter=spec", "--test-concurrency=2"];
process.exitCode = (await attend(process.execPath, [...options, ...files])).code;
