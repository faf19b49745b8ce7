// The operations that cpp/row-program.h can run. Each reads its tensors as rows along their last axis,
// or as rows of one number if they have only one axis.
import * as tf from "@tensorflow/tfjs";
import type { GraphNode, Value } from "./graph-nodes";
import { BFLOAT16, FLOAT } from "./raw-ops";

/** In the order of the C++. Sum and Mean are of each row, and Total is the sum of all rows. */
// prettier-ignore
export const CODES = [
  "Add", "Sub", "Mul", "RealDiv", "Sqrt", "Rsqrt", "Exp", "Erf", "Softmax", "Sum", "Mean", "Total", "Narrow", "Widen",
] as const;

export interface Operand {
  value: Value;
  width: number;
  /** How far apart its rows lie: 0 if one row stands for all. */
  stride: number;
}

export interface RowOperation {
  code: (typeof CODES)[number];
  rows: number;
  result: Operand;
  operands: Operand[];
}

export const sizeOf = ({ shape }: Value): number => tf.util.sizeFromShape(shape);
const widthOf = ({ shape }: Value): number => (shape.length > 1 ? shape.at(-1)! : 1);

/** A reshape leaves the numbers as they are, and so does tfjs's cast from float32 to float32. */
export const isView = ({ op, inputs, outputs }: GraphNode): boolean =>
  op === "Reshape" || (op === "Cast" && inputs[0].dtype === outputs[0].dtype);

export const unshaped = (value: Value): Value =>
  isView(value.node) ? unshaped(value.node.inputs[0]) : value;

const asRows = (value: Value, width: number = widthOf(value), stride: number = width): Operand => ({
  value: unshaped(value),
  width,
  stride,
});

/** Undefined unless it is broadcast along all rows, within each row, or not at all. */
function broadcast(value: Value, result: Value): Operand | undefined {
  const [size, width] = [sizeOf(value), widthOf(result)];
  const last = value.shape.at(-1) ?? 1;
  if (size === sizeOf(result)) return asRows(value, width);
  if (size === last) return asRows(value, size, 0);
  return last === 1 && size * width === sizeOf(result) ? asRows(value, 1) : undefined;
}

export function asRowOperation({ op, inputs, outputs }: GraphNode): RowOperation | undefined {
  const [[first, second], [output]] = [inputs, outputs];
  if (!first) return undefined;
  const over = (
    whole: Value,
    code: string,
    result: Operand,
    operands = [asRows(first)],
  ): RowOperation | undefined => {
    const rows = sizeOf(whole) / widthOf(whole);
    return rows > 1 ? { code: code as RowOperation["code"], rows, result, operands } : undefined;
  };
  const types = `${first.dtype} ${output.dtype}`;
  if (types === `${FLOAT} ${BFLOAT16}` && op === "Cast")
    return over(output, "Narrow", asRows(output));
  if (types === `${BFLOAT16} ${FLOAT}` && op === "Cast")
    return over(output, "Widen", asRows(output));
  if (types !== `${FLOAT} ${FLOAT}`) return undefined;

  const axes = [...first.shape.keys()];
  const reduces = (some: number[]): boolean =>
    tf.util.arraysEqual(Array.from(second.node.numbers ?? [-1]), some);
  switch (op) {
    case "Add":
    case "Sub":
    case "Mul":
    case "RealDiv": {
      const [a, b] = inputs.map((input) => broadcast(input, output));
      return a && b && over(output, op, asRows(output), [a, b]);
    }
    case "Square":
      return over(output, "Mul", asRows(output), [asRows(first), asRows(first)]);
    case "Sqrt":
    case "Rsqrt":
    case "Exp":
    case "Erf":
      return over(output, op, asRows(output));
    case "Softmax":
      return axes.length > 1 ? over(output, op, asRows(output)) : undefined;
    case "Sum":
    case "Mean":
      if (axes.length > 1 && reduces(axes.slice(-1))) return over(first, op, asRows(output, 1));
      if (op === "Mean" || !reduces(axes.length > 1 ? axes.slice(0, -1) : axes)) return undefined;
      return over(first, "Total", asRows(output, widthOf(first), 0));
    default:
      return undefined;
  }
}
