import type { LabelledMatrix } from "../../lib/core/matrix";
import { alignSpelling, type EditModel } from "../respelling/edit-model";
import type { Cognate } from "./cognate-mining";
import type { LetterPair } from "../../lib/letters/similarity/matchers";
import { chooseRendering, type Rendering } from "./letter-strings";
import { inAlphabeticalOrder } from "./word-list";

/** A source letter's best target, which may be a string or "", and how strong the evidence for it is. */
export interface RatedLetterPair extends LetterPair {
  /** From 0 to 1. It is low when the cognates are few, divided, or no better than random pairs. */
  confidence: number;
}

type Spellings = Pick<Cognate, "source" | "target">;

/** Words that start with this many equal letters share one vote. */
const STEM_LETTERS = 5;
/** The t of th → θ says little about t alone. */
const SUBSTRING_VOTE = 0.1;
/** Added to each source letter's total of votes, so that one false pair claims little. */
const VOTE_SMOOTHING = 2;
/** Added to the total of claims on a target, so that a rare one is not won by default. */
const CLAIM_SMOOTHING = 0.1;
/** The weight of a claim that a prior does not expect at all. */
const UNEXPECTED = 0.1;
/** Under this mean confidence, every letter's confidence is shrunk. */
const FULL_CONFIDENCE = 0.65;
/** A script with this many times the letters of the other is read as a syllabary. */
const SIGNS_PER_LETTER = 1.5;

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

/** How many rows hold a vote or more. */
const commonLetters = (rows: number[][]): number => rows.filter((row) => sum(row) >= 1).length;

/**
 * How many stems among the cognates write each source letter (a row) as each target letter. Of two
 * target letters in one step, the one in the later column gets the `split` vote.
 */
export function countVotes(
  model: EditModel,
  cognates: readonly Spellings[],
  [rows, columns]: string[][],
  weights = { merged: SUBSTRING_VOTE, split: SUBSTRING_VOTE },
): LabelledMatrix {
  const values = rows.map(() => columns.map(() => 0));
  const stems = cognates.map(({ source }) => [...source].slice(0, STEM_LETTERS).join(""));
  const sizes = new Map<string, number>();
  for (const stem of stems) sizes.set(stem, (sizes.get(stem) ?? 0) + 1);
  cognates.forEach((cognate, n) => {
    for (const { source, target } of alignSpelling(model, cognate.source, cognate.target)) {
      const written = [...target].map((letter) => columns.indexOf(letter));
      const voteFor = (column: number): number => {
        if ([...source].length > 1) return weights.merged;
        if (written.length === 1) return 1;
        return column === Math.max(...written) ? weights.split : SUBSTRING_VOTE;
      };
      for (const row of [...source].map((letter) => rows.indexOf(letter))) {
        for (const column of written) {
          if (row >= 0 && column >= 0)
            values[row][column] += voteFor(column) / sizes.get(stems[n])!;
        }
      }
    }
  });
  return { rows, columns, values };
}

/**
 * So a c that is often written k keeps c, which no other letter wants, while c, k and q all take κ.
 * `expected` is a prior's key: it keeps s from taking ы, which only ends the same plurals.
 */
export function weighClaims(votes: LabelledMatrix, expected?: LabelledMatrix): LabelledMatrix {
  const claims = votes.values.map((row) => {
    const total = sum(row) + VOTE_SMOOTHING;
    return row.map((count) => count / total);
  });
  const totals = votes.columns.map((_, column) => sum(claims.map((row) => row[column])));
  const values = claims.map((row, a) => {
    const prior = expected?.values[a];
    const most = prior?.reduce((x, y) => Math.max(x, y));
    const trust = (b: number): number =>
      prior ? Math.min(1, UNEXPECTED + (5 * prior[b]) / most!) : 1;
    return row.map((claim, b) => (trust(b) * claim) / (totals[b] + CLAIM_SMOOTHING));
  });
  return { ...votes, values };
}

/**
 * Each source letter's best target. Its confidence is the share of its votes that passed
 * cross-validation, less the votes of decoy words, times the probability that its lead is real.
 */
export function ratePairs(
  votes: LabelledMatrix,
  validated: LabelledMatrix,
  decoys: LabelledMatrix,
  letterCounts: number[],
  written: Map<string, Rendering[]>,
  expected?: LabelledMatrix,
): { pairs: RatedLetterPair[]; confidence: number } {
  const { rows, columns, values } = weighClaims(votes, expected);
  const [cast, kept, fooled] = [votes, validated, decoys].map(({ values }) => sum(values.flat()));
  const overallSupport = (kept - fooled) / (cast + 1);
  const byColumn = columns.map((_, n) => votes.values.map((row) => row[n]));
  const signsPerLetter = commonLetters(votes.values) / commonLetters(byColumn);
  const isSyllabary = signsPerLetter > SIGNS_PER_LETTER;
  // The k of カ, キ and ク has no one partner, so a close second is no sign of doubt.
  const hasManyPartners = signsPerLetter < 1 / SIGNS_PER_LETTER;
  const pairs = values.map((scores, row) => {
    const counts = votes.values[row];
    const ranked = isSyllabary ? counts : scores;
    const [best, second] = [...scores.keys()].sort((a, b) => ranked[b] - ranked[a]);
    const claim = { source: rows[row], target: columns[best], score: scores[best] };
    const other = chooseRendering(written.get(rows[row]) ?? [], claim, isSyllabary);
    if (other) {
      const support = (sum(validated.values[row]) - sum(decoys.values[row])) / (sum(counts) + 1);
      // A silent letter casts no votes of its own.
      const confidence =
        Math.max(other.target ? support : overallSupport, 0) * Math.min(1, 2 * other.share);
      return { ...claim, target: other.target.normalize("NFC"), score: other.share, confidence };
    }
    const support = (validated.values[row][best] - decoys.values[row][best]) / (counts[best] + 1);
    // The lead in standard errors of a log ratio of counts, through a logistic fit to the normal.
    const error = Math.sqrt(1 / (counts[best] + 0.5) + 1 / (counts[second] + 0.5));
    const staysAhead =
      ranked[second] > 0 && !hasManyPartners
        ? 1 / (1 + (ranked[second] / ranked[best]) ** (1.7 / error))
        : 1;
    const confidence = Math.max(support, 0) * staysAhead;
    return { ...claim, confidence };
  });
  const meanConfidence = (): number =>
    sum(pairs.map(({ confidence }, n) => confidence * letterCounts[n])) / sum(letterCounts);
  // A letter's votes rest on the letters around it, so none is sure while most are unsure.
  const shrinkage = Math.min(1, meanConfidence() / FULL_CONFIDENCE) ** 2;
  for (const pair of pairs) pair.confidence *= shrinkage;
  return { pairs, confidence: meanConfidence() };
}

/**
 * Scores from 0 to 1 for each pair of letters, from the aligned letters of any `{ source, target }`
 * pairs. Each aligned step is a vote, and words with the same first five letters share one. A source
 * letter claims a target by its share of votes, and scores its share of all claims on that target.
 */
export function letterSimilarity(model: EditModel, cognates: readonly Spellings[]): LabelledMatrix {
  const alphabets = [model.sourceLetters, model.targetLetters].map((letters) =>
    letters.map(([letter]) => letter).filter(Boolean),
  );
  return inAlphabeticalOrder(weighClaims(countVotes(model, cognates, alphabets)));
}
