// A function's source text does not say what it computes: it may call a helper from another cell,
// or read a variable. So a cache key holds the function with every value that it can reach, and
// there is a key only if each of those is of a plain kind, whose whole state can be read.
import { createHash } from "node:crypto";
import { Session, type Runtime } from "node:inspector";
import { isDeepStrictEqual, types } from "node:util";
import { freeNames } from "./free-names";
import { addedMethod, loadedExports, pureName } from "./pure-functions";

type Properties = Record<string, unknown>;

const MAX_FUNCTIONS = 500;
const SLOT = 'globalThis[Symbol.for("ortholab.closure")]';
const slot = Symbol.for("ortholab.closure");
const PLAIN_CLASSES = [Object, Array, Map, Set, RegExp];
const IMPURE = "may depend on more than its arguments, or do more than give a value";

/** Something that is of no plain kind. `trail` has the names that lead to it. */
export class NotPlain extends Error {
  readonly trail: string[] = [];
}

/** The variables around a function, innermost first. Only V8's inspector can see them. */
function scopesOf(closure: unknown): Properties[] {
  const shared = globalThis as { [slot]?: unknown };
  const session = new Session();
  session.connect();
  shared[slot] = closure;
  // A session on its own thread answers before `post` returns.
  session.post("Runtime.evaluate", { expression: SLOT }, (_, { result: { objectId } }) =>
    session.post("Runtime.getProperties", { objectId }, (_, reply) => {
      const { internalProperties } = reply as Runtime.GetPropertiesReturnType;
      session.post("Runtime.callFunctionOn", {
        objectId: internalProperties?.find(({ name }) => name === "[[Scopes]]")?.value?.objectId,
        functionDeclaration: `function () { ${SLOT} = Array.from(this, (scope) => scope.object); }`,
      });
    }),
  );
  session.disconnect();
  const scopes = shared[slot];
  delete shared[slot];
  return scopes as Properties[];
}

/** A getter that only passes a variable on, as those of modules and of earlier cells do. */
const FORWARDING = /^(\(\) ?=>|function ?\(\) ?\{\s*return )[^()`=+-]*$/;

/** The value that a dotted name stands for, as far as it leads through own properties. */
function lookUp([root, ...path]: string[], scopes: Properties[]): unknown {
  if (["this", "super", "import"].includes(root)) throw new NotPlain("may stand for anything");
  if (root.startsWith(".")) throw new NotPlain(IMPURE);
  let value = scopes.find((scope) => Object.hasOwn(scope, root))?.[root];
  for (const key of path) {
    if (Object(value) !== value || types.isProxy(value)) break;
    const property = Object.getOwnPropertyDescriptor(value, key);
    if (!property || (property.get && !FORWARDING.test(String(property.get)))) break;
    value = (value as Properties)[key];
  }
  return value;
}

function parsedNames(source: string): string[][] {
  try {
    return freeNames(source);
  } catch {
    throw new NotPlain("reads what only its class or module can");
  }
}

/** A hash of a function's source, and of all that its names stand for now. Throws `NotPlain`. */
export function hashClosure(closure: unknown): string {
  const exported = loadedExports();
  const hash = createHash("sha256");
  const seen = new Map<unknown, number>();
  let functions = 0;

  const write = (...parts: unknown[]): void => void hash.update(JSON.stringify(parts));

  function addProperties(value: object, keys = Reflect.ownKeys(value)): void {
    write(keys.length);
    for (const key of keys) {
      const property = Object.getOwnPropertyDescriptor(value, key)!;
      if (!("value" in property)) throw new NotPlain("has a getter or a setter");
      add(key);
      write(property.enumerable);
      add(property.value);
    }
  }

  function addFunction(value: { name: string }): void {
    const pure = pureName(value, exported.get(value));
    if (pure) return write(pure);
    const source = Function.prototype.toString.call(value);
    if (exported.has(value) || /__op$/.test(value.name) || source.endsWith("{ [native code] }")) {
      throw new NotPlain(IMPURE);
    }
    const base = Object.getPrototypeOf(value);
    const isDerived = typeof base === "function" && base !== Function.prototype;
    if (isDerived || /^class\b/.test(source)) throw new NotPlain("is a class");
    if (++functions > MAX_FUNCTIONS) throw new NotPlain("leads to too many functions");
    write(source);
    // A generator's prototype is the language's own.
    const isOwn = (key: PropertyKey): boolean =>
      key !== "prototype" || !types.isGeneratorFunction(value);
    addProperties(value, Reflect.ownKeys(value).filter(isOwn));
    const scopes = scopesOf(value);
    for (const path of parsedNames(source)) {
      try {
        add(lookUp(path, scopes));
      } catch (error) {
        // Without the prefix that a compiler gives to an import, or to an earlier cell's name.
        const written = path.slice(path.length > 1 && /^(__|import_)|_\d+$/.test(path[0]) ? 1 : 0);
        if (error instanceof NotPlain) error.trail.unshift(written.join("."));
        throw error;
      }
    }
  }

  function addObject(value: object): void {
    const kind = Object.getPrototypeOf(value)?.constructor ?? Object;
    const isOfKind = [null, kind.prototype].includes(Object.getPrototypeOf(value));
    const name = isOfKind ? pureName(kind, exported.get(kind)) : undefined;
    write(name);
    if (name && types.isTypedArray(value)) {
      // Listing its keys would spell out every index.
      if (!isDeepStrictEqual(value, value.subarray())) throw new NotPlain("has added properties");
      write(value.length);
      return void hash.update(value);
    }
    if (!name || !(PLAIN_CLASSES.includes(kind) || name === "package Matrix")) {
      throw new NotPlain(`is or holds an instance of ${(isOfKind && kind.name) || "a class"}`);
    }
    if (types.isMap(value) || types.isSet(value)) add([...value]);
    if (types.isRegExp(value)) write(String(value));
    addProperties(value);
  }

  function add(value: unknown): void {
    if (seen.has(value)) return write("seen", seen.get(value));
    const isPrimitive = Object(value) !== value;
    if (!isPrimitive || typeof value === "symbol") seen.set(value, seen.size);
    if (isPrimitive) return write(typeof value, String(value), Object.is(value, -0));
    if (types.isProxy(value)) throw new NotPlain("is or holds a Proxy");
    return typeof value === "function" ? addFunction(value) : addObject(value as object);
  }

  const added = addedMethod();
  if (added) throw new NotPlain(`may use ${added}, which the cache cannot follow`);
  try {
    add(closure);
  } catch (error) {
    throw error instanceof RangeError ? new NotPlain("is nested too deeply") : error;
  }
  return hash.digest("hex");
}
