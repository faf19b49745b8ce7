// The top of notebook 06b's ladder, which explains each setting, with what lists from anywhere need.
import * as tf from "@tensorflow/tfjs";
import { warn } from "../../lib/core/host";
import type { Corpus } from "../../lib/core/language-data";
import type { CharBert } from "../../lib/letters/bert/char-bert";
import { WORD_EMBEDDINGS } from "../../lib/letters/bert/model";
import { trainCharBert } from "../../lib/letters/bert/train";
import type { TrainOptions } from "../../lib/letters/bert/training-plan";
import { prepareText, type TrainingText } from "../../lib/letters/bert/training-text";
import { SPECIAL_TOKENS } from "../../lib/letters/bert/vocabulary";
import { letterFrequencies } from "../../lib/spelling/alphabet";
import { secondLanguage } from "./second-language";
import { filterWords, stems, truncated, wordLists, type WordList } from "./word-list";

const [BEGINNING, STEM_LETTERS] = [4, 6];
/** The source's must be few enough to learn by heart. Past the target's, a list is mostly noise. */
const MOST_STEMS = [5000, 15_000];
const FEWEST_STEMS = 1000;
/** A letter with less than this share would take a whole letter's place in a balanced key. */
const STRAY_SHARE = 1e-4;
const BALANCING_ROUNDS = 5;

function stemCorpus(name: string, list: WordList, most: number): Corpus {
  const foreign = new Set(secondLanguage(list));
  const own = new Set(list.spelled.filter((_, n) => !foreign.has(list.words[n])));
  const cut = truncated(
    stems(
      filterWords(list, (word) => own.has(word)),
      BEGINNING,
    ),
    STEM_LETTERS,
  );
  const once = (words: string[]): Corpus => ({ name, words, counts: words.map(() => 1) });
  const commonest = cut.words.slice(0, most);
  const shares = letterFrequencies(once(commonest));
  const kept = commonest.filter((word) =>
    [...word].every((one) => shares.get(one)! >= STRAY_SHARE),
  );
  if (kept.length < FEWEST_STEMS) {
    warn(
      `The letters are a guess: the frozen BERT needs thousands of word stems, and ${name} has ${kept.length}.`,
    );
  }
  return once(kept);
}

/** Sinkhorn's scaling: each new letter's shares sum to 1, and each old letter gets the same total. */
function balance(key: tf.Tensor): tf.Tensor {
  let shares = tf.softmax(key);
  for (let round = 0; round < BALANCING_ROUNDS; round++) {
    shares = shares.div(shares.sum(0, true));
    shares = shares.div(shares.sum(1, true));
  }
  return shares;
}

function throughKey({ languages }: TrainingText): TrainOptions {
  const [known, added] = languages.map(({ spelling }) => spelling.size);
  const special = SPECIAL_TOKENS.length;
  return {
    weights: { key: Array<number[]>(added).fill(Array(known).fill(0)) },
    learn: ({ name, side }) => name === "key" || side === "target",
    learningRate: 0.2,
    weightDecay: 0,
    deriveWeights(weights) {
      const kept = weights[WORD_EMBEDDINGS].slice(0, special + known);
      const mixed = tf.matMul(balance(weights.key), kept.slice(special));
      return { [WORD_EMBEDDINGS]: tf.concat([kept, mixed]) };
    },
  };
}

/** Trains on the source's stems for `tokens`, freezes, and learns the target's letters for a tenth of that. */
export async function trainFrozenBert(
  corpora: Corpus[],
  { tokens = 4_000_000, ...options }: TrainOptions = {},
): Promise<CharBert> {
  const [source, target] = wordLists(corpora).map((list, side) =>
    stemCorpus(corpora[side].name, list, MOST_STEMS[side]),
  );
  const [whole, shared] = [
    { heldOut: 0, maxLength: STEM_LETTERS },
    { ...options, evaluations: 1 },
  ];
  const from = await trainCharBert(prepareText(source, whole), {
    ...shared,
    tokens,
    initialScale: 0.1,
  });
  const text = prepareText([source, target], whole);
  return trainCharBert(text, {
    ...shared,
    ...throughKey(text),
    from,
    read: "target",
    tokens: tokens / 10,
  });
}
