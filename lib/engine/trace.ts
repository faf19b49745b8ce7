import * as tf from "@tensorflow/tfjs";
import { InputError } from "../core/errors";
import { ownCores } from "../core/processes";
import { addon } from "./addon";
import { fuse } from "./fuse";
import { Graph, shapeText, type Value } from "./graph-nodes";
import { chainsGainByBfloat16, productsIn, type Precision } from "./mixed-precision";
import { FLOAT } from "./raw-ops";
import { asRowOperation } from "./row-operations";

/** The parts of tfjs-node 4.22's binding and backend that tracing relies on. */
interface TensorHandle {
  id: number;
  shape: number[];
  dtype: number;
}

interface Attribute {
  name: string;
  type: number;
  value: number | boolean | string | number[] | null;
}

interface Binding {
  createTensor(shape: number[], dtype: number, values: ArrayLike<number>): number;
  tensorDataSync(id: number): ArrayLike<number>;
  executeOp(op: string, attributes: Attribute[], inputs: number[], outputs: number): TensorHandle[];
  loadSavedModel(folder: string, tags: string): number;
  runSavedModel(session: number, inputs: number[], fed: string, fetched: string): TensorHandle[];
  deleteSavedModel(session: number): void;
}

interface NativeBackend {
  binding: Binding;
  getInputTensorIds(tensors: tf.Tensor[]): number[];
  getDTypeInteger(dtype: string): number;
  createOutputTensor(handle: TensorHandle): tf.Tensor;
}

export const nativeBackend = (): NativeBackend => tf.backend() as unknown as NativeBackend;

export interface Trace {
  /** A saved_model.pbtxt with one graph, tagged "serve". */
  savedModel: string;
  /** The port, "node:output", of each input and of each output. */
  feeds: Record<string, string>;
  fetches: Record<string, string>;
  /** Those that one of TensorFlow's operations may take. At -1, they all run in the caller's thread. */
  threads: number;
}

// By the numbers of TF_AttrType.
const ATTRIBUTE_FIELDS = ["s", "i", "f", "b", "type"];

export const untraceable = (problem: string, cause?: unknown): InputError =>
  new InputError(
    `This function cannot be traced to a graph: ${problem} Or pass graph: false, which runs it at every step, more slowly.`,
    { cause },
  );

export const FROZEN =
  "it draws random numbers in JavaScript, as tf.dropout does, or changes from call to call, and a graph would keep the first call's values. For dropout, call the `dropout` that it is given, and set that option.";
const READ =
  "it reads a tensor's values (as dataSync, arraySync and print do), and a graph would keep the first batch's. Compute with tensor operations alone.";
const OUTSIDE = "it uses a tensor that was made outside it. Make the tensor inside the function.";

function attributeText({ name, type, value }: Attribute): string {
  const field = ATTRIBUTE_FIELDS[type];
  if (!field) throw untraceable(`an operation has the attribute "${name}". Use another.`);
  const literal = JSON.stringify(field === "b" && !Array.isArray(value) ? Boolean(value) : value);
  return Array.isArray(value) ? `list{${field}:${literal}}` : `${field}:${literal}`;
}

const portsOf = (named: Map<string, Value>): Record<string, string> =>
  Object.fromEntries([...named].map(([name, { port }]) => [name, port]));

export interface TraceOptions {
  /** Of matrix products, where it makes them faster. */
  precision?: Precision;
  /** How many independent branches share the cores. Default: 1. */
  branches?: number;
}

