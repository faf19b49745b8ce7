// The first paper's set-ups, with more seeds or for far longer than a notebook can train.
import type { LabelledMatrix } from "../../lib/core/matrix";
import { homePath } from "../../lib/core/paths";
import {
  bertPreset,
  bertSetup,
  loadBertCorpus,
  publishedBert,
  type BertSetup,
  type BertSetupName,
} from "../../lib/experiments";
import { DRIFT_PERCENTAGES, OTHER_LANGUAGES } from "../../lib/experiments/relatives";
import {
  characterSimilarity,
  contextualVectors,
  cosineMatrix,
  gold,
  halves,
  prepareText,
  trainCharBert,
  trainSkipGram,
  type CharBert,
  type Layer,
  type TrainOptions,
} from "../../lib/letters";
import { alphabets, drifted, encipher } from "../../lib/spelling";

const EVALUATIONS = 20;

export const rounded = ({ rows, columns, values }: LabelledMatrix): LabelledMatrix => ({
  rows,
  columns,
  values: values.map((row) => row.map((cosine) => Number(cosine.toFixed(4)))),
});

type Pair = { english: string; greek: string };

const inContext = (model: CharBert, pairs: Pair[], layer?: Layer): LabelledMatrix[] =>
  pairs.map(({ english, greek }) => {
    const source = contextualVectors(model, "source", english, { layer });
    return rounded(cosineMatrix(source, contextualVectors(model, "target", greek, { layer })));
  });

const layersOf = ({ config }: CharBert): Layer[] => [
  "table",
  ...Array(config.layers + 1).keys(),
  "mean",
];

/** Keeps cosines rather than counts, so that a notebook can align them in its own way. */
export async function recordBert(
  size: "quick" | "paper",
  tokens: number,
  { setup, seed }: { setup: BertSetupName; seed: number },
): Promise<object> {
  const preset = bertPreset(size);
  const { text, letters } = await bertSetup(setup, preset);
  const model = await trainCharBert(text, {
    ...preset.model,
    epochs: undefined,
    tokens,
    seed,
    evaluations: EVALUATIONS,
    measure: (sofar) => ({ similarity: rounded(characterSimilarity(sofar, letters)) }),
    checkpoint: homePath("checkpoints"),
  });
  return {
    provenance: model.provenance,
    evaluations: model.evaluations.map(({ measured, ...losses }) => ({ ...losses, ...measured })),
    layers: layersOf(model).map((layer) => ({
      layer,
      similarity: rounded(characterSimilarity(model, { ...letters, layer })),
    })),
    context: setup === "EngEll" ? inContext(model, publishedBert.table2) : [],
  };
}

type Variant = { setup: (seed: number) => Promise<Prepared>; options?: TrainOptions };
type Prepared = Pick<BertSetup, "text" | "letters">;

const named = (name: BertSetupName, options?: TrainOptions): Variant => ({
  setup: () => bertSetup(name, bertPreset("quick")),
  options,
});
const split = (mask: number, keep: number, random: number): TrainOptions => ({
  masking: { mask, keep, random },
});
const corpus = (language: string): ReturnType<typeof loadBertCorpus> =>
  loadBertCorpus(language, bertPreset("quick"));
const LATIN = { sourceLetters: alphabets.latin, targetLetters: gold.sameLetter.targets };

const language = (code: string): Variant => ({
  setup: async () => ({
    text: prepareText([await corpus("en"), encipher(await corpus(code))]),
    letters: LATIN,
  }),
});

const drift = (share: number): Variant => ({
  async setup(seed) {
    const [first, second] = halves(await corpus("en"));
    const text = prepareText([first, encipher(drifted(second, share, { seed }))]);
    return { text, letters: LATIN };
  },
});

