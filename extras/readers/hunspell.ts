import { shareOf } from "./columns";
import type { RecordReader, Visit } from "./records";

/** Affix flags follow a slash, and morphology a tab or a field such as "po:noun". */
const AFTER_WORD = /(?<!\\)\/|\t| [a-z]{2}:|^#/;

/** A spelling checker's word list: the number of entries, then lines such as "river/SM". */
export function hunspell(
  path: string,
  lines: string[],
  visit: Visit<string>,
): RecordReader | undefined {
  const sample = lines.slice(0, 200).filter(Boolean);
  const flagged = shareOf(sample, (line) => /^[^\s/<]+\/[^\s/]+(\s+[a-z]{2}:.*|\s*)$/.test(line));
  const hasCount = /^\d+\s*$/.test(sample[0]);
  const isSpeller = hasCount ? flagged > 0.1 || /\.dic(\.gz)?$/i.test(path) : flagged > 0.5;
  if (!isSpeller) return undefined;
  return {
    description: "a Hunspell word list",
    read: (text, line) => visit(text.split(AFTER_WORD, 1)[0], line),
  };
}