/** Runs `body` once, eagerly, and records every operation that it asks of TensorFlow. */
export function trace<In extends Record<string, tf.Tensor>>(
  body: (inputs: In) => Record<string, tf.Tensor>,
  inputs: In,
  options: TraceOptions = {},
): Trace {
  const backend = nativeBackend();
  const { binding } = backend;
  const graph = new Graph();
  const values = new Map<number, Value>();
  const threads = Math.ceil(ownCores() / (options.branches ?? 1));
  const addProduct = productsIn(options.precision ?? "float32", graph, threads);
  const bfloat16 = options.precision === "bfloat16" && chainsGainByBfloat16();
  const constants = new Set<number>();
  // Refused only at the end, since an asynchronous read would swallow an error.
  const reads: number[] = [];
  let isRandom = false;
  const idOf = (tensor: tf.Tensor): number => backend.getInputTensorIds([tensor])[0];

  function valueOf(id: number): Value {
    const value = values.get(id);
    if (value) return value;
    throw untraceable(OUTSIDE);
  }

  const valuesOf = (tensors: Record<string, tf.Tensor>): Map<string, Value> =>
    new Map(Object.entries(tensors).map(([name, tensor]) => [name, valueOf(idOf(tensor))]));

  for (const tensor of Object.values(inputs)) {
    const [shape, dtype] = [tensor.shape, backend.getDTypeInteger(tensor.dtype)];
    const attributes = { dtype: `type:${dtype}`, shape: `shape{${shapeText(shape)}}` };
    values.set(idOf(tensor), graph.add("Placeholder", [], attributes, [{ shape, dtype }])[0]);
  }

  const recording: Pick<Binding, "createTensor" | "executeOp" | "tensorDataSync"> = {
    tensorDataSync(id) {
      if (values.has(id) && !constants.has(id)) reads.push(id);
      return binding.tensorDataSync(id);
    },
    createTensor(shape, dtype, numbers) {
      const id = binding.createTensor(shape, dtype, numbers);
      values.set(id, graph.addConstant({ shape, dtype }, numbers));
      constants.add(id);
      return id;
    },
    executeOp(op, given, ids, count) {
      // This kernel has just read its indices, but only to check their range.
      if (op === "GatherV2" && reads.at(-1) === ids[1]) reads.pop();
      const outputs = binding.executeOp(op, given, ids, count);
      const attributes = Object.fromEntries(given.map((one) => [one.name, attributeText(one)]));
      // Some kernels (ExpandDims) leave their type out. Eager mode infers it, and a graph does not.
      if (given.length === 0) attributes.T = `type:${outputs[0].dtype}`;
      const [operands, [{ shape, dtype }]] = [ids.map(valueOf), outputs];
      const isProduct = op === "BatchMatMulV2" && shape.length === 2 && dtype === FLOAT;
      const transposed = [attributes.adj_x, attributes.adj_y].map((flag) => flag === "b:true");
      let made = graph.add(op, operands, attributes, outputs);
      if (addProduct && isProduct && !(bfloat16 && asRowOperation(made[0].node)))
        made = [addProduct(operands, transposed, shape)];
      outputs.forEach(({ id }, at) => values.set(id, made[at]));
      if (ids.every((id) => constants.has(id))) for (const { id } of outputs) constants.add(id);
      return outputs;
    },
  };

  backend.binding = Object.create(binding, Object.getOwnPropertyDescriptors(recording));
  // tfjs seeds each of its random tensors from Math.random.
  const { random } = Math;
  Math.random = () => {
    isRandom = true;
    return random();
  };
  try {
    let results!: Map<string, Value>;
    tf.tidy(() => void (results = valuesOf(body(inputs))));
    if (reads.length > 0) throw untraceable(READ);
    if (isRandom) throw untraceable(FROZEN);
    const fed = valuesOf(inputs);
    if (addon()) fuse(graph, [...results.values()], { threads, bfloat16 });
    const savedModel = graph.savedModel([...fed.values(), ...results.values()]);
    // With every product in a chain, TensorFlow's threads would only take the cores from the chains' own.
    const hasProducts = graph
      .neededFor([...results.values()])
      .some(({ op }) => /MatMul|Product|Conv/.test(op));
    const ports = { feeds: portsOf(fed), fetches: portsOf(results) };
    return { savedModel, ...ports, threads: hasProducts ? threads : -1 };
  } finally {
    backend.binding = binding;
    Math.random = random;
  }
}
