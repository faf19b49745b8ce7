import { loadDictionary } from "../io/load-dictionary";
import { loadEmbeddings } from "../io/load-embeddings";
import type { InduceLexiconOptions } from "../words/induction/induction-options";
import { lexiconPreset } from "./lexicon-presets";
import { ENGLISH, narrowed, type LexiconSetup } from "./lexicon-setups";

/** From a single fit to `induceLexicon` as it is by default. Each keeps the steps before it. */
export const inductionSteps: { step: string; options: InduceLexiconOptions }[] = [
  {
    step: "seeds alone",
    options: { selfLearning: false, csls: false, whiten: false, rerank: false },
  },
  { step: "self-learning", options: { mutual: false, csls: false, whiten: false, rerank: false } },
  { step: "mutual", options: { csls: false, whiten: false, rerank: false } },
  { step: "CSLS", options: { whiten: false, rerank: false } },
  { step: "whitening", options: { rerank: false } },
  { step: "reranking", options: { feedback: false } },
  { step: "feedback", options: {} },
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
