import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { findConda } from "./conda.mjs";
import { alone } from "./folders.mjs";
import { npm } from "./npm.mjs";
import { homePath, isCheckout, packageRoot } from "./paths.mjs";
import { refuseWindows } from "./platform.mjs";
import { runStep, SetupError } from "./programs.mjs";

/** @param {string} path */
const inRoot = (path) => join(packageRoot, path);

/**
 * @param {string} lockFile
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
const packagesOf = (lockFile) => JSON.parse(readFileSync(inRoot(lockFile), "utf8")).packages;

/** npm writes this last, so an interrupted install has none. */
const INSTALL_RECORD = "node_modules/.package-lock.json";

function isInstalled() {
  if (!existsSync(inRoot(INSTALL_RECORD))) return false;
  const installed = packagesOf(INSTALL_RECORD);
  return Object.entries(packagesOf("package-lock.json")).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
}

export async function ensureDependencies() {
  if (!isCheckout || isInstalled()) return;
  refuseWindows();
  await alone(homePath("npm.lock"), async () => {
    if (isInstalled()) return;
    console.error("Installing the npm packages");
    const verb = existsSync(inRoot(INSTALL_RECORD)) ? ["install", "--no-save"] : ["ci"];
    // Only tfjs-node needs its script, for a large download that the private environment replaces.
    await npm(packageRoot, [
      ...verb,
      "--include=dev",
      ...(findConda() ? ["--ignore-scripts"] : []),
    ]);
  });
}

const SOURCE_FOLDERS = ["lib", "extras", "workbench", "entries"];

/** Compiles the source if any of it is newer than the last build. */
export async function ensureBuild() {
  if (!isCheckout) {
    if (existsSync(inRoot("dist"))) return;
    throw new SetupError(
      "This copy came from git with scripts turned off, so it was never compiled. Install it " +
        "again without --ignore-scripts, or install the tarball that `npm pack` makes in a clone.",
    );
  }
  const record = inRoot("dist/.tsbuildinfo");
  const built = statSync(record, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = SOURCE_FOLDERS.filter((folder) => existsSync(inRoot(folder))).flatMap((folder) =>
    readdirSync(inRoot(folder), { recursive: true }).map((name) => `${folder}/${name}`),
  );
  // Not statSync, which throws on a link to nowhere, such as the lock of a file open in Emacs.
  if (
    [...sources, "index.ts", "tsconfig.json"].every(
      (path) => lstatSync(inRoot(path)).mtimeMs < built,
    )
  )
    return;
  const started = new Date();
  try {
    await runStep(process.execPath, [inRoot("node_modules/typescript/bin/tsc")], {
      cwd: packageRoot,
    });
    utimesSync(record, started, started);
  } catch {
    if (existsSync(record)) utimesSync(record, 0, 0);
    throw new SetupError("The library does not compile: see the errors above.");
  }
}

/** tsc keeps what it made from a source that has since been moved or deleted, and npm would pack it. */
export function removeOrphans() {
  if (!isCheckout) return;
  for (const name of readdirSync(inRoot("dist"), { recursive: true, encoding: "utf8" })) {
    const source = name.replace(/\.(js|d\.ts)(\.map)?$/, ".ts");
    if (source !== name && !existsSync(inRoot(source))) rmSync(inRoot(`dist/${name}`));
  }
}
