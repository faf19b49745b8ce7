import { join } from "node:path";
import { rowsByWord } from "../../lib/core/embeddings";
import type { Dictionary, Embeddings, WordPair } from "../../lib/core/language-data";
import { loadDictionary, loadEmbeddings } from "../../entries/io";
import { coveredPairs } from "../../lib/words/mapping/coverage";

export interface LanguagePair {
  source: Embeddings;
  target: Embeddings;
  /** Commonest source word first. */
  training: Dictionary;
  test: Dictionary;
}

const VECTORS: Record<string, string> = { en: "en-fasttext", ru: "ru-full" };
/** Tuning scores this share of the training words: the rarest, which are most like the test's. */
const HELD_OUT = 0.4;

/** Two languages other than English are joined through it. */
async function loadPart(folder: string, [from, to]: string[], part: string): Promise<Dictionary> {
  const load = (code: string): Promise<Dictionary> =>
    loadDictionary(join(folder, `en-${code}.${part}.txt`), { columns: ["source", "target"] });
  if (from === "en") return load(to);
  const targets = new Map<string, string[]>();
  for (const [english, word] of await load(to)) {
    targets.set(english, [...(targets.get(english) ?? []), word]);
  }
  const joined = (await load(from)).flatMap(([english, word]) =>
    (targets.get(english) ?? []).map((other): WordPair => [word, other]),
  );
  return [...new Map(joined.map((pair) => [pair.join("\t"), pair])).values()];
}

/** `pair` is such as "fi-el". No tested word is a training word. */
export async function loadLanguagePair(
  pair: string,
  { folder, words, tuning }: { folder: string; words: number; tuning?: boolean },
): Promise<LanguagePair> {
  const codes = pair.split("-");
  const [source, target] = await Promise.all(
    codes.map((code) => loadEmbeddings(VECTORS[code] ?? code, { limit: words })),
  );
  const rows = rowsByWord(source.words);
  const covered = async (part: string): Promise<Dictionary> =>
    coveredPairs(await loadPart(folder, codes, part), rows, new Set(target.words)).sort(
      (a, b) => rows.get(a[0])! - rows.get(b[0])!,
    );
  const train = await covered("train");
  const trainWords = [...new Set(train.map(([word]) => word))];
  const kept = new Set(tuning ? trainWords.slice(0, -HELD_OUT * trainWords.length) : trainWords);
  return {
    source,
    target,
    training: train.filter(([word]) => kept.has(word)),
    test: (tuning ? train : await covered("test")).filter(([word]) => !kept.has(word)),
  };
}
