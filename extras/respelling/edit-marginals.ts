// How likely an edit model finds one word, whatever its partner. A pair's odds are divided by this,
// or EM would send every word to the few that the model has come to like.
import {
  END,
  GAP,
  pairOdds,
  spell,
  type EditTable,
  type Pieces,
  type Spelled,
} from "./edit-lattice";
import { editTable, unigramModel, type EditModel, type LetterProbabilities } from "./edit-model";

/** By piece: its odds summed over the other side's pieces, and as an ending. */
export interface Marginal {
  pieces: Float64Array;
  endings: Float64Array;
}

/** Weights are read as `weights[piece × stride + partner × partnerStride]`. */
function marginal(
  { weights }: EditTable,
  [stride, partnerStride]: number[],
  size: number,
  [partners, letters]: [Pieces, LetterProbabilities],
): Marginal {
  const unigram = unigramModel(letters);
  const sums = new Float64Array(size);
  for (const [text, partner] of [...partners, ["", GAP] as const]) {
    const probability = unigram(text);
    for (let piece = GAP; piece < size; piece++) {
      sums[piece] += weights[piece * stride + partner * partnerStride] * probability;
    }
  }
  // Any number of the partner's letters may be inserted beside each piece.
  const pieces = sums.map((sum) => sum / (1 - sums[GAP]));
  return { pieces, endings: sums.map((_, piece) => weights[piece * stride + END * partnerStride]) };
}

export function marginals(model: EditModel): [source: Marginal, target: Marginal] {
  const table = editTable(model);
  const { width, weights, sourcePieces, targetPieces } = table;
  return [
    marginal(table, [width, 1], weights.length / width, [targetPieces, model.targetLetters]),
    marginal(table, [1, width], width, [sourcePieces, model.sourceLetters]),
  ];
}

/** The odds of a word's letters under the model, against drawing them independently. */
export function wordOdds({ pieces, endings }: Marginal, word: Spelled): number {
  let [before, last, ended] = [0, 1, 0];
  for (let at = 2; at < word.length; at += 2) {
    ended = (ended + last) * endings[word[at]];
    [before, last] = [last, last * pieces[word[at]] + before * pieces[word[at + 1]]];
  }
  return last + ended;
}

/** Gives log P(a, b) / (P(a) P(b)) for any pair, as a search of a trie does. */
export function mutualScorer(model: EditModel): (source: string, target: string) => number {
  const [table, [sources, targets]] = [editTable(model), marginals(model)];
  return (source, target) => {
    const [a, b] = [spell(source, table.sourcePieces), spell(target, table.targetPieces)];
    const alone = wordOdds(sources, a) * wordOdds(targets, b) * model.stop;
    return Math.log(pairOdds(table, a, b) / table.stop / alone);
  };
}
