import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import * as tf from "@tensorflow/tfjs";
import { fingerprint } from "../core/fingerprint";
import { InputError } from "../core/errors";
import { warn } from "../core/host";
import { homePath, packageRoot } from "../core/paths";
import { loadAddon } from "./addon";
import { startGpu } from "./gpu";
import { load, loadBackend } from "./packages";
import { transposeBeforeProducts } from "./wasm";

export type EngineName = "native" | "wasm" | "webgpu";

const fromSetup = <Exports>(name: string): Promise<Exports> =>
  import(pathToFileURL(join(packageRoot, "setup", name)).href);

async function loadNative(): Promise<void> {
  const privateCopy = homePath("engine", "node_modules", "@tensorflow", "tfjs-node");
  // tfjs-node calls these two, which Node 22 deprecates and Node 23 drops.
  Object.assign(load("node:util"), {
    isArray: Array.isArray,
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
  });
  process.env.TF_CPP_MIN_LOG_LEVEL ??= "3";
  // TensorFlow turns oneDNN on by itself only with AVX-512, but it is faster with AVX2 too.
  if (process.arch === "x64") process.env.TF_ENABLE_ONEDNN_OPTS ??= "1";
  // A graph then has threads of its own, as many as it asks for.
  process.env.TF_OVERRIDE_GLOBAL_THREADPOOL ??= "true";
  const shared = ["@tensorflow/tfjs", "@tensorflow/tfjs-core"];
  if (!existsSync(privateCopy)) return loadBackend("@tensorflow/tfjs-node", shared);
  const setup = await fromSetup<{ processorObstacle(): string | undefined }>("processor.mjs");
  const obstacle = setup.processorObstacle();
  if (obstacle) throw new Error(obstacle);
  loadBackend(privateCopy, shared);
  const path = (await fromSetup<{ addonPath(): string | undefined }>("addon.mjs")).addonPath();
  const slower = "Running without the addon, which is slower.";
  if (!path) return warn(`${slower} To build it, run: npx ortholab setup`);
  try {
    loadAddon(path);
  } catch {
    warn(`${slower} It did not load: delete ${dirname(path)}, and run: npx ortholab setup`);
  }
}

/** Set-up alone knows whether the private folder is missing, moved, out of date or broken. */
async function remedy(): Promise<string> {
  return (await fromSetup<{ engineAdvice(): string }>("engine.mjs")).engineAdvice();
}

async function startProcessor(): Promise<EngineName> {
  if (process.env.ORTHOLAB_ENGINE !== "wasm") {
    try {
      if (!tf.findBackendFactory("tensorflow")) await loadNative();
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

async function chooseEngine(): Promise<EngineName> {
  const asked = process.env.ORTHOLAB_ENGINE || "native";
  if (!["native", "wasm", "webgpu"].includes(asked)) {
    warn(`ORTHOLAB_ENGINE should be native, wasm or webgpu, so "${asked}" is ignored.`);
  }
  const processor = await startProcessor();
  binaries = loadedBinaries();
  if (asked !== "webgpu") return processor;
  const setup = await fromSetup<{ webGpuObstacle(): string | undefined }>("platform.mjs");
  const obstacle = setup.webGpuObstacle();
  if (obstacle) throw new InputError(`${obstacle} Unset ORTHOLAB_ENGINE to run on the processor.`);
  await startGpu();
  return "webgpu";
}

/** Hashed as soon as they are loaded, since set-up may compile them anew while this process runs. */
function loadedBinaries(): string {
  const isOurs = (file: string): boolean => /(addon|tfjs_binding)\.node$/.test(file);
  const files = Object.keys(load.cache).filter(isOurs);
  return fingerprint(files.map((file) => new Uint8Array(readFileSync(file))));
}

let engine: Promise<EngineName> | undefined;
let binaries: string;

/**
 * Starts tfjs on the fastest engine that loads, once, and names it. Await it before any tensor.
 * Under "webgpu" your own tensors stay on the processor, except those of a training step.
 */
export function startEngine(): Promise<EngineName> {
  return (engine ??= chooseEngine());
}

/** The same as `engineBuild`, for a call that cannot wait, once the engine runs. */
export const runningBuild = (): string => `${tf.getBackend()} ${binaries}`;

/** For a cache key: the engine, and the compiled C++ that it runs. */
export async function engineBuild(): Promise<string> {
  return `${await startEngine()} ${binaries}`;
}
