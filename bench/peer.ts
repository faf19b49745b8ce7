import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { InputError } from "../lib/core/errors";
import { homePath } from "../lib/core/paths";

const PACKAGES = ["python=3.12", "pytorch-cpu", "transformers", "numpy", "scipy", "threadpoolctl"];

/** The Python of the peers' own conda environment, which is made on first use. */
export async function peerPython(): Promise<string> {
  const { ensureEnvironment } = await import("../setup/conda.mjs");
  const path = homePath("peer");
  await ensureEnvironment({ path, recipe: PACKAGES });
  return join(path, "bin", "python");
}

/** This process's variables, less two that hold OpenBLAS to a slower kernel and would flatter us. */
export function peerVariables(): NodeJS.ProcessEnv {
  return { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
}

/** Runs a Python script, and gives the JSON that it prints as its last line. */
export async function runPeer<Result>(script: string, args: string[] = []): Promise<Result> {
  const peer = spawn(await peerPython(), [script, ...args], {
    env: peerVariables(),
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [printed, [code, signal]] = await Promise.all([text(peer.stdout), once(peer, "close")]);
  if (code !== 0) throw new InputError(`${script} failed (${signal ?? `exit code ${code}`}).`);
  return JSON.parse(printed.trimEnd().split("\n").at(-1)!) as Result;
}
