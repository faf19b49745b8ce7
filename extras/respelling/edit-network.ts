// A feed-forward network (Bengio et al. 2003) that predicts each edit of a path from the letters
// around it. Unlike n-grams it sees ahead and the whole word, and learns which letters behave alike.
import { createRandom } from "../../lib/core/random";
import { otherSide, spread, type Side } from "./edit-context";
import type { EditContext, EditNetwork } from "./edit-model";
import { BOUNDARY } from "./ngram-model";

const HIDDEN = 96;
const EPOCHS = 6;
const MAX_PATHS = 60_000;
const RATE = 0.03;
/** The share of a step's features that training hides. */
const DROPOUT = 0.1;
const LETTERS_READ = [-4, -3, -2, -1, 0, 1, 2, 3, 4, 5];
/** Rarer features and steps are left to the n-grams. */
const MIN_COUNT = 3;
/** A choice whose error is smaller is not worth an update. */
const NEGLIGIBLE = 0.003;

/** One prediction: the rows of its features, and the steps to choose among. */
interface Example {
  rows: number[];
  choices: number[];
  chosen: number;
}

/** The features of the whole word, and for each step and the end: its own, and the pieces it may read. */
function describe(
  { steps }: EditContext,
  from: Side,
  path: readonly number[],
): { whole: string[]; places: { own: string[]; ahead: string; symbol: number }[] } {
  const letters = [...path.map((n) => steps[n][from]).join("")];
  const [written, padded] = [[] as string[], ["", ...letters, ""]];
  const whole = padded.slice(1).map((letter, at) => `word ${padded[at]} ${letter}`);
  let read = 0;
  const places = [...path, BOUNDARY].map((symbol, n) => {
    const at = (offset: number): string => letters[read + offset] ?? "";
    const own = [
      ...LETTERS_READ.map((offset) => `${offset} ${at(offset)}`),
      ...[-1, 0, 1].map((offset) => `pair ${offset} ${at(offset)} ${at(offset + 1)}`),
      ...[1, 2, 3].map((back) => `wrote ${back} ${written.at(-back) ?? ""}`),
      ...[1, 2].map((back) => `step ${back} ${path[n - back] ?? BOUNDARY}`),
    ];
    const ahead = at(0) + at(1);
    read += [...steps[symbol][from]].length;
    written.push(...steps[symbol][otherSide(from)]);
    return { own, ahead, symbol };
  });
  return { whole: [...whole, `ends ${letters.slice(-3).join("")}`], places };
}

/** A network in typed arrays. A row of `weights` belongs to a feature, or after those to a step. */
class Network {
  readonly #rows: Map<string, number>;
  readonly #choices = new Map<string, number[]>();
  readonly #vectors: Float64Array[];

  constructor(
    readonly context: EditContext,
    readonly from: Side,
    readonly layout: Omit<EditNetwork, "weights">,
    readonly weights: Float32Array,
  ) {
    this.#rows = new Map(layout.features.map((feature, row) => [feature, row]));
    this.#vectors = Array.from({ length: 4 }, () => new Float64Array(layout.width));
  }