/** What `bert-seeds` trains. Each differs from the `quick` preset in one thing. */
export const VARIANTS: Record<string, Variant> = {
  EngFake: named("EngFake"),
  EngDeu: named("EngDeu"),
  EngEll: named("EngEll"),
  DeuEll: named("DeuEll"),
  EngFakeF1F2: named("EngFakeF1F2"),
  EngFakeOverlapping: named("EngFakeOverlapping"),
  EngFakeTrigrams: named("EngFakeTrigrams"),
  "no-positions": named("EngEll", { positions: false }),
  "layers-2": named("EngFake", { layers: 2 }),
  "split-80-20-0": named("EngFake", split(0.8, 0.2, 0)),
  "split-60-20-20": named("EngFake", split(0.6, 0.2, 0.2)),
  "split-50-50-0": named("EngFake", split(0.5, 0.5, 0)),
  "split-50-50-0-longer": named("EngFake", { ...split(0.5, 0.5, 0), tokens: 4e6 }),
  ...Object.fromEntries(Object.keys(OTHER_LANGUAGES).map((code) => [code, language(code)])),
  ...Object.fromEntries(
    DRIFT_PERCENTAGES.map((percent) => [`drift-${percent}`, drift(percent / 100)]),
  ),
};

/** German against Greek needs more than the rest: notebook 04 works out how many. */
const SEEDS = { usual: 10, germanAndGreek: 18, byDistance: 2, longer: 2 };

export function plannedSeeds(variant: string): number {
  if (variant === "EngDeu" || variant === "EngEll") return SEEDS.germanAndGreek;
  if (variant in OTHER_LANGUAGES || variant.startsWith("drift-")) return SEEDS.byDistance;
  return variant.endsWith("-longer") ? SEEDS.longer : SEEDS.usual;
}

/** The start token has not yet seen the letter below layer 1. */
const readings = (model: CharBert, letters: Prepared["letters"]): object[] =>
  (["letter", "line", "start"] as const).flatMap((pool) =>
    layersOf(model)
      .slice(pool === "start" ? 2 : 0)
      .map((layer) => ({
        layer,
        pool,
        similarity: rounded(characterSimilarity(model, { ...letters, layer, pool })),
      })),
  );

/** The unrelated words are those of notebook 05: the commonest of seven letters, paired by rank. */
async function contexts(model: CharBert): Promise<object> {
  const [english, greek] = (await Promise.all(["en", "el"].map(corpus))).map(({ words }) =>
    words.filter(({ length }) => length === 7).slice(0, bertPreset("quick").unrelatedPairs),
  );
  return {
    context: layersOf(model)
      .slice(1)
      .map((layer) => ({ layer, cognates: inContext(model, publishedBert.table2, layer) })),
    unrelated: inContext(
      model,
      english.map((word, rank) => ({ english: word, greek: greek[rank] })),
    ),
  };
}

export async function recordVariant(run: { variant: string; seed: number }): Promise<object> {
  const { setup, options } = VARIANTS[run.variant];
  const { text, letters } = await setup(run.seed);
  const model = await trainCharBert(text, {
    ...bertPreset("quick").model,
    ...options,
    seed: run.seed,
    measure: (sofar) => ({ similarity: rounded(characterSimilarity(sofar, letters)) }),
    cacheKey: "similarity",
  });
  const isOneOf = (...variants: string[]): boolean => variants.includes(run.variant);
  return {
    provenance: model.provenance,
    curve: model.curve.map(({ tokens, loss }) => ({ tokens, loss: Number(loss.toFixed(5)) })),
    evaluations: model.evaluations.map(({ measured, ...losses }) => ({ ...losses, ...measured })),
    ...(isOneOf("EngFakeF1F2") && {
      parts: rounded(characterSimilarity(model, { ...letters, parts: true })),
    }),
    ...(isOneOf("EngFake", "EngDeu", "EngEll") && { readings: readings(model, letters) }),
    ...(isOneOf("EngEll", "no-positions") && (await contexts(model))),
  };
}

export async function recordSkipGram({ seed }: { seed: number }): Promise<object> {
  const preset = bertPreset("quick");
  const { text, letters } = await bertSetup("EngFake", preset);
  const model = await trainSkipGram(text, { tokens: preset.skipGramTokens, seed });
  return { provenance: model.provenance, similarity: rounded(characterSimilarity(model, letters)) };
}
