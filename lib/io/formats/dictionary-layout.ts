import { cellsOf, looksNumeric, SEPARATORS, type Separator } from "./columns";

const SAMPLE_LINES = 1000;
/** A title and headings stand within these. */
const TOP_LINES = 20;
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

/** The first two columns in use, past one that only numbers the rows. */
function wordColumns(rows: string[][]): [source: number, target: number] {
  const used = [0, 1, 2, 3, 4, 5].filter((column) => rows.some((cells) => cells[column]));
  // The first row may hold headings.
  const body = rows.slice(1).filter((cells) => cells.length > 0);
  const isNumbered =
    body.every((cells) => /^\d+$/.test(cells[used[0]])) &&
    body.some((cells) => cells[used[2]] && !looksNumeric(cells[used[2]]));
  const [source = 0, target = source + 1] = used.slice(isNumbered ? 1 : 0);
  return [source, target];
}

/** The English name of each language with a two-letter code, by that code, in lower case. */
function languageNames(): Map<string, string> {
  const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  const codes = letters.flatMap((a) => letters.map((b) => a + b)).filter((code) => names.of(code));
  return new Map(codes.map((code) => [code, names.of(code)!.toLowerCase()]));
}

let languages: Map<string, string> | undefined;

/** Such as "English,German" or "en,de". Other codes could be a true pair, as "la,el". */
function namesTwoLanguages(source: string, target: string): boolean {
  languages ??= languageNames();
  const pair = [source.toLowerCase(), target.toLowerCase()];
  const known = pair.includes("en") ? [...languages.keys()] : [...languages.values()];
  return pair[0] !== pair[1] && pair.every((cell) => known.includes(cell));
}

function isSplitBy(text: string, separator: Separator): boolean {
  const endsInDecimalComma = separator === "," && /^[^ ,]+ +[^ ,]+ +-?\d+,\d+ *$/.test(text);
  return !endsInDecimalComma && cellsOf(text, separator).length >= 2;
}

/** The separator of the headings, or else the first that splits at least half of the lines. */
function chooseSeparator(sample: string[]): Separator {
  const splitsHeadings = (separator: Separator): boolean =>
    sample.slice(0, TOP_LINES).some((text) => headingColumns(cellsOf(text, separator)));
  const splitsHalf = (separator: Separator): boolean =>
    2 * sample.filter((text) => isSplitBy(text, separator)).length >= sample.length;
  return SEPARATORS.find(splitsHeadings) ?? SEPARATORS.find(splitsHalf) ?? " ";
}

/** Finds the separator, and any title and headings, from the first lines. */
export function dictionaryLayout(lines: string[]): DictionaryLayout {
  const sample = lines.slice(0, SAMPLE_LINES);
  const separator = chooseSeparator(sample.filter((text) => /[^ \t,;]/.test(text)));
  const rows = sample.map((text) => cellsOf(text, separator));
  const top = rows.slice(0, TOP_LINES);

  const headings = top.findIndex((cells) => headingColumns(cells));
  if (headings >= 0) {
    const [sourceColumn, targetColumn] = headingColumns(top[headings])!;
    return { separator, sourceColumn, targetColumn, firstPair: headings + 1, hasHeadings: true };
  }
  let firstPair = Math.max(
    0,
    top.findIndex((cells) => isPairRow(cells, separator)),
  );
  const [sourceColumn, targetColumn] = wordColumns(rows.slice(firstPair));
  const [first, next] = rows.slice(firstPair).filter((cells) => cells.length > 0);
  if (next && first.length > targetColumn) {
    const score = targetColumn + 1;
    const headsScores =
      first.length > score && !looksNumeric(first[score]) && looksNumeric(next[score]);
    if (headsScores || namesTwoLanguages(first[sourceColumn], first[targetColumn])) firstPair++;
  }
  return { separator, sourceColumn, targetColumn, firstPair, hasHeadings: false };
}