  #choicesBefore(ahead: string): number[] {
    if (!this.#choices.has(ahead)) {
      const fits = (n: number): boolean =>
        n === BOUNDARY ? ahead === "" : ahead.startsWith(this.context.steps[n][this.from]);
      this.#choices.set(ahead, this.layout.steps.filter(fits));
    }
    return this.#choices.get(ahead)!;
  }

  encode(path: readonly number[]): { whole: number[]; examples: Example[] } {
    const rowsOf = (features: string[]): number[] =>
      features.flatMap((one) => this.#rows.get(one) ?? []);
    const { whole, places } = describe(this.context, this.from, path);
    const examples = places.map(({ own, ahead, symbol }) => {
      const choices = this.#choicesBefore(ahead);
      return { rows: rowsOf(own), choices, chosen: choices.indexOf(symbol) };
    });
    return { whole: rowsOf(whole), examples };
  }

  #gather(into: Float64Array, row: number, scale: number): void {
    const { weights } = this;
    for (let n = 0, at = row * into.length; n < into.length; n++) into[n] += scale * weights[at++];
  }

  #scatter(vector: Float64Array, row: number, scale: number): void {
    const { weights } = this;
    for (let n = 0, at = row * vector.length; n < vector.length; n++)
      weights[at++] += scale * vector[n];
  }

  #dot(vector: Float64Array, row: number): number {
    const { weights } = this;
    let sum = 0;
    for (let n = 0, at = row * vector.length; n < vector.length; n++)
      sum += vector[n] * weights[at++];
    return sum;
  }

  /** The log probability of a path. With a `rate`, it also takes a step of gradient descent. */
  run(
    { whole, examples }: ReturnType<Network["encode"]>,
    rate = 0,
    keeps = (): boolean => true,
  ): number {
    const [word, wordGradient, hidden, gradient] = this.#vectors;
    const [first, share] = [this.layout.features.length, whole.length ** -0.5];
    word.fill(0);
    wordGradient.fill(0);
    for (const row of whole) this.#gather(word, row, share);
    let sum = 0;
    for (const { rows, choices, chosen } of examples) {
      const [used, scale] = rate > 0 ? [rows.filter(keeps), 1 / (1 - DROPOUT)] : [rows, 1];
      hidden.set(word);
      for (const row of used) this.#gather(hidden, row, scale);
      for (let n = 0; n < hidden.length; n++) if (hidden[n] < 0) hidden[n] = 0;
      const odds = choices.map((step) => Math.exp(this.#dot(hidden, first + step)));
      const total = odds.reduce((a, b) => a + b, 0);
      sum += Math.log(chosen < 0 ? NEGLIGIBLE : odds[chosen] / total);
      if (rate === 0 || chosen < 0) continue;
      gradient.fill(0);
      choices.forEach((step, n) => {
        const error = Number(n === chosen) - odds[n] / total;
        if (Math.abs(error) < NEGLIGIBLE) return;
        this.#gather(gradient, first + step, error);
        this.#scatter(hidden, first + step, rate * error);
      });
      for (let n = 0; n < hidden.length; n++) {
        if (hidden[n] === 0) gradient[n] = 0;
        wordGradient[n] += gradient[n];
      }
      for (const row of used) this.#scatter(gradient, row, rate * scale);
    }
    if (rate > 0) for (const row of whole) this.#scatter(wordGradient, row, rate * share);
    return sum;
  }
}

function frequent<T>(items: Iterable<T>): T[] {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts.keys()].filter((item) => counts.get(item)! >= MIN_COUNT);
}

/** Learns from a context's paths, read from one side. `advance` is given the share that is done. */
export async function trainNetwork(
  context: EditContext,
  from: Side,
  advance: (share: number) => Promise<void>,
): Promise<EditNetwork> {
  const paths = spread(context.paths, MAX_PATHS);
  function* allFeatures(): Generator<string> {
    for (const path of paths) {
      const { whole, places } = describe(context, from, path);
      yield* [...whole, ...places.flatMap(({ own }) => own)];
    }
  }
  const steps = [BOUNDARY, ...frequent(paths.flat())];
  const layout = { width: HIDDEN, features: frequent(allFeatures()), steps };
  const random = createRandom(1);
  const size = (layout.features.length + context.steps.length) * HIDDEN;
  const weights = new Float32Array(size).map(() => 0.2 * (random.uniform() - 0.5));
  const network = new Network(context, from, layout, weights);
  const words = paths.map((path) => network.encode(path));
  const keeps = (): boolean => random.uniform() >= DROPOUT;
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const [n, word] of random.shuffle(words).entries()) {
      const done = (epoch + n / words.length) / EPOCHS;
      network.run(word, RATE * (1 - done), keeps);
      if (n % 256 === 0) await advance(done);
    }
  }
  return { ...layout, weights: Array.from(weights, (weight) => Math.round(1000 * weight) / 1000) };
}

const opened = new WeakMap<EditNetwork, Network>();

/** The log probability of a path of the context's steps, given its `from` side. */
export function networkScore(context: EditContext, from: Side, path: readonly number[]): number {
  const stored = context.networks![from]!;
  if (!opened.has(stored))
    opened.set(stored, new Network(context, from, stored, Float32Array.from(stored.weights)));
  const network = opened.get(stored)!;
  return network.run(network.encode(path));
}
