import { cellsOf, looksNumeric, SEPARATORS, type Separator } from "./columns";

const SAMPLE_LINES = 200;
const MAX_SAMPLE_LINE = 2000;

/** Where a frequency list keeps its words and their counts. */
export interface CountLayout {
  separator: Separator;
  wordColumn: number;
  countColumn: number;
}

/** word count, then rank word count (as Leipzig's lists), then count word (as `uniq -c`). */
const COLUMNS = [
  { wordColumn: 0, countColumn: 1 },
  { wordColumn: 1, countColumn: 2 },
  { wordColumn: 1, countColumn: 0 },
];

function fits(cells: string[], { separator, wordColumn, countColumn }: CountLayout): boolean {
  const word = cells[wordColumn];
  if (word === undefined || word.includes(" ") || looksNumeric(word)) return false;
  if (!looksNumeric(cells[countColumn]) || (wordColumn > 0 && !looksNumeric(cells[0])))
    return false;
  // More columns may follow a count, except where the line could be a sentence.
  const mayGoOn = separator !== " " && countColumn > wordColumn;
  return mayGoOn || cells.length === Math.max(wordColumn, countColumn) + 1;
}

const countsUp = (numbers: number[]): boolean =>
  numbers.every((number, index) => index === 0 || number > numbers[index - 1]);

/** Undefined for running text or a plain word list: most of the first lines must hold a count. */
export function countLayout(lines: string[]): CountLayout | undefined {
  // A sorted list may open with thousands of numerals, which say nothing of its columns.
  const sample = lines
    .filter((line) => /\p{L}/u.test(line))
    .slice(0, SAMPLE_LINES)
    .map((line) => line.slice(0, MAX_SAMPLE_LINE));
  for (const separator of SEPARATORS) {
    const rows = sample.map((line) => cellsOf(line, separator));
    for (const columns of COLUMNS) {
      const layout = { separator, ...columns };
      const fitting = rows.filter((cells) => fits(cells, layout));
      if (2 * fitting.length <= rows.length) continue;
      const numbers = fitting.map((cells) => parseFloat(cells[0]));
      const isNumberedList =
        layout.countColumn === 0 && countsUp(numbers) && numbers[1] === numbers[0] + 1;
      if (!isNumberedList) return layout;
    }
  }
  return undefined;
}
