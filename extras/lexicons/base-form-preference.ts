import { rowsByWord } from "../../lib/core/embeddings";
import type { Embeddings } from "../../lib/core/language-data";
import { sampleOfWords } from "./mapping/evaluation";
import type { Mapping } from "./mapping/mapping";
import type { WordForms } from "./reranker";
import { describeForms } from "./word-forms";

const STRENGTH_PER_SQUARED_GAP = 14;
const MAX_STRENGTH = 4;

/**
 * The forms of a mapping's `normalised` sides, and how strongly to prefer base forms. That grows with
 * how far its plain words' first translations are from them: a map that finds them is left alone.
 */
export function learnForms(mapping: Mapping, [source, target]: Embeddings[]): WordForms {
  const forms = describeForms(source, target);
  const [sourceRows, targetRows] = [source, target].map(({ words }) => rowsByWord(words));
  const plain = sampleOfWords(source.words).filter(
    (word) => !forms.inflected[sourceRows.get(word)!],
  );
  const gaps = mapping
    .translateAll(plain)
    .flat()
    .map(({ word }) => forms.markedness[targetRows.get(word)!]);
  const gap = gaps.reduce((sum, one) => sum + one, 0) / Math.max(1, gaps.length);
  return { ...forms, strength: Math.min(MAX_STRENGTH, STRENGTH_PER_SQUARED_GAP * gap ** 2) };
}
