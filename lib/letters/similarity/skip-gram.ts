// The static baseline of §5: fastText's skip-gram with negative sampling (Bojanowski et al. 2017),
// with its default settings. An example is one word, so fastText's "words" are our tokens.
import { z } from "zod";
import {
  prepareText,
  wordSampler,
  type CorpusPair,
  type TrainingText,
} from "../bert/training-text";
import { END, START, type Language } from "../bert/vocabulary";
import { resultCache, type CacheOptions } from "../../core/cache";
import type { TaskOptions } from "../../core/host";
import { parseOptions } from "../../core/options";
import { provenanceOf, type Provenance } from "../../core/provenance";
import { createRandom, type Random } from "../../core/random";
import { runTask, type Advance } from "../../core/task";

const cached = resultCache("skip-gram", module);

/** One vector for each token, whatever its context. */
export interface SkipGram {
  languages: Language[];
  vocabulary: string[];
  vectors: number[][];
  provenance?: Provenance;
}

/** Options of `trainSkipGram`. The defaults are fastText's. */
export interface SkipGramOptions extends TaskOptions, CacheOptions {
  /** Default: 100. */
  width?: number;
  /** The farthest neighbour that a token predicts. Default: 5. */
  window?: number;
  /** Default: 5. */
  negatives?: number;
  /** Default: 0.05. */
  learningRate?: number;
  /** fastText's t: commoner tokens are often skipped, and 1 skips none. Default: 0.0001. */
  subsampling?: number;
  /** How many tokens to read. Default: 20,000,000, about five passes over a bundled pair. */
  tokens?: number;
  /** Default: 1. */
  seed?: number;
}

const settingsSchema = z.strictObject({
  width: z.int().positive().max(4096).default(100),
  window: z.int().positive().default(5),
  negatives: z.int().positive().default(5),
  learningRate: z.number().positive().default(0.05),
  subsampling: z.number().positive().default(1e-4),
  tokens: z.number().positive().default(20_000_000),
  seed: z.int().default(1),
});
type Settings = z.infer<typeof settingsSchema>;

const NEGATIVE_TABLE_SIZE = 100_000;

/** A token's input is the mean of a vector of its own and those of its 3- to 6-grams. */
function subwordVectors(vocabulary: string[], width: number, random: Random): Float64Array[][] {
  const draw = (): Float64Array =>
    Float64Array.from({ length: width }, () => (2 * random.uniform() - 1) / width);
  const shared = new Map<string, Float64Array>();
  return vocabulary.map((token) => {
    const marked = [...`<${token}>`];
    const parts = [draw()];
    for (let length = 3; length <= 6; length++) {
      for (let start = 0; start + length <= marked.length; start++) {
        const gram = marked.slice(start, start + length).join("");
        if (!shared.has(gram)) shared.set(gram, draw());
        parts.push(shared.get(gram)!);
      }
    }
    return parts;
  });
}

function tokenShares({ training, vocabulary }: TrainingText): number[] {
  const totals = vocabulary.map(() => 0);
  for (const { ids, counts } of training) {
    ids.forEach((word, at) => [START, ...word, END].forEach((id) => (totals[id] += counts[at])));
  }
  const total = totals.reduce((a, b) => a + b);
  return totals.map((count) => count / total);
}

/** Token ids, each as often as the square root of its share. */
function negativeTable(shares: number[]): number[] {
  const total = shares.reduce((sum, share) => sum + Math.sqrt(share), 0);
  return shares.flatMap((share, id) =>
    Array<number>(Math.ceil((NEGATIVE_TABLE_SIZE * Math.sqrt(share)) / total)).fill(id),
  );
}

function addScaled(sum: Float64Array, vector: Float64Array, scale: number): void {
  for (let at = 0; at < sum.length; at++) sum[at] += scale * vector[at];
}

function meanInto(mean: Float64Array, parts: Float64Array[]): Float64Array {
  mean.fill(0);
  for (const part of parts) addScaled(mean, part, 1 / parts.length);
  return mean;
}

async function learn(text: TrainingText, settings: Settings, advance: Advance): Promise<SkipGram> {
  const { languages, vocabulary } = text;
  const { width, tokens, subsampling } = settings;
  const random = createRandom(settings.seed);
  const inputs = subwordVectors(vocabulary, width, random);
  const outputs = vocabulary.map(() => new Float64Array(width));
  const shares = tokenShares(text);
  const negatives = negativeTable(shares);
  const keepProbability = shares.map(
    (share) => Math.sqrt(subsampling / share) + subsampling / share,
  );
  const [hidden, gradient] = [new Float64Array(width), new Float64Array(width)];

  function classify(output: Float64Array, label: number, rate: number): void {
    let score = 0;
    for (let at = 0; at < width; at++) score += hidden[at] * output[at];
    const change = rate * (label - 1 / (1 + Math.exp(-score)));
    addScaled(gradient, output, change);
    addScaled(output, hidden, change);
  }

  function predict(token: number, neighbour: number, rate: number): void {
    meanInto(hidden, inputs[token]);
    gradient.fill(0);
    classify(outputs[neighbour], 1, rate);
    for (let drawn = 0; drawn < settings.negatives;) {
      const negative = negatives[Math.floor(random.uniform() * negatives.length)];
      if (negative === neighbour) continue;
      classify(outputs[negative], 0, rate);
      drawn++;
    }
    for (const part of inputs[token]) addScaled(part, gradient, 1);
  }

  const sample = wordSampler(text.training);
  for (let turn = 0, read = 0; read < tokens; turn++) {
    const whole = [START, ...sample(turn, random), END];
    const kept = whole.filter((id) => random.uniform() < keepProbability[id]);
    const rate = settings.learningRate * (1 - read / tokens);
    kept.forEach((token, at) => {
      const reach = 1 + random.integer(settings.window);
      const last = Math.min(kept.length - 1, at + reach);
      for (let other = Math.max(0, at - reach); other <= last; other++) {
        if (other !== at) predict(token, kept[other], rate);
      }
    });
    read += whole.length;
    if (turn % 1000 === 0) await advance(read);
  }
  return { languages, vocabulary, vectors: inputs.map((parts) => [...meanInto(hidden, parts)]) };
}

/** Trains static letter vectors on the same examples as `trainCharBert`, with fastText's skip-gram.
 * `letterVectors` and `characterSimilarity` read the result. */
export async function trainSkipGram(
  data: CorpusPair | TrainingText,
  options: SkipGramOptions = {},
): Promise<SkipGram> {
  const { signal, onProgress, cache, cacheKey, ...given } = options;
  const settings = parseOptions("trainSkipGram", settingsSchema, given);
  const text = "vocabulary" in data ? data : prepareText(data);
  const label = `Skip-gram on ${text.languages.map(({ name }) => name).join(" and ")}`;
  const model = await cached({ text, settings }, { cache, cacheKey }, () =>
    runTask({ label, total: settings.tokens }, { signal, onProgress }, (advance) =>
      learn(text, settings, advance),
    ),
  );
  return { ...model, provenance: provenanceOf(settings, text) };
}
