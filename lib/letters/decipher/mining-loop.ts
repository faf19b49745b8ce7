import type { WordPair } from "../../core/language-data";
import { spellingScore, type EditModel } from "../../spelling/edit-model";
import { trainEditModel } from "../../spelling/edit-training";
import { searchCognates, type Cognate, type Pool } from "./cognates";

/** Where the loop of mining and learning stands. */
export interface Mined {
  /** The model that found `cognates`. */
  guide: EditModel;
  cognates: Cognate[];
  /** The model learned from them. */
  model: EditModel;
}

/** Which of the pairs found in a round are learned from: the best `count` over `threshold`. */
export interface Round {
  count?: number;
  threshold?: number;
  substrings?: boolean;
}

/** Reports finished rounds, and with 0 only lets the stop button through. */
export type Tick = (rounds: number) => Promise<void>;

const FOLDS = 5;

function learn(cognates: Cognate[], substrings = false): Promise<EditModel> {
  const pairs = cognates.map(({ source, target }): WordPair => [source, target]);
  return trainEditModel(pairs, { substrings, rounds: 4, onProgress: () => {} });
}

/** Mines cognates with a model, learns a new model from them, and so on for each round. */
export async function alternate(
  [source, target]: Pool[],
  model: EditModel,
  rounds: Round[],
  tick: Tick,
): Promise<Mined> {
  let mined: Mined = { guide: model, cognates: [], model };
  for (const { count, threshold = 0, substrings } of rounds) {
    const guide = mined.model;
    const found = await searchCognates(source, target, guide, () => tick(0));
    const cognates = found.filter(({ score }) => score > threshold).slice(0, count);
    mined = { guide, cognates, model: cognates.length ? await learn(cognates, substrings) : guide };
    await tick(1);
  }
  return mined;
}

/**
 * The cognates that stay over `threshold` under a model that never saw them or their family.
 * The loop can talk itself into chance pairs, and those fail here.
 */
export async function confirmed({ guide, cognates }: Mined, threshold: number): Promise<Cognate[]> {
  const starts = cognates.map(({ source }) => [...source].slice(0, 3).join(""));
  const folds = new Map([...new Set(starts)].map((start, n) => [start, n % FOLDS]));
  const kept: Cognate[] = [];
  for (let fold = 0; fold < FOLDS; fold++) {
    const others = cognates.filter((_, n) => folds.get(starts[n]) !== fold);
    if (others.length === 0) continue;
    const model = await learn(others, true);
    cognates.forEach((cognate, n) => {
      if (folds.get(starts[n]) !== fold) return;
      const { source, target, score } = cognate;
      const change = spellingScore(model, source, target) - spellingScore(guide, source, target);
      if (score + change > threshold) kept.push(cognate);
    });
  }
  return kept;
}
