// The product of two matrices in 16 bits, in whichever form this processor multiplies faster than floats.
import { existsSync, readFileSync } from "node:fs";
import * as tf from "@tensorflow/tfjs";
import { addon } from "./addon";
import { gpuName } from "./gpu";
import type { Graph, Value } from "./graph-nodes";
import { BFLOAT16, FLOAT } from "./raw-ops";
import { LARGEST_FACTOR } from "./row-operations";

export type Precision = "float32" | "bfloat16" | "int16";

/** Gives the product of `factors`, each of which may first be `transposed`. */
type AddProduct = (factors: Value[], transposed: boolean[], shape: number[]) => Value;

let instructions: string | undefined;

function processorHas(trait: string): boolean {
  const CPU = "/proc/cpuinfo";
  instructions ??= existsSync(CPU) ? readFileSync(CPU, "latin1") : "";
  return instructions.includes(` ${trait}`);
}

/** Intel's fast bfloat16 is in its matrix unit, which only TensorFlow's products use. */
export const chainsGainByBfloat16 = (): boolean =>
  !!addon() && processorHas("avx512_bf16") && processorHas("AuthenticAMD");

/** For a model whose largest matrix has `size` numbers. A small one's products all run in fused chains. */
export function fastestPrecision(size = Infinity): Precision {
  if (tf.getBackend() !== "tensorflow" || gpuName()) return "float32";
  if (size <= LARGEST_FACTOR) return chainsGainByBfloat16() ? "bfloat16" : "float32";
  if (processorHas("avx512_bf16") && process.env.TF_ENABLE_ONEDNN_OPTS === "1") return "bfloat16";
  // AVX-512 multiplies as many floats at once as AVX2 does 16-bit integers.
  const hasOnlyAvx2 = addon()?.instructionSets.includes("avx2") && !processorHas("avx512f");
  return hasOnlyAvx2 ? "int16" : "float32";
}

function inBfloat16(graph: Graph): AddProduct {
  const copies = new Map<Value, Value>();
  const cast = (value: Value, dtype: number): Value => {
    const types = { SrcT: `type:${value.dtype}`, DstT: `type:${dtype}` };
    return graph.add("Cast", [value], types, [{ ...value, dtype }])[0];
  };
  return (factors, [a, b], shape) => {
    for (const one of factors) if (!copies.has(one)) copies.set(one, cast(one, BFLOAT16));
    const narrow = factors.map((one) => copies.get(one)!);
    const attributes = { T: `type:${BFLOAT16}`, transpose_a: `b:${a}`, transpose_b: `b:${b}` };
    return cast(graph.add("MatMul", narrow, attributes, [{ shape, dtype: BFLOAT16 }])[0], FLOAT);
  };
}

/** See cpp/int16-product.h. */
function inInt16(graph: Graph, threads: number): AddProduct {
  return (factors, [a, b], shape) => {
    const attributes = {
      Tin: `list{type:[${FLOAT},${FLOAT}]}`,
      Tout: `list{type:[${FLOAT}]}`,
      counts: `list{i:[${shape}]}`,
      by_rows: `list{i:[${Number(!a)},${Number(b)}]}`,
      depth: `i:${factors[0].shape[a ? 0 : 1]}`,
      threads: `i:${threads}`,
    };
    return graph.add("Int16Product", factors, attributes, [{ shape, dtype: FLOAT }])[0];
  };
}

export function productsIn(
  precision: Precision,
  graph: Graph,
  threads: number,
): AddProduct | undefined {
  return { float32: undefined, bfloat16: inBfloat16(graph), int16: inInt16(graph, threads) }[
    precision
  ];
}
