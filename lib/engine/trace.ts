import * as tf from "@tensorflow/tfjs";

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
}

// GraphDef's version in TensorFlow 2.9, the oldest that tfjs-node 4.22 comes with.
const GRAPH_VERSION = 1087;
// By the numbers of TF_AttrType and of TF_DataType.
const ATTRIBUTE_FIELDS = ["s", "i", "f", "b", "type"];
const VALUE_FIELDS: Record<number, string> = { 1: "float_val", 3: "int_val", 10: "bool_val" };

const shapeText = (shape: number[]): string => shape.map((size) => `dim{size:${size}}`).join(" ");

function attributeText({ name, type, value }: Attribute): string {
  const field = ATTRIBUTE_FIELDS[type];
  if (!field) throw new Error(`A graph cannot hold the attribute "${name}": pass graph: false.`);
  const literal = JSON.stringify(field === "b" && !Array.isArray(value) ? Boolean(value) : value);
  return Array.isArray(value) ? `list{${field}:${literal}}` : `${field}:${literal}`;
}

/** Runs `body` once, eagerly, and records every operation that it asks of TensorFlow. */
export function trace<In extends Record<string, tf.Tensor>>(
  body: (inputs: In) => Record<string, tf.Tensor>,
  inputs: In,
): Trace {
  const backend = nativeBackend();
  const { binding } = backend;
  const nodes: string[] = [];
  const ports = new Map<number, string>();
  const idOf = (tensor: tf.Tensor): number => backend.getInputTensorIds([tensor])[0];

  function record(op: string, from: number[], attributes: object, outputs: number[]): void {
    const name = `n${nodes.length}`;
    const fields = [
      ...from.map((id) => `input:"${portOf(id)}"`),
      ...Object.entries(attributes).map(([key, value]) => `attr{key:"${key}" value{${value}}}`),
    ];
    nodes.push(`node{name:"${name}" op:"${op}" ${fields.join(" ")}}`);
    outputs.forEach((id, index) => ports.set(id, `${name}:${index}`));
  }

  function portOf(id: number): string {
    const port = ports.get(id);
    if (port) return port;
    throw new Error("A compiled function used a tensor from outside it. Pass that as an input.");
  }

  const portsOf = (tensors: Record<string, tf.Tensor>): Record<string, string> =>
    Object.fromEntries(Object.entries(tensors).map(([name, value]) => [name, portOf(idOf(value))]));

  for (const tensor of Object.values(inputs)) {
    const dtype = `type:${backend.getDTypeInteger(tensor.dtype)}`;
    record("Placeholder", [], { dtype, shape: `shape{${shapeText(tensor.shape)}}` }, [
      idOf(tensor),
    ]);
  }

  const recording: Pick<Binding, "createTensor" | "executeOp"> = {
    createTensor(shape, dtype, values) {
      const id = binding.createTensor(shape, dtype, values);
      const content = `${VALUE_FIELDS[dtype]}:[${Array.from(values)}]`;
      const value = `tensor{dtype:${dtype} tensor_shape{${shapeText(shape)}} ${content}}`;
      record("Const", [], { dtype: `type:${dtype}`, value }, [id]);
      return id;
    },
    executeOp(op, given, ids, count) {
      const outputs = binding.executeOp(op, given, ids, count);
      const attributes = Object.fromEntries(given.map((one) => [one.name, attributeText(one)]));
      // Some kernels (ExpandDims) leave their type out. Eager mode infers it, and a graph does not.
      if (given.length === 0) attributes.T = `type:${outputs[0].dtype}`;
      const made = outputs.map(({ id }) => id);
      record(op, ids, attributes, made);
      return outputs;
    },
  };

  backend.binding = Object.create(binding, Object.getOwnPropertyDescriptors(recording));
  try {
    const fetches = tf.tidy(() => portsOf(body(inputs)));
    const graph = `graph_def{${nodes.join("\n")} versions{producer:${GRAPH_VERSION}}}`;
    const savedModel = `meta_graphs{meta_info_def{tags:"serve"} ${graph}}`;
    return { savedModel, feeds: portsOf(inputs), fetches };
  } finally {
    backend.binding = binding;
  }
}
