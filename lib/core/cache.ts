import { readEntry, removeEntry, writeEntry } from "./cache-folder";
import { keyOf, type CacheKey } from "./cache-key";
import { codeFingerprint } from "./fingerprint";
import { notify, warn, type TaskOptions } from "./host";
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
  /** Names the code and the inputs. */
  key(inputs: Inputs, options: CacheOptions): CacheKey;
  /** Keeps nothing where the result would not be cached either. */
  checkpoint<State>(inputs: Inputs, options: CacheOptions): Resumable<State>;
}

const NO_KEY: CacheKey = { objection: () => undefined };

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

  async function cached<T>(
    inputs: Inputs,
    options: CacheOptions & TaskOptions,
    compute: () => Promise<T>,
    call?: Call,
  ): Promise<T> {
    if (options.cache === false) return inTurn(compute);
    const { hash, objection } = key(inputs, options);
    if (!hash) {
      warnUncached(objection()!);
      return inTurn(compute);
    }
    const file = `${name}-${hash}`;
    return oncePerEntry(file, async () => {
      const entry = await readEntry<T>(file);
      if (entry) {
        notify(`From the cache: ${name}`);
        return entry.value;
      }
      if (call && isInPool()) {
        await tryElsewhere(owner.filename, call, options);
        const made = await readEntry<T>(file);
        if (made) return made.value;
      }
      const value = await inTurn(compute);
      const reason = objection();
      if (reason) warnUncached(reason);
      else await writeEntry(file, value).catch((error: Error) => warnUncached(error.message));
      return value;
    });
  }

  function checkpoint<State>(inputs: Inputs, options: CacheOptions): Resumable<State> {
    const { hash, objection } = options.cache === false ? NO_KEY : key(inputs, options);
    if (!hash) return { read: async () => undefined, async write() {}, async remove() {} };
    const file = `${name}-${hash}.stopped`;
    let hasWarned = false;
    return {
      read: async () => (await readEntry<State>(file))?.value,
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

  return Object.assign(cached, { key, checkpoint });
}
