import type { LabelledMatrix } from "../../core/matrix";
import { alignSpelling, type EditModel } from "../../spelling/edit-model";
import type { Cognate } from "./cognates";
import type { LetterPair } from "../similarity/matchers";
import { inAlphabeticalOrder } from "./word-list";

export interface RatedLetterPair extends LetterPair {
  /** From 0 to 1. It is low when the cognates are few, no better than chance, or divided. */
  confidence: number;
}

type Spellings = Pick<Cognate, "source" | "target">;

/** Words that start with this many equal letters share one vote. */
const FAMILY_LETTERS = 5;
/** The t of th → θ says little about t alone. */
const SUBSTRING_VOTE = 0.1;
/** Votes for nothing that each source letter starts with, so that one chance pair claims little. */
const BLANK_VOTES = 2;
/** The claim that no letter at all has on a target, so that a rare one is not won by default. */
const BLANK_CLAIM = 0.1;
/** The mean confidence from which an alignment stands as a whole. */
const SOUND_CONFIDENCE = 0.7;

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

/** How many families of cognates write each source letter (a row) as each target letter. */
export function countVotes(
  model: EditModel,
  cognates: readonly Spellings[],
  [rows, columns]: string[][],
): LabelledMatrix {
  const values = rows.map(() => columns.map(() => 0));
  const families = cognates.map(({ source }) => [...source].slice(0, FAMILY_LETTERS).join(""));
  const sizes = new Map<string, number>();
  for (const family of families) sizes.set(family, (sizes.get(family) ?? 0) + 1);
  cognates.forEach((cognate, n) => {
    for (const { source, target } of alignSpelling(model, cognate.source, cognate.target)) {
      const vote = [...source, ...target].length > 2 ? SUBSTRING_VOTE : 1;
      for (const a of source) {
        for (const b of target) {
          const [row, column] = [rows.indexOf(a), columns.indexOf(b)];
          if (row >= 0 && column >= 0) values[row][column] += vote / sizes.get(families[n])!;
        }
      }
    }
  });
  return { rows, columns, values };
}

/**
 * A source letter claims a target by the share of its votes that go there, and scores its share of
 * all claims on that target. So a c that is often written k keeps c, which no other letter wants,
 * while c, k and q can still all take κ.
 */
export function weighClaims(votes: LabelledMatrix): LabelledMatrix {
  const claims = votes.values.map((row) => {
    const total = sum(row) + BLANK_VOTES;
    return row.map((count) => count / total);
  });
  const totals = votes.columns.map((_, column) => sum(claims.map((row) => row[column])));
  const values = claims.map((row) => row.map((claim, n) => claim / (totals[n] + BLANK_CLAIM)));
  return { ...votes, values };
}

/**
 * Each source letter's best target. Its confidence is the share of its votes that were confirmed,
 * less those that invented words gave too, times the chance that its lead is no accident.
 */
export function ratePairs(
  votes: LabelledMatrix,
  confirmed: LabelledMatrix,
  byChance: LabelledMatrix,
): RatedLetterPair[] {
  const { rows, columns, values } = weighClaims(votes);
  return values.map((scores, row) => {
    const [best, second] = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
    const counts = votes.values[row];
    const beyondChance =
      (confirmed.values[row][best] - byChance.values[row][best]) / (counts[best] + 1);
    // The lead in standard errors of a log ratio of counts, through a logistic fit to the normal.
    const error = Math.sqrt(1 / (counts[best] + 0.5) + 1 / (counts[second] + 0.5));
    const staysAhead =
      scores[second] > 0 ? 1 / (1 + (scores[second] / scores[best]) ** (1.7 / error)) : 1;
    const confidence = Math.max(beyondChance, 0) * staysAhead;
    return { source: rows[row], target: columns[best], score: scores[best], confidence };
  });
}

export function meanConfidence(pairs: RatedLetterPair[], uses: number[]): number {
  return sum(pairs.map(({ confidence }, n) => confidence * uses[n])) / sum(uses);
}

/** A letter's votes rest on the letters around it, so none is sure while most are unsure. */
export function together(pairs: RatedLetterPair[], uses: number[]): RatedLetterPair[] {
  const trust = Math.min(1, meanConfidence(pairs, uses) / SOUND_CONFIDENCE) ** 2;
  return pairs.map((pair) => ({ ...pair, confidence: trust * pair.confidence }));
}

/** How strongly the aligned letters of `cognates` tie each source letter to each target letter. */
export function letterSimilarity(model: EditModel, cognates: readonly Spellings[]): LabelledMatrix {
  const alphabets = [model.sourceLetters, model.targetLetters].map((letters) =>
    letters.map(([letter]) => letter).filter(Boolean),
  );
  return inAlphabeticalOrder(weighClaims(countVotes(model, cognates, alphabets)));
}
