// A text of 400 lines, and its translation word by word in any order.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadParallel } from "../../../entries/io";
import { createRandom } from "../../../lib/core/random";
import { scratchFolder } from "../../helpers";
import { makeLanguages } from "../../lib/words/languages";
import type { ParallelText, Sentences } from "../../../extras/parallel/parallel-text";

export const folder = scratchFolder();
export const file = (name: string, lines: string[]) => {
  writeFileSync(join(folder, name), lines.join("\r\n"));
  return join(folder, name);
};

const random = createRandom(1);
export const gold = makeLanguages({ size: 150 }).gold;
const sentences = Array.from({ length: 400 }, () =>
  Array.from(
    { length: 3 + random.integer(6) },
    () => gold[Math.floor(150 * random.uniform() ** 2)],
  ),
);
export const sources = sentences.map((pairs) => `${pairs.map(([word]) => word).join(" ")}.`);
export const targets = sentences.map((pairs) =>
  random.shuffle([...pairs.map(([, word]) => word), "zzz"]).join(", "),
);
export const text = loadParallel([file("a.txt", sources), file("b.txt", [...targets, "", ""])]);

const sentencesOf = ({ words, tokens, starts }: Sentences): string[] =>
  Array.from(starts.subarray(1), (end, n) =>
    Array.from(tokens.subarray(starts[n], end), (token) => words[token]).join(" "),
  );

/** Each pair as "source words = target words". */
export function pairsOf({ source, target }: ParallelText): string[] {
  const translations = sentencesOf(target);
  return sentencesOf(source).map((sentence, n) => `${sentence} = ${translations[n]}`);
}
