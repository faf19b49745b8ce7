// npm test [-- FOLDER…] runs test/FOLDER/*.test.ts. Node 20's runner cannot find those by itself.
import { readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { packageRoot } from "../setup/paths.mjs";
import { attend } from "../setup/programs.mjs";

/** These need Chromium or a whole second install, so they run only when named, as CI does. */
const ON_REQUEST = ["browser", "install"];

const root = join(packageRoot, "test");
const named = process.argv.slice(2);
const files = readdirSync(root, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.ts"))
  .filter((file) => {
    const [folder] = file.split(/[/\\]/);
    return named.length > 0 ? named.includes(folder) : !ON_REQUEST.includes(folder);
  })
  .sort()
  .map((file) => join(root, file));
const unknown = named.find((name) => !files.some((file) => file.startsWith(join(root, name, sep))));
if (unknown) throw new Error(`No folder of tests is named ${unknown}.`);

const options = ["--import", "tsx", "--test", "--test-reporter=spec", "--test-concurrency=2"];
process.exitCode = (await attend(process.execPath, [...options, ...files])).code;
