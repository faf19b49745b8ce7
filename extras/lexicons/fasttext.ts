// Runs the fastText program, in such a way that it cannot outlive us.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "../../lib/core/errors";
import { currentHost, type TaskOptions } from "../../lib/core/host";
import { homePath, packageRoot } from "../../lib/core/paths";
import { runTask } from "../../lib/core/task";

/**
 * A killed process runs no handler, but the system closes its pipes. So a shell waits on one of ours,
 * and when that closes it ends the program, and removes the folder that it works in.
 */
const UNTIL_WE_END = `
  folder=$1; shift; exec 3<&0
  "$@" & program=$!
  (trap '' HUP INT TERM; read -r _ <&3; kill -9 $program; rm -rf "$folder") >/dev/null 2>&1 &
  wait $program; status=$?
  kill -9 $!; exit $status`;

/** It has an environment of its own, made when it is first needed. */
async function installed(): Promise<string> {
  const { ensureEnvironment } = await import(
    pathToFileURL(join(packageRoot, "setup", "conda.mjs")).href
  );
  const path = homePath("fasttext");
  await ensureEnvironment({ path, recipe: ["fasttext=0.9.2"] }).catch((error: Error) => {
    throw new InputError(`fastText could not be installed. ${error.message}`);
  });
  return join(path, "bin", "fasttext");
}

/** `scratch` is a folder that holds only this run's files. */
export async function runFastText(
  args: string[],
  { label, scratch }: { label: string; scratch: string },
  options: TaskOptions,
): Promise<void> {
  const program = await installed();
  const { signal = currentHost().signal } = options;
  await runTask({ label, total: 100 }, options, async (advance) => {
    // With one thread it reports nothing until it ends.
    await advance(0);
    const child = spawn("/bin/sh", ["-c", UNTIL_WE_END, "sh", scratch, program, ...args], {
      stdio: ["pipe", "ignore", "pipe"],
    });
    let lastWords = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      lastWords = (lastWords + text).slice(-300);
      // It writes each report in several pieces.
      const percent = /.*Progress: *([\d.]+)%/s.exec(lastWords)?.[1];
      if (percent) advance(Number(percent)).catch(() => {});
    });
    const stop = (): void => void child.stdin.destroy();
    signal?.addEventListener("abort", stop);
    const [code] = await once(child, "close").finally(() => {
      signal?.removeEventListener("abort", stop);
    });
    signal?.throwIfAborted();
    if (code !== 0) throw new InputError(`fastText failed: ${lastWords.trim()}`);
  });
}
