// Eager tfjs pays for a call into TensorFlow at every operation. Here those calls are recorded
// once, and TensorFlow then runs them all as one graph.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as tf from "@tensorflow/tfjs";
import { gpuName } from "./gpu";
import { FROZEN, nativeBackend, trace, untraceable, type TraceOptions } from "./trace";

type Tensors = Record<string, tf.Tensor>;

export interface Runnable<In, Out> {
  run(inputs: In): Out;
  dispose(): void;
}

export function runEagerly<In extends Tensors, Out extends Tensors>(
  body: (inputs: In) => Out,
): Runnable<In, Out> {
  return { run: (inputs) => tf.tidy(() => body(inputs)), dispose() {} };
}

/** After an error on the way to a gradient, tfjs still holds the tensors that it had saved for it. */
export function freeTape(): void {
  for (const { saved } of tf.engine().state.activeTape?.splice(0) ?? []) tf.dispose(saved);
}

function orRefuse<T>(load: () => T): T {
  try {
    return load();
  } catch (cause) {
    throw untraceable(
      `TensorFlow refused it (${(cause as Error).message}). Use another operation.`,
      cause,
    );
  }
}

function loadGraph<In extends Tensors>(
  body: (inputs: In) => Tensors,
  example: In,
  options?: TraceOptions,
): Runnable<In, Tensors> {
  const backend = nativeBackend();
  const { savedModel, feeds, fetches, threads } = trace(body, example, options);
  // A counter or a generator of its own shows only as a second trace that differs.
  if (trace(body, example, options).savedModel !== savedModel) throw untraceable(FROZEN);
  const folder = mkdtempSync(join(tmpdir(), "ortholab-graph-"));
  let session: number;
  try {
    writeFileSync(join(folder, "saved_model.pbtxt"), savedModel);
    process.env.ORTHOLAB_GRAPH_THREADS = `${threads}`;
    session = orRefuse(() => backend.binding.loadSavedModel(folder, "serve"));
  } finally {
    delete process.env.ORTHOLAB_GRAPH_THREADS;
    rmSync(folder, { recursive: true });
  }
  const [fed, fetched] = [feeds, fetches].map((ports) => Object.values(ports).join());
  return {
    run(inputs) {
      const ids = backend.getInputTensorIds(Object.keys(feeds).map((name) => inputs[name]));
      const outputs = backend.binding.runSavedModel(session, ids, fed, fetched);
      return Object.fromEntries(
        Object.keys(fetches).map((name, at) => [name, backend.createOutputTensor(outputs[at])]),
      );
    },
    dispose: () => backend.binding.deleteSavedModel(session),
  };
}

/**
 * Runs `body` as a TensorFlow graph, compiled once for each set of input shapes. All that changes must
 * come as an input: a body whose JavaScript a graph would freeze gets an InputError.
 * On WebAssembly and on a GPU, `body` runs eagerly.
 */
export function compile<In extends Tensors, Out extends Tensors>(
  body: (inputs: In) => Out,
  options?: TraceOptions,
): Runnable<In, Out> {
  if (tf.getBackend() !== "tensorflow" || gpuName()) return runEagerly(body);
  const graphs = new Map<string, Runnable<In, Tensors>>();
  return {
    run(inputs) {
      const shapes = JSON.stringify(Object.values(inputs).map(({ shape }) => shape));
      if (!graphs.has(shapes)) graphs.set(shapes, loadGraph(body, inputs, options));
      return graphs.get(shapes)!.run(inputs) as Out;
    },
    dispose() {
      for (const graph of graphs.values()) graph.dispose();
      graphs.clear();
    },
  };
}
