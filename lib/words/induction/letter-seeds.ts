import { alignLetters, type AlignLettersOptions } from "../../letters/decipher/align-letters";
import { InputError } from "../../core/errors";
import type { Corpus, Dictionary, Embeddings } from "../../core/language-data";
import { plain } from "./look-alikes";

/** A letter belongs to a language if it has this share of its letters. Foreign words supply less. */
const OWN_LETTER = 0.002;
/** Under this confidence, `alignLetters` is guessing. */
const UNSURE = 0.5;

function letterShares(words: readonly string[]): Map<string, number> {
  const letters = words.flatMap((word) => plain(word).match(/[\p{L}\p{M}]/gu) ?? []);
  const shares = new Map<string, number>();
  for (const letter of letters) shares.set(letter, (shares.get(letter) ?? 0) + 1 / letters.length);
  return shares;
}

/** Whether the two spell less than a quarter of their text with the same letters. */
export function differInScript(source: Embeddings, target: Embeddings): boolean {
  const [a, b] = [source, target].map(({ words }) => letterShares(words));
  return (
    [...a].reduce((sum, [letter, share]) => sum + Math.min(share, b.get(letter) ?? 0), 0) < 0.25
  );
}

/** The commonest word behind each plain spelling, less those with a `foreign` letter. */
function ownWords({ words }: Embeddings, foreign: Set<string>): Map<string, string> {
  const spelled = new Map<string, string>();
  for (const word of words) {
    const spelling = plain(word);
    const isOwn =
      /^[\p{L}\p{M}]+$/u.test(spelling) && ![...spelling].some((letter) => foreign.has(letter));
    if (isOwn && !spelled.has(spelling)) spelled.set(spelling, word);
  }
  return spelled;
}

/** The cognates that `alignLetters` finds in two vocabularies, or none where it cannot be sure. */
export async function letterSeeds(
  source: Embeddings,
  target: Embeddings,
  options: AlignLettersOptions,
): Promise<Dictionary> {
  const shares = [source, target].map(({ words }) => letterShares(words));
  const isApart = differInScript(source, target);
  const [a, b] = [source, target].map((embeddings, side) => {
    const theirs = [...shares[1 - side]].filter(
      ([letter, share]) => share > OWN_LETTER && share > 5 * (shares[side].get(letter) ?? 0),
    );
    return ownWords(embeddings, new Set(isApart ? theirs.map(([letter]) => letter) : []));
  });
  const corpus = (name: string, spelled: Map<string, string>): Corpus => ({
    name,
    words: [...spelled.keys()],
    counts: Array.from(spelled, (_, row) => spelled.size - row),
  });
  try {
    const quietly = { ...options, warnings: false };
    const found = await alignLetters(corpus(source.name, a), corpus(target.name, b), quietly);
    if (found.confidence < UNSURE) return [];
    return found.cognates.map((pair) => [a.get(pair.source)!, b.get(pair.target)!]);
  } catch (error) {
    // Ideographs, or words with no letters: there are then no letters to learn, which is no fault.
    if (error instanceof InputError) return [];
    throw error;
  }
}
