import { InputError } from "../../lib/core/errors";
import {
  bestMoves,
  END,
  FIRST_PIECE,
  GAP,
  MAX_EDIT_LETTERS,
  pairOdds,
  spell,
  UNKNOWN_LETTER,
  type EditTable,
  type Pieces,
  type Spelled,
} from "./edit-lattice";
import { toJamo } from "./scripts";

/** Up to two letters of each word. One side is "" in an insertion or a deletion. */
export interface EditStep {
  source: string;
  target: string;
}

/** One operation of an edit model. */
export interface Edit extends EditStep {
  /** An insertion or deletion after the other word has ended. */
  ending: boolean;
  /** The probability that a step of a related pair is this edit. */
  probability: number;
  /** How often `source` is written this way where it stands in a related pair. 0 if it is "". */
  share: number;
}

/** A unigram model: each letter's probability. The letter "" ends the word. */
export type LetterProbabilities = [letter: string, probability: number][];

/** The aligned training pairs, from which n-grams of edits are counted. */
export interface EditContext {
  /** The n of the n-grams. */
  order: number;
  /** The first is empty, and stands for the boundary of a word. */
  steps: EditStep[];
  /** Each pair's likeliest alignment, as positions in `steps`. */
  paths: number[][];
  /** By the side that each reads. */
  networks?: { source?: EditNetwork; target?: EditNetwork };
}

/** A network with one hidden layer, which predicts the next step of a path. */
export interface EditNetwork {
  width: number;
  features: string[];
  /** The steps of the context that it can predict. */
  steps: number[];
  /** A row of `width` for each feature, and then for each step of the context. */
  weights: number[];
}

/**
 * A related pair is spelled by drawing edits until a stop (Ristad and Yianilos 1998), and an
 * unrelated one by drawing letters for each word on its own. It is plain JSON. Treat it as read-only:
 * its tables are built once, so make a copy to change it.
 */
export interface EditModel {
  /** 2 if it has a context, or reads Hangul as jamo. */
  version: 1 | 2;
  /** Likeliest first. */
  edits: Edit[];
  /** The probability that a related pair ends at a step. */
  stop: number;
  /** The unigram models of unrelated pairs. */
  sourceLetters: LetterProbabilities;
  targetLetters: LetterProbabilities;
  /** The share of the training pairs that read as related. */
  relatedShare: number;
  /** Makes an edit depend on those around it, which `transliterations` needs. */
  context?: EditContext;
}

/** Added to the odds of every one-letter edit, so that an unseen one is unlikely, not impossible. */
const UNSEEN_ODDS = 0.005;

const tables = new WeakMap<EditModel, EditTable>();

function numberPieces(pieces: Iterable<string>): Pieces {
  const numbers: Pieces = new Map();
  for (const piece of pieces) {
    if (piece !== "" && !numbers.has(piece)) numbers.set(piece, FIRST_PIECE + numbers.size);
  }
  return numbers;
}

/** Where an edit stands in the table's weights. */
export function editIndex(table: EditTable, edit: EditStep & { ending: boolean }): number {
  const empty = edit.ending ? END : GAP;
  const row = table.sourcePieces.get(edit.source) ?? empty;
  return row * table.width + (table.targetPieces.get(edit.target) ?? empty);
}

/** A word in the letters that a model counts. */
export const asRead = ({ version }: EditModel, word: string): string =>
  version === 1 ? word : toJamo(word);

export function unigramModel(letters: LetterProbabilities): (piece: string) => number {
  const known = new Map(letters).set("", 1);
  return (piece) => {
    if (!known.has(piece)) {
      known.set(
        piece,
        [...piece].reduce((product, letter) => product * known.get(letter)!, 1),
      );
    }
    return known.get(piece)!;
  };
}

