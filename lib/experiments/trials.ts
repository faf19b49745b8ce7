// One run of either paper, trained and scored: what `sweep` repeats and `compare` compares.
import type { Dictionary } from "../core/language-data";
import type { LabelledMatrix } from "../core/matrix";
import type { Provenance } from "../core/provenance";
import type { CharBert, Evaluation } from "../letters/bert/char-bert";
import { trainCharBert } from "../letters/bert/train";
import type { TrainOptions } from "../letters/bert/training-plan";
import { characterSimilarity } from "../letters/similarity/cosines";
import { scoreAlignment, type AlignmentScore } from "../letters/similarity/gold";
import { maxAlignment } from "../letters/similarity/matchers";
import { evaluate, type LexiconEvaluation } from "../words/mapping/evaluation";
import type { LearnedMapping, SelfLearnOptions } from "../words/self-learning";
import { bertPreset } from "./bert-presets";
import type { BertSetup } from "./bert-setups";
import type { Answer } from "./compare";
import { endingOf, lexiconRun, type Ending } from "./lexicon-runs";
import type { LexiconSetup } from "./lexicon-setups";

/** What `bertTrial` gives: the score of the max alignment, and the final losses. */
export interface BertTrial extends AlignmentScore, Evaluation {
  model: CharBert;
  similarity: LabelledMatrix;
  predictions: Answer[];
  provenance?: Provenance;
}

/** What `lexiconTrial` gives. */
export interface LexiconTrial extends LexiconEvaluation, Ending {
  mapping: LearnedMapping;
}

/** Trains the preset's BERT on a set-up, with `options` laid over the preset's, and aligns its letters. */
export async function bertTrial(
  { text, letters, gold }: Pick<BertSetup, "text" | "letters" | "gold">,
  options: TrainOptions = {},
): Promise<BertTrial> {
  const hasBudget = (options.tokens ?? options.epochs) !== undefined;
  const unset = hasBudget && { tokens: undefined, epochs: undefined };
  // A table with no answers is refused before the training, and not after it.
  scoreAlignment([], gold);
  const preset = { ...bertPreset().model, ...unset };
  if (options.from)
    Object.assign(preset, {
      layers: undefined,
      width: undefined,
      heads: undefined,
      dropout: undefined,
    });
  const model = await trainCharBert(text, { ...preset, ...options });
  const similarity = characterSimilarity(model, letters);
  const pairs = maxAlignment(similarity);
  const score = scoreAlignment(pairs, gold);
  const predictions = pairs
    .filter(({ source }) => Object.hasOwn(gold.answers, source))
    .map(({ source, target }) => ({
      source,
      predicted: target,
      correct: !score.missed.includes(source),
    }));
  const { provenance, evaluations } = model;
  return { ...score, ...evaluations.at(-1)!, model, similarity, predictions, provenance };
}

/** `lexiconRun`, scored on the set-up's development words unless `dictionary` is given. */
export async function lexiconTrial(
  setup: LexiconSetup,
  options: SelfLearnOptions = {},
  dictionary: Dictionary = setup.development,
): Promise<LexiconTrial> {
  const mapping = await lexiconRun(setup, options);
  return Object.assign(evaluate(mapping, dictionary), { mapping }, endingOf(mapping));
}
