// A function's source text does not say what it computes: it may call a helper from another cell,
// or read a variable. So a cache key holds the function with every value that it can reach.
import { Session, type Runtime } from "node:inspector";
import { sep } from "node:path";
import { types } from "node:util";
import { codeFingerprint, isInLibrary } from "./fingerprint";

type Properties = Record<string, unknown>;

const MAX_FUNCTIONS = 500;
const DOTTED_NAMES =
  /[\p{ID_Start}_$][\p{ID_Continue}$]*(\.[\p{ID_Start}_$][\p{ID_Continue}$]*)*/gu;
const SLOT = 'globalThis[Symbol.for("ortholab.closure")]';
const slot = Symbol.for("ortholab.closure");

class Opaque extends Error {}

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
  if (!Array.isArray(scopes)) throw new Opaque();
  return scopes;
}

/** What installed packages and this library export, which no cell edits. */
function exportedFunctions(): Map<unknown, { owner: NodeJS.Module; name: string }> {
  const found = new Map<unknown, { owner: NodeJS.Module; name: string }>();
  for (const owner of Object.values(require.cache) as NodeJS.Module[]) {
    const { filename, exports } = owner;
    if (!isInLibrary(filename ?? "") && !filename?.includes(`${sep}node_modules${sep}`)) continue;
    // Not the getters, which only pass on another module's export, and may do work.
    const members = { "": { value: exports }, ...Object.getOwnPropertyDescriptors(exports ?? {}) };
    for (const [name, { value }] of Object.entries(members)) {
      if (typeof value === "function" && !found.has(value)) found.set(value, { owner, name });
    }
  }
  return found;
}

/** The value that a dotted name stands for, as far as it leads through objects' own properties. */
function lookUp(name: string, scopes: Properties[]): unknown {
  const [root, ...path] = name.split(".");
  let value = scopes.find((scope) => Object.hasOwn(scope, root))?.[root];
  for (const key of path) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) break;
    value = (value as Properties)[key];
  }
  return value;
}

/**
 * A function as plain data: its source, and all that its names stand for now. Undefined if that
 * includes something whose state cannot be read, such as a tensor, an open file or a bound function.
 */
export function describeClosure(closure: unknown): unknown {
  const exported = exportedFunctions();
  const seen = new Map<unknown, number>();
  let functions = 0;

  function describeFunction(value: { name: string }): unknown {
    const source = String(value);
    const { owner, name } = exported.get(value) ?? {};
    if (owner) return [name, source, isInLibrary(owner.filename) && codeFingerprint(owner)];
    if (value.name.startsWith("bound ") || ++functions > MAX_FUNCTIONS) throw new Opaque();
    if (source.endsWith("{ [native code] }")) return source;
    if (!source.startsWith("class") && /\bthis\b(?! \w)/.test(source)) throw new Opaque();
    const scopes = scopesOf(value);
    const names = [...new Set(source.match(DOTTED_NAMES))];
    return [source, describe({ ...value }), names.map((name) => describe(lookUp(name, scopes)))];
  }

  function describe(value: unknown): unknown {
    if (Object(value) !== value) return typeof value === "string" ? value : [String(value)];
    if (seen.has(value)) return { seen: seen.get(value) };
    seen.set(value, seen.size);
    if (types.isProxy(value)) throw new Opaque();
    if (typeof value === "function") return describeFunction(value);
    if (ArrayBuffer.isView(value) || types.isRegExp(value)) return value;
    if (Array.isArray(value) || types.isMap(value) || types.isSet(value)) {
      return [...value].map(describe);
    }
    const { toJSON } = value as { toJSON?: () => unknown };
    if (typeof toJSON === "function") return describe(toJSON.call(value));
    if (![Object.prototype, null].includes(Object.getPrototypeOf(value))) throw new Opaque();
    return { entries: Object.entries(value as object).map(describe) };
  }

  try {
    return describe(closure);
  } catch (error) {
    if (error instanceof Opaque || error instanceof RangeError) return undefined;
    throw error;
  }
}
