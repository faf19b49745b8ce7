import { InputError } from "../../lib/core/errors";
import type { Role } from "./columns";
import { FileWarnings } from "./file-warnings";
import { frequencyList } from "./frequency-list";
import { hunspell } from "./hunspell";
import { LIMITS } from "./limits";
import { readRecords, type RecordReader } from "./records";
import { runningText, structuredText } from "./text-records";
import { quote, type ReadOptions } from "./text-lines";
import { afterSample } from "../text/text-sample";
import { wordSplitter } from "../text/word-splitting";
import { isTaggedText, TEXT_TAG } from "./word-tags";

/** How often each spelling stands in a file, and a phrase that says how it was read. */
export async function readWordCounts(
  path: string,
  options: ReadOptions & { columns?: readonly (Role | "text")[] },
): Promise<{ counts: Map<string, number>; format: string }> {
  const counts = new Map<string, number>();
  function addNew(word: string, count: number): void {
    if ([...word].length > LIMITS.corpusWord) {
      throw new InputError(
        `${path}: the word ${quote(word)} passes the limit of ${LIMITS.corpusWord} letters. ` +
          "Put spaces between the words.",
      );
    }
    if (counts.size === LIMITS.entries) {
      throw new InputError(`${path} passes the limit of ${LIMITS.entries} distinct words.`);
    }
    // A copy, because a substring would keep the whole megabyte around it in memory.
    counts.set(Buffer.from(word).toString(), count);
  }
  let isTagged = false;
  const texts = afterSample<number>((sample) => {
    const { forEachWord } = wordSplitter(sample);
    return (text, count) =>
      forEachWord(text, (word) => {
        const before = counts.get(word);
        if (before === undefined) addNew(word, count);
        else counts.set(word, before + count);
      });
  });
  const add = (text: string, count: number): void =>
    texts.add(isTagged ? text.replace(TEXT_TAG, "") : text, count);

  const warnings = new FileWarnings(path);
  const addOnce = (text: string): void => add(text, 1);
  function readerOf(lines: string[]): RecordReader {
    const { columns } = options;
    if (columns?.includes("text")) return runningText(path, lines, addOnce);
    isTagged = isTaggedText(lines);
    return (
      (columns
        ? undefined
        : (structuredText(path, lines, addOnce) ?? hunspell(path, lines, addOnce))) ??
      frequencyList(lines, columns as Role[] | undefined, warnings, add) ??
      runningText(path, lines, addOnce)
    );
  }
  const format = await readRecords(path, options, LIMITS.corpusLine, readerOf);
  texts.end();
  if (counts.size === 0) {
    throw new InputError(`${path} holds no words: read as ${format}, it has no letters to count.`);
  }
  warnings.report();
  return { counts, format: format + (isTagged ? ", less the words' tags" : "") };
}
