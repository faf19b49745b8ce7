import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as tf from "@tensorflow/tfjs";
import { warn } from "../core/host";
import { homePath, packageRoot } from "../core/paths";
import { transposeBeforeProducts } from "./wasm";

export type EngineName = "native" | "wasm";

const load = createRequire(__filename);

function loadNative(): void {
  const privateCopy = homePath("engine", "node_modules", "@tensorflow", "tfjs-node");
  const entry = load.resolve(existsSync(privateCopy) ? privateCopy : "@tensorflow/tfjs-node");
  // tfjs-node must register its kernels with our tfjs, not with a second copy beside it.
  for (const name of ["@tensorflow/tfjs", "@tensorflow/tfjs-core"]) {
    load.cache[createRequire(entry).resolve(name)] = load.cache[load.resolve(name)];
  }
  // tfjs-node calls these two, which Node 22 deprecates and Node 23 drops.
  Object.assign(load("node:util"), {
    isArray: Array.isArray,
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
  });
  process.env.TF_CPP_MIN_LOG_LEVEL ??= "3";
  // TensorFlow turns oneDNN on by itself only with AVX-512, but it is faster with AVX2 too.
  if (process.arch === "x64") process.env.TF_ENABLE_ONEDNN_OPTS ??= "1";
  load(entry);
}

/** Set-up alone knows whether the private folder is missing, moved, out of date or broken. */
async function remedy(): Promise<string> {
  const setup = await import(pathToFileURL(join(packageRoot, "setup", "engine.mjs")).href);
  return setup.engineAdvice();
}

async function chooseEngine(): Promise<EngineName> {
  if (process.env.ORTHOLAB_ENGINE !== "wasm") {
    try {
      if (!tf.findBackendFactory("tensorflow")) loadNative();
      if (await tf.setBackend("tensorflow")) return "native";
      throw new Error("tfjs could not start it.");
    } catch (error) {
      const [reason] = (error as Error).message.split("\n");
      const failure = `The native engine did not load (${reason}).`;
      warn(`Running on WebAssembly, which is slow. ${failure} ${await remedy()}`);
    }
  }
  load("@tensorflow/tfjs-backend-wasm");
  transposeBeforeProducts();
  await tf.setBackend("wasm");
  return "wasm";
}

let engine: Promise<EngineName> | undefined;

/** Starts tfjs on the fastest engine that loads, once, and names it. Await it before any tensor. */
export function startEngine(): Promise<EngineName> {
  return (engine ??= chooseEngine());
}
