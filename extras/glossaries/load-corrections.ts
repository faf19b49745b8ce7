// A review sheet's way back, as any spreadsheet saves it.
import { parse } from "csv-parse/sync";
import { InputError } from "../../lib/core/errors";
import { notify, warn, type TaskOptions } from "../../lib/core/host";
import { LIMITS } from "../readers/limits";
import { quote, readLines } from "../readers/text-lines";
import type { Corrections } from "../lexicons/mapping/corrections";
import { CLEAR_MARK, readDictionary } from "../readers/dictionary-file";
import { casedKey, ordinarySpelling, wordKey } from "../text/normalisation";

const NEEDED = ["source", "target", "right", "correction"] as const;
const COLUMNS = [...NEEDED, "confidence", "suggested"] as const;
type Row = Record<(typeof COLUMNS)[number], string>;

const DELIMITERS = ["\t", ";", ",", "|"];
const YES = /^(y|yes|ok|true|1|\+|✓|✔|right|correct|accept(ed)?|j|ja|oui|s[iíì])$/;
const NO = /^(n|no|false|0|-|✗|✘|wrong|incorrect|reject(ed)?|nein|non)$/;
const MAX_LINES = 1_000_000;

/** What stands for letters that an encoding lacks, or for UTF-8 that was read as a Western one. */
const LOST_LETTERS = /\?.|^[_ -]*__[_ -]*$|\ufffd|[ÃÐÑÎÏ][\x80-\xbf]/;
/** Such as #NAME?, which a spreadsheet makes of a typed "-ing". */
const FORMULA_ERROR = /^#\S+[?!]$|^#N\/A$|^Err:\d+$/;
/** A day and a month as Excel writes them: 1-Mar, 01-mars or 01. Mrz. */
const DATE = /^(\d\d?-|\d\d\. )\p{Lu}\p{Ll}{2}$|^0\d-\p{L}{3,5}\.?$/u;
/** A spreadsheet puts its own language's words for true and false in capitals. */
const TRUTH_VALUE =
  /^(TRUE|FALSE|WAHR|FALSCH|VRAI|FAUX|VERO|VERDADERO|VERDADEIRO|FALSO|(ON)?WAAR|(EPÄ)?TOSI|SAN[DNT]|USANN|FALSKT?|PRAWDA|FAŁSZ|(NE)?PRAVDA|ИСТИНА|ЛОЖЬ)$/;

