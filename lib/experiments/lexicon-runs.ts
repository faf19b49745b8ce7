// One run of the second paper's loop on a set-up. Every experiment on words is made of these.
import type { Translator } from "../words/mapping/evaluation";
import { resampleSeeds, seedDictionary, type Seeds } from "../words/mapping/seeds";
import { selfLearn, type LearnedMapping, type SelfLearnOptions } from "../words/self-learning";
import type { LexiconSetup } from "./lexicon-setups";

export type RunSetup = Pick<LexiconSetup, "source" | "target" | "options">;

/** How a run ended. */
export interface Ending {
  rounds: number;
  converged: boolean;
  collapsed: boolean;
}

/** A run for `evaluate`, whether recorded or made here. */
export interface LexiconRun extends Translator, Ending {
  seed: number;
}

export function endingOf({ training }: LearnedMapping): Ending {
  const { history, converged, collapsed } = training;
  return { rounds: history.length, converged, collapsed };
}

function seedsOf(setup: RunSetup, options: SelfLearnOptions): Seeds | undefined {
  const { start, seed, seeds = "numerals" } = { ...setup.options, ...options };
  if (start) return options.seeds;
  return seed ? resampleSeeds(seedDictionary(setup.source, setup.target, seeds), seed) : seeds;
}

/**
 * One cached `selfLearn`, with `options` laid over the set-up's. A `start` takes the place of the
 * set-up's seeds. A `seed` other than 0 keeps a random nine tenths of the seed dictionary, so that
 * every seed is another run. Notebooks that ask for the same run share it.
 */
export async function lexiconRun(
  setup: RunSetup,
  options: SelfLearnOptions = {},
): Promise<LearnedMapping> {
  const seeds = seedsOf(setup, options);
  return selfLearn(setup.source, setup.target, { ...setup.options, ...options, seeds });
}
