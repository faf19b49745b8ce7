// The C++ of cpp/, which set-up compiles beside the native engine. tfjs does the same work without it.
import { isFloat32Array } from "node:util/types";
import type { FloatMatrix } from "../core/matrix";
import { load } from "./packages";

/** A pointer to memory that the collector does not count. */
export type IndexHandle = { readonly index: unique symbol };

/** It checks none of its arguments. */
export interface Addon {
  /** Those that this processor has for the search, fastest first. It may have none. */
  instructionSets: string[];
  createIndex(
    instructionSet: number,
    targets: Float32Array,
    columns: number,
    order: Int32Array,
    widths: Int32Array,
    threads: number,
  ): IndexHandle;
  search(
    index: IndexHandle,
    targets: Float32Array,
    queries: Float32Array,
    columns: number,
    k: number,
    threads: number,
    indices: Int32Array,
    scores: Float32Array,
  ): void;
  dotPairs(
    a: Float32Array,
    b: Float32Array,
    columns: number,
    aRows: Int32Array,
    bRows: Int32Array,
    bWidths: Int32Array,
    threads: number,
    products: Float32Array,
  ): void;
  freeIndex(index: IndexHandle): void;
}

let loaded: Addon | undefined;

/** Untyped code can pass any array, whose bytes the addon would read as they are. */
export const isReadable = ({ rows, columns, data }: FloatMatrix): boolean =>
  isFloat32Array(data) && data.length === rows * columns;

export const addon = (): Addon | undefined => loaded;

/** Loading it also gives TensorFlow the operations of cpp/operations.cc. */
export function loadAddon(path: string): void {
  loaded = load(path);
}
