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

/** A node of a GraphDef. An input is "node:output"; an attribute is an AttrValue in text form. */
export interface GraphNode {
  name: string;
  op: string;
  inputs: string[];
  attributes: Record<string, string>;
  /** Of the first output. */
  shape: number[];
}

export interface Trace {
  nodes: GraphNode[];
  feeds: Record<string, string>;
  fetches: Record<string, string>;
}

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
export function trace(
  body: (inputs: Record<string, tf.Tensor>) => Record<string, tf.Tensor>,
  inputs: Record<string, tf.Tensor>,
): Trace {
  const backend = nativeBackend();
  const { binding } = backend;
  const nodes: GraphNode[] = [];
  const ports = new Map<number, string>();
  const idOf = (tensor: tf.Tensor): number => backend.getInputTensorIds([tensor])[0];

  function record(node: Omit<GraphNode, "name">, outputs: number[]): void {
    const name = `n${nodes.length}`;
    nodes.push({ name, ...node });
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
    const { shape } = tensor;
    const dtype = `type:${backend.getDTypeInteger(tensor.dtype)}`;
    const attributes = { dtype, shape: `shape{${shapeText(shape)}}` };
    record({ op: "Placeholder", inputs: [], attributes, shape }, [idOf(tensor)]);
  }

  const recording: Pick<Binding, "createTensor" | "executeOp"> = {
    createTensor(shape, dtype, values) {
      const id = binding.createTensor(shape, dtype, values);
      const content = `${VALUE_FIELDS[dtype]}:[${Array.from(values)}]`;
      const value = `tensor{dtype:${dtype} tensor_shape{${shapeText(shape)}} ${content}}`;
      record({ op: "Const", inputs: [], attributes: { dtype: `type:${dtype}`, value }, shape }, [
        id,
      ]);
      return id;
    },
    executeOp(op, given, ids, count) {
      const outputs = binding.executeOp(op, given, ids, count);
      const attributes = Object.fromEntries(given.map((one) => [one.name, attributeText(one)]));
      // Some kernels (ExpandDims) leave their type out. Eager mode infers it, and a graph does not.
      if (given.length === 0) attributes.T = `type:${outputs[0].dtype}`;
      const node = { op, inputs: ids.map(portOf), attributes, shape: outputs[0].shape };
      record(
        node,
        outputs.map(({ id }) => id),
      );
      return outputs;
    },
  };

  backend.binding = Object.create(binding, Object.getOwnPropertyDescriptors(recording));
  try {
    return { nodes, feeds: portsOf(inputs), fetches: tf.tidy(() => portsOf(body(inputs))) };
  } finally {
    backend.binding = binding;
  }
}
