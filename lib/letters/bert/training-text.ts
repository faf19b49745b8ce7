import { z } from "zod";
import { InputError } from "../../core/errors";
import { warn } from "../../core/host";
import { parseOptions } from "../../core/options";
import { createRandom, type Random } from "../../core/random";
import type { Corpus } from "../../core/language-data";
import { alphabetOf } from "../../spelling/alphabet";
import { encipher, type FakeCorpus } from "../../spelling/fake-language";
import { binomial } from "./corpus-splits";
import {
  buildVocabulary,
  createEncoder,
  END,
  languageOn,
  START,
  tokenize,
  SIDES,
  type Language,
  type Side,
} from "./vocabulary";

/** Distinct words as token ids, without start and end, and how often each occurs. */
export interface Lines {
  ids: number[][];
  counts: number[];
}

/** One language or two, ready for a model. Each part holds the source's words, then the target's. */
export interface TrainingText {
  languages: Language[];
  vocabulary: string[];
  /** The most tokens that a word may have. */
  maxLength: number;
  training: Lines[];
  heldOut: Lines[];
  /** The held-out words that never occur in training. Only these can show over-fitting. */
  unseen: Lines[];
  /** Running words left out for being longer than `maxLength`, in each language. */
  tooLong: number[];
}

/** Options of `prepareText`. */
export interface TextOptions {
  /** The share of running words that training never reads. Default: 0.3. */
  heldOut?: number;
  /** The most tokens that a word may have. Default: 30. */
  maxLength?: number;
  /** Draws the held-out words. Default: 1. */
  seed?: number;
}

/** The two languages of a model. */
export type CorpusPair = readonly [source: Corpus | FakeCorpus, target: Corpus | FakeCorpus];

/** One corpus, or two. */
export type Corpora = Corpus | FakeCorpus | readonly (Corpus | FakeCorpus)[];

const textSchema = z.strictObject({
  heldOut: z.number().min(0).lt(1).default(0.3),
  maxLength: z.int().min(1).max(510).default(30),
  seed: z.int().default(1),
});

function languageOf(corpus: Corpus | FakeCorpus): Language {
  if ("spelling" in corpus) return { name: corpus.name, spelling: corpus.spelling };
  const spelling = new Map(alphabetOf(corpus).map((letter) => [letter, [letter]]));
  return { name: corpus.name, spelling };
}

/** A letter of both languages would be one token, aligned before training starts. */
function keptApart([first, second]: readonly (Corpus | FakeCorpus)[]): Language[] {
  if (!second) return [languageOf(first)];
  const [source, target] = [languageOf(first), languageOf(second)];
  const isFake = "spelling" in first || "spelling" in second;
  const sharesLetters = [...target.spelling.keys()].some((letter) => source.spelling.has(letter));
  if (isFake || !sharesLetters) return [source, target];
  return [source, { name: target.name, spelling: encipher(second).spelling }];
}

function wordsWith(ids: number[][], count: (index: number) => number): Lines {
  const kept = [...ids.keys()].filter((index) => count(index) > 0);
  return { ids: kept.map((index) => ids[index]), counts: kept.map(count) };
}

/**
 * Prepares one corpus or two as in §3.1: an example is a word, a token is a letter, and some examples
 * are held out. Words of over `maxLength` tokens are left out, and counted in a warning.
 * If the corpora share letters, the second is enciphered, as the paper does with German.
 */
