import { readEntry, removeEntry, writeBehind, writeEntry } from "./cache-folder";
import { keyOf, type CacheKey } from "./cache-key";
import { codeFingerprint } from "./fingerprint";
import { currentHost, notify, warn, type TaskOptions } from "./host";
import { inTurn, isInPool, oncePerEntry, tryElsewhere, type Call } from "./processes";

export interface CacheOptions {
  /** False computes the result again and stores nothing. Default: true. */
  cache?: boolean;
  /**
   * Stands for all that a function among the options reads from outside itself, so change it when
   * that changes. Needed only where a call warns that it was not cached.
   */
  cacheKey?: string;
}

/** Where a long call keeps its state, so that the same call can go on from there. */
export interface Resumable<State> {
  read(): Promise<State | undefined>;
  /** Warns once if it cannot, and never throws. */
  write(state: State): Promise<void>;
  remove(): Promise<void>;
}

type Inputs = Record<string, unknown>;

export interface Cached {
  /** `call` is the call that led here, which a sweep can then leave to another process. */
  <T>(
    inputs: Inputs,
    options: CacheOptions & TaskOptions,
    compute: () => Promise<T>,
    call?: Call,
  ): Promise<T>;
  /** For a call of a second or so, which may be synchronous. Only a notebook caches it, and silently. */
  short<T>(inputs: Inputs, compute: (isForCache: boolean) => T): T | Awaited<T>;
  /** Names the code and the inputs. */
  key(inputs: Inputs, options: CacheOptions): CacheKey;
  /** Keeps nothing where the result would not be cached either. */
  checkpoint<State>(inputs: Inputs, options: CacheOptions): Resumable<State>;
}

const NO_KEY: CacheKey = { objection: () => undefined };

/** How many long calls are at work. What they call on the way is not worth keeping. */
let longCalls = 0;

const warnUncached = (reason: string): void => warn(`Not cached: ${reason}.`);

/**
 * A cache for the plain data that `owner` computes, keyed on the inputs and on the code of `owner`
 * and all that it imports. Call it at the top level of that module: the code is read at once, so
 * that a later rebuild cannot file the old code's results under the new code's key.
 */
export function resultCache(name: string, owner: NodeJS.Module): Cached {
  const code = codeFingerprint(owner);

  const key = (inputs: Inputs, { cacheKey }: CacheOptions): CacheKey =>
    keyOf({ code, inputs }, cacheKey);
  /** A call that has just made its checkpoint need not hash the same inputs again. */
  const checkpointKeys = new WeakMap<Inputs, CacheKey>();

  async function cached<T>(
    inputs: Inputs,
    options: CacheOptions & TaskOptions,
    compute: () => Promise<T>,
    call?: Call,
  ): Promise<T> {
    async function work(): Promise<T> {
      longCalls++;
      try {
        return await inTurn(compute);
      } finally {
        longCalls--;
      }
    }
    if (options.cache === false) return work();
    const { hash, objection } = checkpointKeys.get(inputs) ?? key(inputs, options);
    checkpointKeys.delete(inputs);
    if (!hash) {
      warnUncached(objection()!);
      return work();
    }
    const file = `${name}-${hash}`;
    return oncePerEntry(file, async () => {
      const entry = readEntry<T>(file);
      if (entry) {
        notify(`From the cache: ${name}`);
        return entry.value;
      }
      if (call && isInPool()) {
        await tryElsewhere(owner.filename, call, options);
        const made = readEntry<T>(file);
        if (made) return made.value;
      }
      const value = await work();
      const reason = objection();
      if (reason) warnUncached(reason);
      else await writeEntry(file, value).catch((error: Error) => warnUncached(error.message));
      return value;
    });
  }

  function short<T>(inputs: Inputs, compute: (isForCache: boolean) => T): T | Awaited<T> {
    const { hash, objection } = currentHost().repeats && !longCalls ? key(inputs, {}) : NO_KEY;
    if (!hash) return compute(false);
    const entry = readEntry<Awaited<T>>(`${name}-${hash}`);
    if (entry) return entry.value;
    function keep(value: T): T {
      if (!objection()) writeBehind(`${name}-${hash}`, value);
      return value;
    }
    const value = compute(true);
    return value instanceof Promise ? (value.then(keep) as T) : keep(value);
  }

  function checkpoint<State>(inputs: Inputs, options: CacheOptions): Resumable<State> {
    const { hash, objection } = options.cache === false ? NO_KEY : key(inputs, options);
    if (!hash) return { read: async () => undefined, async write() {}, async remove() {} };
    checkpointKeys.set(inputs, { hash, objection });
    const file = `${name}-${hash}.stopped`;
    let hasWarned = false;
    return {
      read: async () => readEntry<State>(file)?.value,
      async write(state) {
        if (objection()) return;
        await writeEntry(file, state).catch((error: Error) => {
          if (!hasWarned) warn(`This run cannot be resumed if it stops: ${error.message}`);
          hasWarned = true;
        });
      },
      remove: () => removeEntry(file).catch(() => {}),
    };
  }

  return Object.assign(cached, { short, key, checkpoint });
}
