import { hashClosure, NotPlain } from "./closure";
import { fingerprint } from "./fingerprint";

/** Names a computation, or else says why nothing can. */
export interface CacheKey {
  hash?: string;
  /**
   * Why a result may not be stored under `hash` now, if it may not. A function that has changed what
   * it reaches, such as a counter or a log, would not do so again when its result is reused.
   */
  objection(): string | undefined;
}

function explain(option: string, error: unknown): string {
  if (!(error instanceof NotPlain)) throw error;
  if (error.trail.length === 0) return `"${option}" ${error.message}`;
  return `"${option}" reaches ${error.trail.slice(0, 3).join(" → ")}, which ${error.message}`;
}

/** With `given`, a function counts by its source alone, and `given` stands for all that it reaches. */
export function keyOf(inputs: object, given?: string): CacheKey {
  if (given !== undefined)
    return { hash: fingerprint([inputs, given]), objection: () => undefined };
  const functions: { option: string; closure: unknown; before: string }[] = [];
  let refusal: string | undefined;

  function describe(closure: unknown, option: string): string | undefined {
    try {
      return hashClosure(closure);
    } catch (error) {
      refusal ??= explain(option, error);
    }
  }

  const hash = fingerprint(inputs, (closure, option) => {
    const before = describe(closure, option) ?? "";
    functions.push({ option, closure, before });
    return before;
  });
  return {
    hash: refusal ? undefined : hash,
    objection() {
      if (refusal) return refusal;
      const changed = functions.find((one) => describe(one.closure, one.option) !== one.before);
      return changed && `"${changed.option}" changed a value outside itself`;
    },
  };
}
