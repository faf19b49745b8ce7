// TensorFlow's own operations on the native engine, for what tfjs lacks: the SVD, in float64.
import * as tf from "@tensorflow/tfjs";

/** The parts of tfjs-node 4.22's backend that are used here. A raw tensor is a number. */
interface Backend {
  binding: {
    TF_ATTR_TYPE: number;
    executeOp(name: string, attributes: object[], inputs: number[], count: number): RawOutput[];
    deleteTensor(id: number): void;
  };
  getInputTensorIds(tensors: tf.Tensor[]): number[];
  createOutputTensor(output: RawOutput): tf.Tensor;
}

type RawOutput = { id: number };

// TensorFlow's DataType numbers.
export const FLOAT = 1;
export const DOUBLE = 2;
export const INT32 = 3;
export const BFLOAT16 = 14;

const backend = (): Backend => tf.backend() as unknown as Backend;

function execute(
  name: string,
  types: Record<string, number>,
  inputs: number[],
  count = 1,
): RawOutput[] {
  const { binding } = backend();
  const type = binding.TF_ATTR_TYPE;
  const attributes = Object.entries(types).map(([name, value]) => ({ name, type, value }));
  return binding.executeOp(name, attributes, inputs, count);
}

/** Runs an operation in `type`, and gives its results as float32. */
export function runIn(type: number, name: string, inputs: tf.Tensor[], count: number): tf.Tensor[] {
  const cast = (id: number, SrcT: number, DstT: number): RawOutput =>
    execute("Cast", { SrcT, DstT }, [id])[0];
  const held = backend()
    .getInputTensorIds(inputs)
    .map((id) => cast(id, FLOAT, type).id);
  try {
    const outputs = execute(name, { T: type }, held, count).map(({ id }) => id);
    held.push(...outputs);
    return outputs.map((id) => backend().createOutputTensor(cast(id, type, FLOAT)));
  } finally {
    for (const id of held) backend().binding.deleteTensor(id);
  }
}
