import { InputError } from "../../core/errors";
import type { TaskOptions } from "../../core/host";
import type { Dictionary, WordPair } from "../../core/language-data";
import { forEachLine } from "./bytes";

/** The distinct pairs of a file with two words on each line, between a tab or else a space. */
export async function readWordPairs(path: string, options: TaskOptions): Promise<Dictionary> {
  const pairs = new Map<string, WordPair>();
  await forEachLine(path, options, (line) => {
    const cells = line.normalize("NFC").match(line.includes("\t") ? /[^\t\r]+/g : /[^ \r]+/g);
    if (!cells || cells.length < 2) return;
    pairs.set(`${cells[0]}\t${cells[1]}`, [cells[0], cells[1]]);
  });
  if (pairs.size === 0)
    throw new InputError(`${path} is an empty file, or holds no pairs of words.`);
  return [...pairs.values()];
}
