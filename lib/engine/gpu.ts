// With ORTHOLAB_ENGINE=webgpu, the training step and the neighbour scans run on a GPU. All else
// stays on the processor, since WebGPU has no SVD and cannot be read synchronously.
import { existsSync } from "node:fs";
import * as tf from "@tensorflow/tfjs";
import { InputError } from "../core/errors";
import { warn } from "../core/host";
import { homePath } from "../core/paths";
import { limitPool, type BufferPool } from "./gpu-buffers";
import { load, loadBackend } from "./packages";

/** tfjs's types for WebGPU are older than `info`. */
interface Adapter {
  info: GPUAdapterInfo & { isFallbackAdapter: boolean };
}

interface Gpu {
  name: string;
  backend: tf.KernelBackend & { device: GPUDevice; bufferManager: BufferPool };
  trimPool(): void;
  /** What went wrong in each piece of work since the last read. WebGPU tells only afterwards. */
  faults: Promise<GPUError | null>[];
  lost?: string;
}

let gpu: Gpu | undefined;

const PROCESSOR = "Unset ORTHOLAB_ENGINE to run on the processor.";
const BACKEND = "webgpu";

/** The adapter in use, if any. */
export const gpuName = (): string | undefined => gpu?.name;

function loadWebGpu(): GPU {
  const installed = (name: string): string => homePath("webgpu", "node_modules", name);
  if (!existsSync(installed("webgpu"))) {
    throw new InputError("WebGPU is not installed. Run: npx ortholab setup --webgpu");
  }
  const dawn = load(installed("webgpu"));
  const api: GPU = dawn.create([]);
  Object.assign(globalThis, dawn.globals);
  Object.assign((globalThis.navigator ??= {} as Navigator), { gpu: api });
  loadBackend(installed("@tensorflow/tfjs-backend-webgpu"), ["@tensorflow/tfjs-core"]);
  return api;
}

/** Makes the GPU ready, and leaves the processor as tfjs's backend. */
export async function startGpu(): Promise<void> {
  const api = tf.findBackendFactory(BACKEND) ? navigator.gpu : loadWebGpu();
  const adapter = await api.requestAdapter({ powerPreference: "high-performance" });
  const processor = tf.getBackend();
  const hasStarted = adapter && (await tf.setBackend(BACKEND));
  await tf.setBackend(processor);
  if (!hasStarted) {
    throw new InputError(`WebGPU found no adapter. Check the GPU's driver. ${PROCESSOR}`);
  }
  const { device, description, isFallbackAdapter } = (adapter as unknown as Adapter).info;
  const name = `${device} (${isFallbackAdapter ? "software" : description})`;
  if (isFallbackAdapter) warn(`The only WebGPU adapter is ${name}, which is slow. ${PROCESSOR}`);
  const backend = tf.findBackend(BACKEND) as Gpu["backend"];
  const started: Gpu = { name, backend, trimPool: limitPool(backend.bufferManager), faults: [] };
  void backend.device.lost.then(({ message }) => (started.lost = message));
  gpu = started;
}

function failure(reason: string, cause?: unknown): InputError {
  const advice = gpu!.lost
    ? `was lost (${gpu!.lost.trim()}). Restart, and the run goes on from its last checkpoint.`
    : `could not do this (${reason.split("\n")[0]}). If it lacks memory, try a smaller batch or model, or fewer words.`;
  return new InputError(`The GPU ${advice} ${PROCESSOR}`, { cause });
}

function watched<T>(gpu: Gpu, work: () => T): T {
  const { backend, faults } = gpu;
  const engine = tf.engine();
  const before = { backendName: engine.backendName, backendInstance: engine.backend };
  // tf.setBackend is asynchronous, and sets up every kernel again.
  Object.assign(engine, { backendName: BACKEND, backendInstance: backend });
  backend.device.pushErrorScope("validation");
  backend.device.pushErrorScope("out-of-memory");
  try {
    return work();
  } catch (cause) {
    const { message } = cause as Error;
    if (gpu.lost || message.includes("createBuffer")) throw failure(message, cause);
    if (!message.includes("OffscreenCanvas")) throw cause;
    throw new InputError(
      `On a GPU, a function of your own cannot read a tensor's values. ${PROCESSOR}`,
      { cause },
    );
  } finally {
    faults.push(backend.device.popErrorScope(), backend.device.popErrorScope());
    Object.assign(engine, before);
  }
}

/** Runs tfjs code on the GPU if there is one. Get values out of its tensors with `readBack`. */
export function onGpu<T>(work: () => T): T {
  if (!gpu) return work();
  try {
    return watched(gpu, work);
  } finally {
    gpu.trimPool();
  }
}

/** A tensor's values. It throws if any work since the last read has failed, and so left wrong ones. */
export async function readBack<Type extends "float32" | "int32" = "float32">(
  tensor: tf.Tensor,
): Promise<tf.DataTypeMap[Type]> {
  if (!gpu) return tensor.dataSync<Type>();
  const [values] = await Promise.allSettled([watched(gpu, () => tensor.data<Type>())]);
  const fault = (await Promise.all(gpu.faults.splice(0))).find(Boolean);
  if (fault || gpu.lost) throw failure(fault?.message ?? "");
  if (values.status === "rejected") throw failure(String(values.reason), values.reason);
  return values.value;
}
