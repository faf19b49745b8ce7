const EMPTY = -1;
const LOAD = 0.7;
/** A pair's five numbers lie side by side, since the time goes to fetching them from memory. */
const STRIDE = 5;
/** 335 MB. A million sentences hold several times as many pairs, but most of them only by chance. */
const MAX_CAPACITY = 2 ** 24;

/** Numbers for pairs of words, in a hash table of bounded size. When it is full, the rarer half goes. */
export class PairTable {
  /** By slot: the source word, or -1, and the target word. */
  sources = new Int32Array(0);
  targets = new Int32Array(0);
  /** The expected links of the last pass, those of this one so far, and what spelling adds to its weight. */
  counts = new Float32Array(0);
  fresh = new Float32Array(0);
  bonuses = new Float32Array(0);
  #capacity = 0;
  #size = 0;

  constructor(readonly maxCapacity = MAX_CAPACITY) {
    this.#rebuild(1024, 0);
  }

  /** The pair's slot, or else the empty one where it would go. */
  find(source: number, target: number): number {
    const { sources, targets } = this;
    const hash = Math.imul(Math.imul(source, 0x9e3779b1) ^ target, 0x85ebca6b);
    let slot = STRIDE * ((hash ^ (hash >>> 15)) & (this.#capacity - 1));
    while (sources[slot] !== EMPTY && (sources[slot] !== source || targets[slot] !== target)) {
      slot = slot + STRIDE === sources.length ? 0 : slot + STRIDE;
    }
    return slot;
  }

  /** Call `reserve` first. */
  insert(source: number, target: number): number {
    const slot = this.find(source, target);
    if (this.sources[slot] === EMPTY) this.#size++;
    this.sources[slot] = source;
    this.targets[slot] = target;
    return slot;
  }

  /** Makes room for so many more pairs. It may move every slot. */
  reserve(more: number): void {
    while (this.#size + more > LOAD * this.#capacity) {
      if (this.#capacity < this.maxCapacity) this.#rebuild(2 * this.#capacity, 0);
      else {
        const sample = this.slots(4096).map((slot) => this.counts[slot] + this.fresh[slot]);
        this.#rebuild(this.#capacity, sample.sort((a, b) => a - b)[sample.length >> 1]);
      }
    }
  }

  /** Ends a pass, and drops the pairs with no more than `least` links. */
  turnOver(least: number): void {
    const { counts, fresh } = this;
    let kept = 0;
    for (let slot = 0; slot < this.sources.length; slot += STRIDE) {
      counts[slot] = fresh[slot];
      fresh[slot] = 0;
      if (counts[slot] > least) kept++;
    }
    this.#rebuild(Math.min(this.#capacity, 2 ** Math.ceil(Math.log2(1024 + 2 * kept))), least);
  }

  /** The first `most` slots that are in use, and have at least `least` links. */
  slots(most = Infinity, least = 0): number[] {
    const used: number[] = [];
    for (let slot = 0; slot < this.sources.length && used.length < most; slot += STRIDE) {
      if (this.sources[slot] !== EMPTY && this.counts[slot] >= least) used.push(slot);
    }
    return used;
  }

  #rebuild(capacity: number, least: number): void {
    const { sources, targets, counts, fresh, bonuses } = this;
    const memory = new ArrayBuffer(4 * STRIDE * capacity);
    [this.sources, this.targets] = [0, 4].map((byte) => new Int32Array(memory, byte));
    [this.counts, this.fresh, this.bonuses] = [8, 12, 16].map(
      (byte) => new Float32Array(memory, byte),
    );
    for (let slot = 0; slot < this.sources.length; slot += STRIDE) this.sources[slot] = EMPTY;
    [this.#capacity, this.#size] = [capacity, 0];
    for (let old = 0; old < sources.length; old += STRIDE) {
      if (counts[old] + fresh[old] <= least) continue;
      const slot = this.insert(sources[old], targets[old]);
      this.counts[slot] = counts[old];
      this.fresh[slot] = fresh[old];
      this.bonuses[slot] = bonuses[old];
    }
  }
}
