import { loadDictionary } from "../readers/load-dictionary";
import { loadEmbeddings } from "../readers/load-embeddings";
import type { InduceLexiconOptions } from "../lexicons/induction-options";
import { lexiconPreset } from "../../lib/experiments/lexicon-presets";
import { ENGLISH, narrowed, type LexiconSetup } from "../../lib/experiments/lexicon-setups";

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

/** The bundled English and Greek, which the second paper does not treat, at the preset's size. */
export async function greekSetup(): Promise<
  Pick<LexiconSetup, "name" | "source" | "target" | "test">
> {
  const { words, width } = lexiconPreset();
  return {
    name: "Greek",
    source: narrowed(await loadEmbeddings(ENGLISH, { limit: words }), width),
    target: narrowed(await loadEmbeddings("el", { limit: words }), width),
    test: await loadDictionary("en-el", "test"),
  };
}