export function prepareText(given: Corpora, options: TextOptions = {}): TrainingText {
  const { heldOut, maxLength, seed } = parseOptions("prepareText", textSchema, options);
  const corpora = [given].flat();
  if (!corpora.every((corpus) => corpus?.words && corpus.counts)) {
    throw new InputError(
      "Expected each corpus as { name, words, counts }, as loadCorpus gives it.",
    );
  }
  if (![1, 2].includes(corpora.length)) {
    throw new InputError(`Expected 1 or 2 corpora, got ${corpora.length}.`);
  }
  const languages = keptApart(corpora);
  const vocabulary = buildVocabulary(languages);
  const encode = createEncoder(vocabulary);

  const sides = corpora.map(({ name, words, counts }, side) => {
    if (words.length === 0) throw new InputError(`The corpus ${name} has no words.`);
    const random = createRandom(seed, side);
    const ids = words.map((word) => encode(tokenize(languages[side], word)));
    const usable = counts.map((count, index) => (ids[index].length > maxLength ? 0 : count));
    const held = usable.map((count) => binomial(count, heldOut, random));
    const tooLong = counts.reduce((sum, count, index) => sum + count - usable[index], 0);
    if (tooLong > 0) {
      warn(`${name}: left out ${tooLong} word(s) of over ${maxLength} tokens (maxLength).`);
    }
    const training = wordsWith(ids, (index) => usable[index] - held[index]);
    if (training.ids.length === 0) {
      throw new InputError(`No word of ${name} is left to train on: all are held out or too long.`);
    }
    return {
      training,
      heldOut: wordsWith(ids, (index) => held[index]),
      unseen: wordsWith(ids, (index) => (held[index] === usable[index] ? held[index] : 0)),
      tooLong,
    };
  });
  return {
    languages,
    vocabulary,
    maxLength,
    training: sides.map((side) => side.training),
    heldOut: sides.map((side) => side.heldOut),
    unseen: sides.map((side) => side.unseen),
    tooLong: sides.map((side) => side.tooLong),
  };
}

/** Adds examples, as tokens of either language or both, that take a turn of their own in training. */
export function withExtraLines(text: TrainingText, lines: string[][]): TrainingText {
  const fitting = lines.filter(({ length }) => length > 0 && length <= text.maxLength);
  const extra = { ids: fitting.map(createEncoder(text.vocabulary)), counts: fitting.map(() => 1) };
  return { ...text, training: [...text.training, extra] };
}

/** Leaves out the other language's words. Both stay in the vocabulary, and extra lines stay too. */
export function oneSideOf(text: TrainingText, side: Side): TrainingText {
  languageOn(text, side);
  const own = (parts: Lines[]): Lines[] =>
    parts.filter((_, at) => at === SIDES.indexOf(side) || at >= text.languages.length);
  return {
    ...text,
    training: own(text.training),
    heldOut: own(text.heldOut),
    unseen: own(text.unseen),
  };
}

/** The ids of the tokens that occur in a text, in order. */
export function occurringIds({ training, heldOut }: TrainingText): number[] {
  const seen = new Set([...training, ...heldOut].flatMap(({ ids }) => ids.flat()));
  return [...seen].sort((a, b) => a - b);
}

/** The tokens in one epoch of a part such as `text.training`, with each word's start and end. */
export function tokenCount(parts: readonly Lines[]): number {
  const inPart = ({ ids, counts }: Lines): number =>
    counts.reduce((sum, count, index) => sum + count * (ids[index].length + 2), 0);
  return parts.reduce((sum, part) => sum + inPart(part), 0);
}

/** Draws a word's ids. The languages take turns, and a word is as likely as it is frequent. */
export function wordSampler(parts: readonly Lines[]): (turn: number, random: Random) => number[] {
  const samplers = parts
    .filter(({ ids }) => ids.length > 0)
    .map(({ ids, counts }) => {
      let total = 0;
      const upTo = Float64Array.from(counts, (count) => (total += count));
      return (random: Random): number[] => {
        const drawn = random.uniform() * total;
        let [low, high] = [0, upTo.length - 1];
        while (low < high) {
          const middle = (low + high) >> 1;
          if (upTo[middle] > drawn) high = middle;
          else low = middle + 1;
        }
        return ids[low];
      };
    });
  return (turn, random) => samplers[turn % samplers.length](random);
}

/** Examples as a model meets them: start, tokens and end, languages in turn. Default `seed`: 1. */
export function sampleLines(
  text: TrainingText,
  count: number,
  { seed = 1 }: { seed?: number } = {},
): string[][] {
  const [random, sample] = [createRandom(seed), wordSampler(text.training)];
  return Array.from({ length: count }, (_, turn) =>
    [START, ...sample(turn, random), END].map((id) => text.vocabulary[id]),
  );
}