/** Undoes the guard against formulas, and the capitals that a spreadsheet gives to true and false. */
const asWord = (cell = ""): string =>
  ordinarySpelling(cell)
    .trim()
    .replace(/^'(?=[=+\-@])/, "")
    .replace(TRUTH_VALUE, (word) => word.toLowerCase());

/** "Source word" and "source (en)" head the sources, but "source frequency" does not. */
const headingOf = (cell: string): string =>
  wordKey(cell)
    .replace(/\(.*|\by\/n\b|\bwords?\b|\P{L}/gu, "")
    .replace(/s$/, "");

const isHeadingRow = (cells: string[]): boolean =>
  NEEDED.every((name) => cells.some((cell) => headingOf(cell) === name));

/** Read as a dictionary, a sheet with other headings would have its rejected pairs accepted. */
function looksReviewed(line: string): boolean {
  const cells = line.split(/[\t;,]/).map((cell) => wordKey(cell).replaceAll('"', "").trim());
  const isMark = (cell: string): boolean =>
    /^(y|n|yes|no|right \(y\/n\)|correction|confidence|alternatives)$/.test(cell);
  return cells.slice(2).some(isMark) || (cells[2] === "" && /^[01](\.\d\d?)?$/.test(cells[4]));
}

/** Undefined for a file without the headings. They may stand in any line, for a sort moves them. */
function cellsOf(path: string, lines: string[]): string[][] | undefined {
  const candidates = lines.filter((line) => /correction/i.test(line));
  const delimiter = DELIMITERS.find((mark) =>
    candidates.some((line) => isHeadingRow(line.split(mark))),
  );
  if (!delimiter) return undefined;
  try {
    const lenient = { relax_column_count: true, relax_quotes: true, ltrim: true };
    return parse(lines.join("\n"), { delimiter, ...lenient });
  } catch (error) {
    throw new InputError(`${path}: ${(error as Error).message}`);
  }
}

function columnsOf(path: string, headings: string[]): number[] {
  return COLUMNS.map((name) => {
    const alike = [...headings.keys()].filter((at) => headingOf(headings[at]) === name);
    const exact = alike.filter((at) => /^(\w+|right \(y\/n\))$/i.test(headings[at].trim()));
    if (alike.length > 1 && exact.length !== 1) {
      throw new InputError(
        `${path} has ${alike.length} columns headed "${name}". Rename all but one.`,
      );
    }
    return exact[0] ?? alike[0];
  });
}

function checkWords(words: string[], where: string): void {
  const error = words.find((word) => FORMULA_ERROR.test(word));
  if (error) {
    throw new InputError(
      `${where}: the spreadsheet took a word for a formula, and saved ${quote(error)}. Type it again after a ' sign.`,
    );
  }
  // A lost last letter looks like a question, which only a phrase or another question makes likely.
  const isQuestion = (word: string): boolean =>
    /[ ¿]/.test(word) || words.every((one) => one.endsWith("?"));
  const isMark = (word: string): boolean => /^\p{P}$/u.test(word);
  const pairsMarks = isMark(words[0]) && words.slice(1).some(isMark);
  const lost = words.find((word) =>
    word === "?"
      ? !pairsMarks
      : LOST_LETTERS.test(word) || (word.endsWith("?") && !isQuestion(word)),
  );
  if (lost) {
    throw new InputError(
      `${where}: the letters of ${quote(lost)} were lost in saving. Save the sheet as "CSV UTF-8" or "Unicode Text" while it is still open, or else type them again.`,
    );
  }
}

/** The translations of a row's source word that it accepts and rejects. */
function answersOf(
  row: Row,
  hasSuggestions: boolean,
  where: string,
): { accepted: string[]; rejected: string[] } {
  const mark = wordKey(row.right);
  if (mark && !YES.test(mark) && !NO.test(mark)) {
    throw new InputError(
      `${where}: expected y, n or nothing under "right", got ${quote(row.right)}. A better translation goes under "correction".`,
    );
  }
  // Where nothing was suggested there is no confidence, and a mark or a correction is about the target.
  const isComparable =
    row.suggested || (hasSuggestions && !(row.confidence || mark || row.correction));
  const isTypedOver = isComparable && casedKey(row.suggested) !== casedKey(row.target);
  const target = isTypedOver ? row.suggested : row.target;
  const typed = isTypedOver ? `${row.target};${row.correction}` : row.correction;
  const better = typed
    .split(/[;|]/)
    .flatMap((part) => part.split(CLEAR_MARK))
    .map(asWord)
    .filter(Boolean);
  const isRight = YES.test(mark) && !isTypedOver;
  const isReplaced = better.length > 0 && !better.some((word) => wordKey(word) === wordKey(target));
  return {
    accepted: isRight && target ? [target, ...better] : better,
    rejected: target && !isRight && (NO.test(mark) || isReplaced) ? [target] : [],
  };
}

function correctionsOf(path: string, table: string[][]): Required<Corrections> {
  const corrections: Required<Corrections> = { accepted: [], rejected: [] };
  const headingRow = table.findIndex(isHeadingRow);
  if (headingRow < 0) throw new InputError(`${path} has a quotation mark that is not closed.`);
  let columns = columnsOf(path, table[headingRow]);
  for (const [at, cells] of table.entries()) {
    // Sheets that were joined each have their own.
    if (isHeadingRow(cells)) {
      columns = columnsOf(path, cells);
      continue;
    }
    const where = `${path}, row ${at + 1}`;
    const row = Object.fromEntries(
      COLUMNS.map((name, column) => [name, asWord(cells[columns[column]])]),
    ) as Row;
    if (!row.source) {
      if (at < headingRow || !(row.right || row.correction)) continue;
      throw new InputError(`${where} has an answer, but no source word.`);
    }
    const hasSuggestions = columns[COLUMNS.indexOf("suggested")] !== undefined;
    const { accepted, rejected } = answersOf(row, hasSuggestions, where);
    if (accepted.length + rejected.length === 0) continue;
    checkWords([row.source, ...accepted, ...rejected], where);
    const date = accepted.find((word) => DATE.test(word));
    if (date && !/\d/.test(row.source)) {
      throw new InputError(
        `${where}: the spreadsheet took a word for a date, and saved ${quote(date)}. Type it again after a ' sign.`,
      );
    }
    for (const word of accepted) corrections.accepted.push([row.source, word]);
    for (const word of rejected) corrections.rejected.push([row.source, word]);
  }
  return corrections;
}

/**
 * Reads a review sheet as a spreadsheet saves it, with commas, semicolons or tabs. A row marked y is
 * accepted. One marked n, or given only a correction, is rejected. Corrections are accepted, and so is a
 * target that was typed over. A file without the sheet's headings is read as a dictionary of accepted pairs.
 */
export async function loadCorrections(
  path: string,
  options: TaskOptions & { encoding?: string } = {},
): Promise<Corrections> {
  const lines: string[] = [];
  await readLines(path, options, LIMITS.line, (batch) => {
    for (const line of batch) lines.push(line);
    if (lines.length > MAX_LINES) {
      throw new InputError(`${path} passes the limit of ${MAX_LINES} lines.`);
    }
  });
  const table = cellsOf(path, lines);
  if (!table) {
    if (!lines.some(looksReviewed)) {
      const { dictionary, format } = await readDictionary(path, { ...options, lines });
      notify(`Read ${path} as ${format}: ${dictionary.length} pairs accepted.`);
      return { accepted: dictionary, rejected: [] };
    }
    throw new InputError(
      `${path} should keep the headings source, target, right (y/n), correction.`,
    );
  }
  const { accepted, rejected } = correctionsOf(path, table);
  const counts = `${accepted.length} pairs accepted, ${rejected.length} rejected`;
  if (accepted.length + rejected.length === 0) warn(`No row of ${path} is marked or corrected.`);
  else notify(`Read ${path} as a review sheet: ${counts}.`);
  return { accepted, rejected };
}
