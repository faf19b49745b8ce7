import { spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { packageRoot } from "../lib/core/paths";

export const BIN = join(packageRoot, "bin", "ortholab.mjs");

/** An empty folder that lasts as long as this test file runs. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "ortholab test ")));
  process.setMaxListeners(0).once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Saves code cells as a notebook of format 4.4, which has no cell ids. */
export function saveNotebook(path: string, ...sources: string[]): string {
  const blank = { cell_type: "code", metadata: {}, outputs: [], execution_count: null };
  const cells = sources.map((source) => ({ ...blank, source }));
  const kernelspec = { name: "ortholab", display_name: "ortholab" };
  const metadata = { kernelspec };
  writeFileSync(path, JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata, cells }));
  return path;
}

/** Starts a program. `printed` grows as it runs, and `ended` adds its exit code. */
export function start(program: string, args: string[], options: SpawnOptions = {}) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => (printed[name] += text));
  }
  const ended = once(child, "close").then(([code]) => ({ code, ...printed }));
  return { child, printed, ended };
}

export async function until<T>(check: () => T, seconds = 120): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await setTimeout(50)) {
    const result = check();
    if (result) return result;
  }
  throw new Error(`Still not so after ${seconds} s: ${check}`);
}
