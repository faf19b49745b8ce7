import type { InduceLexiconOptions } from "../lexicons/induction-options";

/** From a single fit to `induceLexicon` as it is by default. Each keeps the steps before it. */
export const inductionSteps: { step: string; options: InduceLexiconOptions }[] = [
  ...Object.entries({
    "seeds alone": { selfLearning: false, csls: false, whiten: false, rerank: false },
    "self-learning": { mutual: false, csls: false, whiten: false, rerank: false },
    mutual: { csls: false, whiten: false, rerank: false },
    CSLS: { whiten: false, rerank: false },
    whitening: { rerank: false },
    reranking: { feedback: false },
    feedback: {},
  }).map(([step, options]) => ({ step, options: { ...options, stems: false } })),
  { step: "stems", options: {} },
];
