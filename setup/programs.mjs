import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants as files, statSync } from "node:fs";
import { constants } from "node:os";
import { basename, delimiter, resolve } from "node:path";

/** @typedef {import("node:child_process").SpawnOptions} SpawnOptions */

/** A step that failed for a reason outside this code. Its message stands alone. */
export class SetupError extends Error {
  /** @override */
  name = "SetupError";
}

const SIGNALS = /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"]);

/** @param {string} path */
export function isProgram(path) {
  try {
    accessSync(path, files.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * The path of the first of `names` that is on PATH.
 * @param {string[]} names
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(isProgram);
}

/**
 * Runs a program in this terminal and passes signals on to it.
 * @param {string} program
 * @param {string[]} args
 * @param {SpawnOptions & { stopWith?: NodeJS.Signals, killOn?: AbortSignal }} [options]
 *   `stopWith` replaces any signal.
 * @returns {Promise<{ code: number, received?: NodeJS.Signals }>} The exit code as a shell gives it.
 */
export async function attend(program, args, { stopWith, killOn, ...options } = {}) {
  /** @type {NodeJS.Signals | undefined} */
  let received;
  /** @param {NodeJS.Signals} signal */
  const pass = (signal) => {
    received = signal;
    child.kill(stopWith ?? signal);
  };
  // Before the program starts, or a signal in between would end this process and orphan it.
  for (const signal of SIGNALS) process.on(signal, pass);
  const child = spawn(program, args, { stdio: "inherit", ...options });
  killOn?.addEventListener("abort", () => child.kill("SIGKILL"));
  try {
    const [code, signal] = await once(child, "exit");
    return { code: code ?? 128 + constants.signals[/** @type {"SIGINT"} */ (signal)], received };
  } finally {
    for (const signal of SIGNALS) process.off(signal, pass);
  }
}

/**
 * Runs one step of set-up. All its output goes to standard error, which keeps `--json` clean.
 * @param {string} program
 * @param {string[]} args
 * @param {SpawnOptions} [options]
 */
export async function runStep(program, args, options) {
  const { code, received } = await attend(program, args, {
    stdio: ["ignore", 2, 2],
    ...options,
  }).catch((error) => {
    throw new SetupError(`${program} could not start: ${error.message}`);
  });
  if (received) {
    console.error("Stopped. Run the same command again to carry on.");
    process.exit(128 + constants.signals[received]);
  }
  if (code !== 0) throw new SetupError(`${basename(program)} failed with exit code ${code}.`);
}

/** @param {unknown} error */
export function exitOnSetupError(error) {
  if (!(error instanceof SetupError || (error instanceof Error && "syscall" in error))) throw error;
  console.error(`ortholab: ${error.message}`);
  process.exit(1);
}
