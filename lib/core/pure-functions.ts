// The functions that the cache trusts without looking inside: each gives a result that its arguments
// fix, and does nothing else. Whatever is not listed here is not trusted.
import { basename, relative, sep } from "node:path";
import { types } from "node:util";
import { codeFingerprint, isInLibrary, LIBRARY_ROOT } from "./fingerprint";

const TYPED_ARRAYS = [
  ...[Int8Array, Int16Array, Int32Array, Uint8Array, Uint16Array, Uint32Array],
  ...[Float32Array, Float64Array],
];
const CLASSES = [Object, Array, String, Number, Boolean, BigInt, RegExp, Map, Set, Promise];
const ERRORS = [Error, RangeError, TypeError];
const FUNCTIONS = [isFinite, isNaN, parseFloat, parseInt, structuredClone];

const membersOf = (holder: object): unknown[] =>
  Object.values(Object.getOwnPropertyDescriptors(holder)).map(({ value }) => value);

const builtIn: unknown[] = [
  ...[...TYPED_ARRAYS, ...CLASSES, ...ERRORS, ...FUNCTIONS],
  ...[...CLASSES, JSON, Math].flatMap(membersOf).filter((member) => member !== Math.random),
];

/** Of tfjs, beside its operations. */
const TENSOR_FUNCTIONS =
  /^(Tensor|tensor(\dd)?|scalar|zeros|ones|fill|range|linspace|tidy|keep|dispose|grads?|valueAndGrads?|customGrad)$/;
/** Given no seed, these operations take one from Math.random. */
const RANDOM_OPERATIONS = /^(rand|truncatedNormal|multinomial|dropout)/;
/** Parts of the library whose synchronous functions only compute. */
const COMPUTING =
  /^(lib\/(core\/(embeddings|errors|random)|engine|spelling|letters|words)|extras\/(text|respelling))\b/;
const ASYNCHRONOUS_AND_PURE = /^(induce|procrustes|similarityAdjustment)$/;

/** For what the kernel compiles into a cell. */
export function trustAsPure(...functions: unknown[]): void {
  builtIn.push(...functions);
}

/** The methods that each trusted class came with. */
const methods = new Map<{ name: string; prototype: object }, Set<PropertyKey>>();

export function trustMethods(...classes: { name: string; prototype: object }[]): void {
  for (const kind of classes) methods.set(kind, new Set(Reflect.ownKeys(kind.prototype)));
}

trustMethods(...CLASSES, ...TYPED_ARRAYS);
// JavaScript's own methods are not enumerable, so any that is was added before this module loaded.
for (const [{ prototype }, known] of methods)
  Object.keys(prototype).forEach((key) => known.delete(key));

/** A method that a reader has given to a trusted class. No name in a function's source leads to it. */
export function addedMethod(): string | undefined {
  for (const [{ name, prototype }, known] of methods) {
    const added = Reflect.ownKeys(prototype).find((key) => !known.has(key));
    if (added) return `${name}.prototype.${String(added)}`;
  }
}

/** A function that this library or an installed package exports. */
export interface Export {
  owner: NodeJS.Module;
  name: string;
}

export function loadedExports(): Map<unknown, Export> {
  const found = new Map<unknown, Export>();
  for (const owner of Object.values(require.cache) as NodeJS.Module[]) {
    const { filename = "", exports } = owner;
    const isOurs = isInLibrary(filename) && !basename(filename).startsWith("index.");
    if (!isOurs && !filename.includes(`${sep}node_modules${sep}`)) continue;
    for (const name of Object.keys(exports ?? {})) {
      // A package's getters may do work.
      const value = isOurs ? exports[name] : Object.getOwnPropertyDescriptor(exports, name)!.value;
      if (typeof value === "function" && !found.has(value)) found.set(value, { owner, name });
    }
  }
  return found;
}

/** What stands for a trusted function in a key, and undefined for any other. */
export function pureName(value: { name: string }, exported?: Export): string | undefined {
  if (builtIn.includes(value)) return `built-in ${builtIn.indexOf(value)} ${value.name}`;
  if (value.name.endsWith("__op"))
    return RANDOM_OPERATIONS.test(value.name) ? undefined : value.name;
  if (!exported) return undefined;
  const { owner, name } = exported;
  if (isInLibrary(owner.filename)) {
    const isAsynchronous = types.isAsyncFunction(value) || /^(load|save|train)/.test(name);
    const isPure =
      COMPUTING.test(relative(LIBRARY_ROOT, owner.filename)) &&
      (!isAsynchronous || ASYNCHRONOUS_AND_PURE.test(name));
    return isPure ? `${value} ${codeFingerprint(owner)}` : undefined;
  }
  const isFrom = (path: string): boolean => owner.filename.includes(`node_modules/${path}`);
  const isPure = isFrom("ml-matrix/") || (isFrom("@tensorflow/") && TENSOR_FUNCTIONS.test(name));
  return isPure ? `package ${name}` : undefined;
}
