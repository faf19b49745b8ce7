import { InputError } from "../../core/errors";
import { cellsOf, looksNumeric } from "./columns";
import { countLayout, type CountLayout } from "./count-layout";
import { LIMITS } from "./limits";
import { FileWarnings } from "./file-warnings";
import { quote, readLines, type ReadOptions } from "./text-lines";
import { forEachWord } from "./word-splitting";

/** Data frames write 12 as "12.0" and 100000 as "1e+05", while "12.000" may be twelve thousand. */
const COUNT = /^\d+(\.00?|(\.\d+)?e\+?\d+)?$/i;
const HEADINGS = /\b(count|freq|frequency)\b/i;

type AddText = (text: string, count: number) => void;

/** Gives the function to call with each line of a frequency list in turn. */
function countListReader(
  path: string,
  { separator, wordColumn, countColumn }: CountLayout,
  warnings: FileWarnings,
  add: AddText,
): (line: string) => void {
  let number = 0;
  let hasStarted = false;
  let sum = 0;
  return (line) => {
    number++;
    let cells = cellsOf(line, separator);
    if (cells.length === 0) return;
    if (separator === " " && countColumn === 1 && cells.length > 2) {
      cells = [cells.slice(0, -1).join(" "), cells.at(-1)!];
    }
    const count = cells[countColumn] ?? "";
    if (!hasStarted && !looksNumeric(count)) {
      if (!HEADINGS.test(line)) warnings.add("lines left out as a title", `line ${number}`, line);
      return;
    }
    hasStarted = true;
    if (!COUNT.test(count) || !Number.isSafeInteger(Number(count))) {
      throw new InputError(
        `${path}, line ${number}: the file is a list of words and counts, so expected a word and ` +
          `a whole number in plain digits, got ${quote(line)}.`,
      );
    }
    const [word, times] = [cells[wordColumn] ?? "", Number(count)];
    if (times === sum && number > 2 && /^(total|sum)$/i.test(word)) {
      return warnings.add("lines left out as a total of those above", `line ${number}`, line);
    }
    sum += times;
    if (times > 0) add(word, times);
  };
}

/** How often each spelling stands in running text, a word list or a frequency list. */
export async function readWordCounts(
  path: string,
  options: ReadOptions,
): Promise<Map<string, number>> {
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
  const add: AddText = (text, count) =>
    forEachWord(text, (word) => {
      const before = counts.get(word);
      if (before === undefined) addNew(word, count);
      else counts.set(word, before + count);
    });

  const warnings = new FileWarnings(path);
  let readLine: ((line: string) => void) | undefined;
  await readLines(path, options, LIMITS.corpusLine, (lines) => {
    if (!readLine) {
      const layout = countLayout(lines);
      readLine = layout ? countListReader(path, layout, warnings, add) : (line) => add(line, 1);
    }
    lines.forEach(readLine);
  });
  if (counts.size === 0)
    throw new InputError(`${path} holds no words: it has no letters to count.`);
  warnings.report();
  return counts;
}
