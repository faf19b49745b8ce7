import { decodeHTMLStrict } from "entities";
import type { TaskOptions } from "../../core/host";
import { forEachLine } from "../formats/bytes";

const TAG = /<(?:[/?]?[A-Za-z]|![-A-Za-z])[^<>]{0,2000}>/g;
/** Such as the soft hyphen. A zero-width space parts words. */
const INVISIBLE = /[^\P{Default_Ignorable_Code_Point}\u200b]/gu;
/** A run of letters, which the dot of Catalan's l·l does not end. */
const WORD = /\p{L}(?:[\p{L}\p{M}]|(?<=[lL])·(?=[lL]))*/gu;

/**
 * How often each word stands in one side of Europarl. As in the bundled counts, words hold the
 * language's own letters only: an apostrophe or the other script would give the alignment away.
 */
export async function countEuroparl(
  path: string,
  language: string,
  options: TaskOptions,
): Promise<[word: string, count: number][]> {
  const counts = new Map<string, number>();
  await forEachLine(path, options, (line) => {
    const text = decodeHTMLStrict(line.replace(TAG, " ")).replace(INVISIBLE, "");
    for (const word of text.match(WORD) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
  });
  const inScript = language === "el" ? /^\p{Script=Greek}+$/u : /^[^\P{Script=Latin}ªº]+$/u;
  return [...counts].filter(([word]) => inScript.test(word.normalize("NFC")));
}
