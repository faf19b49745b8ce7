import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";

const STAMP = ".ortholab-ready";
const HEARTBEAT_MS = 1000;
const ABANDONED_MS = 10_000;

/**
 * @typedef {object} Folder A folder that set-up makes, and can make again.
 * @property {string} path
 * @property {unknown[]} recipe What it is made from. A new or changed item makes it stale.
 */

/**
 * How the folder at `path` was made, and where: an environment and the binding break when moved.
 * @param {string} path
 * @returns {Folder | undefined}
 */
export function readStamp(path) {
  try {
    return JSON.parse(fs.readFileSync(join(path, STAMP), "utf8"));
  } catch {
    return undefined;
  }
}

/**
 * Stands for source files in a recipe, so that an edit makes the folder stale.
 * @param {string[]} files
 */
export function hashOf(files) {
  const hash = createHash("sha256");
  for (const file of [...files].sort()) hash.update(fs.readFileSync(file));
  return hash.digest("hex");
}

/** @param {string} path */
export const isLink = (path) => fs.existsSync(path) && fs.lstatSync(path).isSymbolicLink();

/**
 * A link counts as ready: it leads to the user's own folder, which set-up must not replace.
 * @param {Folder} folder
 */
export function isReady({ path, recipe }) {
  if (isLink(path)) return true;
  const stamp = readStamp(path);
  if (stamp?.path !== path) return false;
  const held = [stamp.recipe].flat().map((item) => JSON.stringify(item));
  return recipe.every((item) => held.includes(JSON.stringify(item)));
}

/**
 * Runs `work` in one process at a time. The lock of a process that was killed goes stale.
 * @param {string} lock
 * @param {() => Promise<void>} work
 */
export async function alone(lock, work) {
  fs.mkdirSync(dirname(lock), { recursive: true });
  for (let waits = 0; !fs.mkdirSync(lock, { recursive: true }); waits++) {
    if (waits === 0) console.error("Waiting for another set-up to end.");
    await setTimeout(HEARTBEAT_MS);
    const touched = fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - touched > ABANDONED_MS) fs.rmSync(lock, { recursive: true, force: true });
  }
  const touch = () => fs.utimes(lock, new Date(), new Date(), () => {});
  const heartbeat = setInterval(touch, HEARTBEAT_MS);
  const release = () => fs.rmSync(lock, { recursive: true, force: true });
  process.once("exit", release);
  try {
    await work();
  } finally {
    clearInterval(heartbeat);
    process.off("exit", release);
    release();
  }
}

/**
 * Makes `folder` from nothing, unless it is ready. It is stamped last, so that whatever an
 * interrupted run leaves is never taken for whole.
 * @param {Folder} folder
 * @param {() => Promise<void>} make
 */
export async function ensure(folder, make) {
  if (isReady(folder)) return;
  await alone(`${folder.path}.lock`, async () => {
    if (isReady(folder)) return;
    const stamp = join(folder.path, STAMP);
    await fs.promises.rm(stamp, { force: true });
    await fs.promises.rm(folder.path, { recursive: true, force: true });
    await make();
    fs.writeFileSync(stamp, `${JSON.stringify(folder)}\n`);
  });
}
