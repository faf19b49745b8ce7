// The operations that cpp/row-instructions.h can run. Each makes a row of its result from the same row
// of its operands, or adds up what all rows give. A row lies along the last axis unless it is said
// otherwise, and is one number if there is only one axis.
import * as tf from "@tensorflow/tfjs";
import type { GraphNode, Value } from "./graph-nodes";
import { BFLOAT16, FLOAT, INT32 } from "./raw-ops";

/** In the order of the C++. Sum and Mean are of each row, and Total is the sum of all rows. */
// prettier-ignore
export const CODES = [
  "Add", "Sub", "Mul", "RealDiv", "Sqrt", "Rsqrt", "Exp", "Erf", "Softmax", "Sum", "Mean", "Total", "Narrow", "Widen",
  "Gather", "Scatter", "Swap", "Product", "Products", "Outer",
] as const;

export interface Operand {
  value: Value;
  /** Where it starts in `value`. */
  offset: number;
  width: number;
  /** How far apart its rows lie: 0 if one row stands for all. */
  stride: number;
}

export interface RowOperation {
  code: (typeof CODES)[number];
  rows: number;
  result: Operand;
  operands: Operand[];
  /** Up to three numbers that the widths do not give. */
  details?: number[];
}

/** A larger matrix does not stay in cache, and TensorFlow's own product is then as fast. */
export const LARGEST_FACTOR = 1 << 15;

export const sizeOf = ({ shape }: Value): number => tf.util.sizeFromShape(shape);
const widthOf = ({ shape }: Value): number => (shape.length > 1 ? shape.at(-1)! : 1);
const holds = ({ node }: Value, numbers: number[]): boolean =>
  tf.util.arraysEqual(Array.from(node.numbers ?? [NaN]), numbers);

/** Whether its result can be read where its input lies. tfjs casts from float32 to float32 too. */
export function isView({ op, inputs: [input, begin], outputs: [output] }: GraphNode): boolean {
  if (op !== "Slice")
    return (
      op === "Reshape" || op === "ExpandDims" || (op === "Cast" && input.dtype === output.dtype)
    );
  const isOfFedVector = input.node.op === "Placeholder" && input.shape.length === 1;
  return sizeOf(input) === sizeOf(output) || (isOfFedVector && !!begin.node.numbers);
}

export const unshaped = (value: Value): Value =>
  isView(value.node) ? unshaped(value.node.inputs[0]) : value;

function offsetOf({ node }: Value): number {
  if (!isView(node)) return 0;
  const [input, begin] = node.inputs;
  return offsetOf(input) + (node.op === "Slice" ? (begin.node.numbers?.[0] ?? 0) : 0);
}

const asRows = (value: Value, width: number = widthOf(value), stride: number = width): Operand => ({
  value: unshaped(value),
  offset: offsetOf(value),
  width,
  stride,
});

const asWhole = (value: Value): Operand => asRows(value, sizeOf(value), 0);

/** Undefined unless it is broadcast along all rows, within each row, or not at all. */
function broadcast(value: Value, result: Value): Operand | undefined {
  const [size, width] = [sizeOf(value), widthOf(result)];
  const last = value.shape.at(-1) ?? 1;
  if (size === sizeOf(result)) return asRows(value, width);
  if (size === last) return asRows(value, size, 0);
  return last === 1 && size * width === sizeOf(result) ? asRows(value, 1) : undefined;
}

/**
 * Product takes each row times one matrix. Outer sums the outer products of two rows, as the gradient of
 * that matrix does. In Products, a row is a whole matrix of a stack.
 */
function asProduct({ inputs, outputs: [output], attributes }: GraphNode): RowOperation | undefined {
  const [a, b] = inputs;
  const turned = [attributes.adj_x, attributes.adj_y].map((flag) => Number(flag === "b:true"));
  const details = [...turned, widthOf(output)];
  const stack = output.shape.slice(0, -2);
  if (!inputs.every(({ shape }) => tf.util.arraysEqual(shape.slice(0, -2), stack)))
    return undefined;
  const fits = (width: number): boolean => width <= LARGEST_FACTOR;
  if (stack.length > 0) {
    const rows = tf.util.sizeFromShape(stack);
    const [result, ...operands] = [output, a, b].map((one) => asRows(one, sizeOf(one) / rows));
    const isSmall = operands.every(({ width }) => fits(width));
    return isSmall ? { code: "Products", rows, result, operands, details } : undefined;
  }
  const common = { rows: a.shape[0], details };
  if (!turned[0] && fits(sizeOf(b)))
    return {
      ...common,
      code: "Product",
      result: asRows(output),
      operands: [asRows(a), asWhole(b)],
    };
  if (turned[0] && !turned[1] && fits(sizeOf(output)))
    return { ...common, code: "Outer", result: asWhole(output), operands: [asRows(a), asRows(b)] };
  return undefined;
}

/** Gather reads rows of a table, and Scatter adds to them. Swap exchanges the middle two of four axes. */
function asMove({
  op,
  inputs,
  outputs: [output],
  attributes,
}: GraphNode): RowOperation | undefined {
  const [first, second, third] = inputs;
  if (op === "Transpose") {
    if (!holds(second, [0, 2, 1, 3])) return undefined;
    const [rows, ...details] = first.shape;
    const [result, operand] = [output, first].map((one) => asRows(one, sizeOf(one) / rows));
    return { code: "Swap", rows, result, operands: [operand], details };
  }
  const [table, indices] = op === "GatherV2" ? [first, second] : [output, first];
  if (table.shape.length !== 2 || indices.dtype !== INT32) return undefined;
  const common = { rows: sizeOf(indices), details: [table.shape[0]] };
  if (op === "GatherV2" && holds(third, [0]) && attributes.batch_dims === "i:0") {
    const operands = [asWhole(table), asRows(indices, 1)];
    return { ...common, code: "Gather", result: asRows(output, widthOf(table)), operands };
  }
  if (op === "GatherV2" || indices.shape.length < 2 || widthOf(indices) !== 1) return undefined;
  const operands = [asRows(indices, 1), asRows(second, widthOf(table))];
  return { ...common, code: "Scatter", result: asWhole(table), operands };
}

export function asRowOperation(node: GraphNode): RowOperation | undefined {
  const { op, inputs, outputs } = node;
  const [[first, second], [output]] = [inputs, outputs];
  if (!first || [...inputs, output].some((value) => sizeOf(value) === 0)) return undefined;
  if (output.dtype === FLOAT && op === "BatchMatMulV2") return asProduct(node);
  if (output.dtype === FLOAT && ["Transpose", "GatherV2", "ScatterNd"].includes(op))
    return asMove(node);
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
  const reduces = (some: number[]): boolean => holds(second, some);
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
