import type { WordPair } from "../../../lib/core/language-data";
import { loadDictionary } from "../../../extras/readers/load-dictionary";

/** The bundled place names, in lower case. */
export async function placeNames(code: string, part: "dev" | "test" = "dev") {
  const pairs = await loadDictionary(`en-${code}-names`, part);
  return pairs.map(([english, other]): WordPair => [english.toLowerCase(), other.toLowerCase()]);
}

export const sidesOf = (pairs: WordPair[]) => [0, 1].map((side) => pairs.map((pair) => pair[side]));
