// An n-gram model over any symbols, smoothed by modified Kneser-Ney (Chen and Goodman 1998).

/** The symbol that ends a sequence, and that stands before it. */
export const BOUNDARY = 0;
const ROOT = 0;
/** Discounts somewhat above their textbook estimates predict new names better. */
const DISCOUNT_SCALE = 1.1;

/** A state is the longest context that was seen. Symbols are whole numbers under `symbols`. */
export class NgramModel {
  /** The state before a sequence. */
  readonly start: number;
  /** The state after the symbol that `probability` was last asked about. */
  next = ROOT;
  readonly #symbols: number;
  /** An n-gram's node, by its context's node × symbols + its last symbol. */
  readonly #nodes = new Map<number, number>();
  /** By node: the n-gram less its first symbol, its discounted probability, and the mass it leaves. */
  readonly #shorter = [ROOT];
  readonly #share: Float64Array;
  readonly #backOff: Float64Array;

  constructor(sequences: Iterable<readonly number[]>, symbols: number, order: number) {
    this.#symbols = symbols;
    const [counts, contexts, lengths] = [[0], [ROOT], [0]];
    // Only the longest n-gram is counted at each use. A shorter one counts the contexts that it ends.
    const count = (context: number, symbol: number): number => {
      let node = this.#nodes.get(context * symbols + symbol);
      if (node === undefined) {
        const shorter = context === ROOT ? ROOT : count(this.#shorter[context], symbol);
        this.#nodes.set(context * symbols + symbol, (node = counts.length));
        this.#shorter.push(shorter);
        contexts.push(context);
        lengths.push(lengths[context] + 1);
        counts.push(0);
      }
      counts[node]++;
      return node;
    };
    this.start = order > 1 ? count(ROOT, BOUNDARY) : ROOT;
    for (const sequence of sequences) {
      let state = this.start;
      for (const symbol of [...sequence, BOUNDARY]) {
        const node = count(state, symbol);
        state = lengths[node] < order ? node : this.#shorter[node];
      }
    }

    const frequencies = Array.from({ length: order + 1 }, () => [0, 1, 1, 1, 1]);
    const totals = new Float64Array(counts.length);
    counts.forEach((count, node) => {
      if (count <= 4) frequencies[lengths[node]][count]++;
      totals[contexts[node]] += count;
    });
    this.#share = new Float64Array(counts.length);
    this.#backOff = totals.map((total) => Number(total === 0));
    for (let node = 1; node < counts.length; node++) {
      const [n, r] = [frequencies[lengths[node]], Math.min(counts[node], 3)];
      const estimate = r - ((r + 1) * (n[1] / (n[1] + 2 * n[2])) * n[r + 1]) / n[r];
      const discount = Math.min(r - 0.02, Math.max(0.3, DISCOUNT_SCALE * estimate));
      this.#share[node] = (counts[node] - discount) / totals[contexts[node]];
      this.#backOff[contexts[node]] += discount / totals[contexts[node]];
    }
  }

  probability(state: number, symbol: number): number {
    let sum = 0;
    let weight = 1;
    this.next = ROOT;
    for (let context = state; ; context = this.#shorter[context]) {
      const node = this.#nodes.get(context * this.#symbols + symbol);
      if (node !== undefined) {
        sum += weight * this.#share[node];
        this.next ||= node;
      }
      weight *= this.#backOff[context];
      if (context === ROOT) return sum + weight / this.#symbols;
    }
  }

  /** Of a whole sequence, with its end. */
  logProbability(sequence: readonly number[]): number {
    let [sum, state] = [0, this.start];
    for (const symbol of [...sequence, BOUNDARY]) {
      sum += Math.log(this.probability(state, symbol));
      state = this.next;
    }
    return sum;
  }
}
