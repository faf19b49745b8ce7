// A retriever indexes the target on the engine, whose memory the collector neither sees nor frees.
// So one is kept between calls only while its mapping lives, and while all that are kept fit a budget.
import type { Retriever } from "./retrieval";

/** In numbers of target vectors: 256 MB. The last one used is kept whatever its size. */
const BUDGET = 2 ** 26;

/** The least recently used first. A key must not lead to its mapping, which would then never be freed. */
const unused = new Map<symbol, { retriever: Retriever; size: number }>();

function take(key: symbol): Retriever | undefined {
  const kept = unused.get(key);
  unused.delete(key);
  return kept?.retriever;
}

const discard = (key: symbol): void => take(key)?.dispose();
const dropped = new FinalizationRegistry(discard);

/** One mapping's place in the pool. */
export class PooledRetriever {
  readonly #key = Symbol();

  constructor(
    private readonly open: () => Retriever,
    private readonly size: number,
  ) {
    dropped.register(this, this.#key);
  }

  /** It is the caller's alone until it is given back. */
  borrow(): Retriever {
    return take(this.#key) ?? this.open();
  }

  forget(): void {
    discard(this.#key);
  }

  giveBack(retriever: Retriever): void {
    discard(this.#key);
    let room = BUDGET - this.size;
    for (const [key, { size }] of [...unused].reverse()) if ((room -= size) < 0) discard(key);
    unused.set(this.#key, { retriever, size: this.size });
  }
}
