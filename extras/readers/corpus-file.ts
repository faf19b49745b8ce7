import { InputError } from "../../lib/core/errors";
import type { Role } from "./columns";
import { conllu } from "./conllu";
import { FileWarnings } from "./file-warnings";
import { frequencyList } from "./frequency-list";
import { hunspell } from "./hunspell";
import { jsonLines } from "./json-lines";
import { LIMITS } from "./limits";
import { runningText, type AddText, type CorpusFormat } from "./running-text";
import { quote, readLines, type ReadOptions } from "./text-lines";
import { forEachWord } from "../text/word-splitting";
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
  const add: AddText = (text, count) =>
    forEachWord(isTagged ? text.replace(TEXT_TAG, "") : text, (word) => {
      const before = counts.get(word);
      if (before === undefined) addNew(word, count);
      else counts.set(word, before + count);
    });

  const warnings = new FileWarnings(path);
  function formatOf(lines: string[]): CorpusFormat | undefined {
    const { columns } = options;
    if (columns?.includes("text")) return undefined;
    isTagged = isTaggedText(lines);
    if (columns) return frequencyList(lines, columns as Role[], warnings, add);
    return (
      jsonLines(path, lines, add) ??
      conllu(lines, add) ??
      hunspell(path, lines, add) ??
      frequencyList(lines, undefined, warnings, add)
    );
  }
  let format: CorpusFormat | undefined;
  await readLines(path, options, LIMITS.corpusLine, (lines) => {
    format ??= formatOf(lines) ?? runningText(path, lines, add);
    lines.forEach(format.read);
  });
  if (counts.size === 0) {
    throw new InputError(
      `${path} holds no words: read as ${format!.description}, it has no letters to count.`,
    );
  }
  warnings.report();
  return { counts, format: format!.description + (isTagged ? ", less the words' tags" : "") };
}
