import { InputError } from "../../lib/core/errors";
import { warn } from "../../lib/core/host";
import type { Embeddings } from "../../lib/core/language-data";
import { isLanguageCode, shareOf } from "./columns";
import { FileWarnings } from "./file-warnings";
import { quote } from "./text-lines";

/** As in /c/en/river, en:river or eng_river. */
const PREFIX = /^((\/c)?\/[a-z-]+\/|[a-z]{2,3}(::?|[_/|]))(?=.)/;
/** As in river_NOUN, river|NN, river/noun or river-n. */
const SUFFIX =
  /(?<=.)(::|[_|/# -])([A-Z][A-Z\d$]{0,7}|noun|verb|adj|adv|propn|nn[sp]?|vb\w?|jj|rb|[nvajr])$/;

/** The kinds of tag that most words carry. */
export function tagsOf(words: string[]): RegExp[] {
  const sample = words.slice(0, 1000);
  const hasPrefix = (word: string): boolean =>
    PREFIX.test(word) && (word.startsWith("/") || isLanguageCode(word.split(/[:_/|]/)[0]));
  const tags = shareOf(sample, (word) => SUFFIX.test(word)) > 0.5 ? [SUFFIX] : [];
  return shareOf(sample, hasPrefix) > 0.5 ? [...tags, PREFIX] : tags;
}

/** The tags of a text such as "The/DT river/NN". */
export const TEXT_TAG = /(?<=\S)[_/|][A-Z][A-Z\d$]{0,7}(?![^\s,;])/g;

export const withoutTags = (word: string, tags: RegExp[]): string =>
  tags.reduce((text, tag) => text.replace(tag, ""), word);

export function isTaggedText(lines: string[]): boolean {
  const tokens = lines.slice(0, 100).flatMap((line) => line.slice(0, 200).split(/\s+/));
  const words = tokens.filter((token) => /\p{Ll}|\p{Lo}/u.test(token));
  return shareOf(words, (word) => word.search(TEXT_TAG) >= 0) > 0.5;
}

export function warnOfTags(path: string, words: string[]): void {
  const [tag] = tagsOf(words);
  if (!tag) return;
  warn(
    `${path}: most words carry a tag or a prefix, as in ${quote(words.find((word) => tag.test(word))!)}, so ` +
      'plain words will not match them. Remove it with the "stripTags" option (--strip-tags).',
  );
}

/** Reuses the memory of `embeddings`. */
export function stripTags(path: string, embeddings: Embeddings, what: true | RegExp): Embeddings {
  const { words, width, vectors } = embeddings;
  const tags =
    what === true ? tagsOf(words) : [new RegExp(what, `${what.flags.replace(/[gy]/g, "")}g`)];
  const warnings = new FileWarnings(path);
  const kept = new Set<string>();
  words.forEach((tagged, row) => {
    const word = withoutTags(tagged, tags);
    if (word === "" || kept.has(word)) {
      return warnings.add(
        "words left out as empty or repeated without their tags",
        `word ${row + 1}`,
        tagged,
      );
    }
    vectors.copyWithin(kept.size * width, row * width, (row + 1) * width);
    kept.add(word);
  });
  if (kept.size === 0) throw new InputError(`${path}: "stripTags" leaves nothing of any word.`);
  warnings.report();
  return { ...embeddings, words: [...kept], vectors: vectors.subarray(0, kept.size * width) };
}
