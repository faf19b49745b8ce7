import { cellsOf, looksNumeric, SEPARATORS, type Line, type Separator } from "./columns";

const SAMPLE_LINES = 1000;
const MAX_TITLE_LINES = 5;
const SOURCE_HEADING = /^(source|src)([ _-]?(word|term|language))?s?$|^(word|term)$/i;
const TARGET_HEADING = /^(target|trg|tgt)([ _-]?(word|term|language))?s?$|^translations?$/i;

export interface DictionaryLayout {
  separator: Separator;
  sourceColumn: number;
  targetColumn: number;
  /** The index of the first line that holds a pair. */
  firstPair: number;
  /** Whether the line before it names the columns beyond doubt. */
  hasHeadings: boolean;
}

/** Between spaces, only a score can follow the pair: a third word might belong to either side. */
export function isPairRow(cells: string[], separator: Separator): boolean {
  return cells.length >= 2 && (separator !== " " || cells.slice(2).every(looksNumeric));
}

function headingColumns(cells: string[]): [source: number, target: number] | undefined {
  const source = cells.findIndex((cell) => SOURCE_HEADING.test(cell));
  const target = cells.findIndex((cell) => TARGET_HEADING.test(cell));
  return source >= 0 && target >= 0 ? [source, target] : undefined;
}

/** Such as "en,de" or "English,German", which are no translations of each other. */
function namesTwoLanguages([source, target]: string[]): boolean {
  const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  const codes = letters.flatMap((a) => letters.map((b) => a + b)).filter((code) => names.of(code));
  const [first, second] = [source, target].map((cell) => cell.toLowerCase());
  const both = (known: string[]): boolean => known.includes(first) && known.includes(second);
  const spelt = codes.map((code) => names.of(code)!.toLowerCase());
  return first !== second && (both(spelt) || (first === "en" && both(codes)));
}

/** The first separator that splits at least half of the lines. */
function chooseSeparator(sample: Line[]): Separator {
  const splits = (line: Line, separator: Separator): boolean =>
    cellsOf(line.text, separator).length >= 2;
  const separator = SEPARATORS.find(
    (each) => 2 * sample.filter((line) => splits(line, each)).length >= sample.length,
  );
  return separator ?? " ";
}

/** Finds the separator, and any title and headings, from the lines that are not blank. */
export function dictionaryLayout(lines: Line[]): DictionaryLayout {
  const sample = lines.slice(0, SAMPLE_LINES).filter(({ text }) => !/^[,;]+$/.test(text));
  const separator = chooseSeparator(sample);
  const rows = lines.slice(0, MAX_TITLE_LINES + 2).map(({ text }) => cellsOf(text, separator));

  const headings = rows.findIndex((cells) => headingColumns(cells));
  if (headings >= 0) {
    const [sourceColumn, targetColumn] = headingColumns(rows[headings])!;
    return { separator, sourceColumn, targetColumn, firstPair: headings + 1, hasHeadings: true };
  }
  let firstPair = Math.max(
    0,
    rows.findIndex((cells) => isPairRow(cells, separator)),
  );
  const [first, next] = rows.slice(firstPair);
  if (next && first.length >= 2) {
    const headsScores = first.length > 2 && !looksNumeric(first[2]) && looksNumeric(next[2]);
    if (headsScores || namesTwoLanguages(first)) firstPair++;
  }
  return { separator, sourceColumn: 0, targetColumn: 1, firstPair, hasHeadings: false };
}
