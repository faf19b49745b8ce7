import { FIRM, GENTLE, type Whitening } from "./fit";
import type { Settings } from "./induction-options";

/** One round: fit a map to the present pairs, then pair off the commonest `words` anew. */
export interface Stage {
  words: number;
  /** Without it the map is orthogonal. */
  whitening?: Whitening;
  /** Pairs off by the reranker's score, not by the vectors alone. */
  reranked?: boolean;
}

const FEWEST_WORDS = 2000;

const repeat = (count: number, stage: Stage): Stage[] => new Array<Stage>(count).fill(stage);

/** From few words to many, as the commonest are both the cheapest and the surest to pair. */
export function schedule(settings: Settings): Stage[] {
  const { selfLearning, cutoff, whiten, rerank, feedback } = settings;
  // This one round only measures the fit to the seeds.
  if (!selfLearning)
    return [{ words: Math.min(cutoff, FEWEST_WORDS), whitening: whiten ? FIRM : undefined }];
  const reranked = rerank && feedback;
  // Here `words` is a share of the cutoff.
  const stages: Stage[] = [
    ...repeat(3, { words: 0.2 }),
    ...repeat(3, { words: 0.2, whitening: GENTLE }),
    ...[0.35, 0.6, 1].map((words) => ({ words, whitening: GENTLE, reranked })),
  ];
  return stages.map((stage) => ({
    ...stage,
    words: Math.min(cutoff, Math.max(FEWEST_WORDS, Math.round(stage.words * cutoff))),
    whitening: whiten ? stage.whitening : undefined,
  }));
}