function buildTable({ version, edits, stop, sourceLetters, targetLetters }: EditModel): EditTable {
  if (version !== 1 && version !== 2) {
    throw new InputError(`Expected an edit model of version 1 or 2, got ${version}.`);
  }
  const [sources, targets] = [new Map(sourceLetters), new Map(targetLetters)];
  const sourcePieces = numberPieces([...sources.keys(), ...edits.map(({ source }) => source)]);
  const targetPieces = numberPieces([...targets.keys(), ...edits.map(({ target }) => target)]);
  const width = FIRST_PIECE + targetPieces.size;
  const weights = new Float64Array((FIRST_PIECE + sourcePieces.size) * width);
  const table = { sourcePieces, targetPieces, width, weights, stop };
  table.stop /= sources.get("")! * targets.get("")!;

  // Letters are numbered before substrings, and the "" among them takes no number.
  for (let row = GAP; row < FIRST_PIECE + sources.size - 1; row++) {
    const first = row < UNKNOWN_LETTER ? UNKNOWN_LETTER : GAP;
    weights.fill(UNSEEN_ODDS, row * width + first, row * width + FIRST_PIECE + targets.size - 1);
  }
  const [sourceUnigram, targetUnigram] = [sourceLetters, targetLetters].map(unigramModel);
  for (const edit of edits) {
    const unrelated = sourceUnigram(edit.source) * targetUnigram(edit.target);
    weights[editIndex(table, edit)] += edit.probability / unrelated;
  }
  return table;
}

export function editTable(model: EditModel): EditTable {
  if (!tables.has(model)) tables.set(model, buildTable(model));
  return tables.get(model)!;
}

/**
 * The natural log of how much likelier the words are as a related pair than as an unrelated one, summed
 * over all alignments. Above 0 speaks for related, and it grows with length. It reads the first 48
 * letters of each, and no context.
 */
export function spellingScore(model: EditModel, source: string, target: string): number {
  return spellingScorer(model, [source], [target])(0, 0);
}

/** `spellingScore` by position in two word lists, for millions of pairs: each word is prepared once. */
export function spellingScorer(
  model: EditModel,
  sourceWords: readonly string[],
  targetWords: readonly string[],
): (source: number, target: number) => number {
  const table = editTable(model);
  const sources = new Array<Spelled>(sourceWords.length);
  const targets = new Array<Spelled>(targetWords.length);
  return (source, target) => {
    const a = (sources[source] ??= spell(asRead(model, sourceWords[source]), table.sourcePieces));
    const b = (targets[target] ??= spell(asRead(model, targetWords[target]), table.targetPieces));
    return Math.log(pairOdds(table, a, b));
  };
}

/**
 * The likeliest edits between two words (the Viterbi path), with "" for a gap. Their sides, joined,
 * spell the words, with Hangul in jamo. A word of over 48 letters is refused.
 */
export function alignSpelling(model: EditModel, source: string, target: string): EditStep[] {
  [source, target] = [asRead(model, source), asRead(model, target)];
  const [a, b] = [[...source], [...target]];
  const longest = Math.max(a.length, b.length);
  if (longest > MAX_EDIT_LETTERS) {
    throw new InputError(
      `alignSpelling: expected words of at most ${MAX_EDIT_LETTERS} letters, got one of ${longest}.`,
    );
  }
  const table = editTable(model);
  return bestMoves(table, spell(source, table.sourcePieces), spell(target, table.targetPieces)).map(
    (move) => ({ source: a.splice(0, move[0]).join(""), target: b.splice(0, move[1]).join("") }),
  );
}

const usualSpellings = new WeakMap<EditModel, Map<string, string>>();

/** How each letter is most often written, and each substring that is usually one edit. */
export function usualSpelling(model: EditModel): Map<string, string> {
  if (!usualSpellings.has(model)) {
    const usual = model.edits.filter(
      ({ source, ending, share }) => !ending && ([...source].length === 1 || share >= 0.5),
    );
    usual.sort((a, b) => a.probability - b.probability);
    usualSpellings.set(model, new Map(usual.map(({ source, target }) => [source, target])));
  }
  return usualSpellings.get(model)!;
}
