import { InputError } from "../../lib/core/errors";
import { warn } from "../../lib/core/host";
import type { Dictionary, WordPair } from "../../lib/core/language-data";
import { casedKey, ordinarySpelling } from "../text/normalisation";
import { looksNumeric, trimSpaces } from "./cells";
import type { Role } from "./columns";
import { FileWarnings } from "./file-warnings";
import { looksLikeJson } from "./json-lines";
import { LIMITS } from "./limits";
import { readRecords, type RecordOptions, type RecordReader } from "./records";
import {
  COLUMNS_OPTION,
  columnsOf,
  describeTable,
  findTable,
  rowReader,
  type Table,
} from "./table";
import { quote } from "./text-lines";

const ADVICE = `name the ${COLUMNS_OPTION}, such as source,tag,target`;

const betweenLetters = (mark: string, letters = 1): string =>
  String.raw`(?<=[\p{L}\p{M}]{${letters}})${mark}(?=[\p{L}\p{M}]{${letters}})`;
const outsideBrackets = (...marks: string[]): RegExp =>
  new RegExp(String.raw`(?:${marks.join("|")})(?![^()]{0,100}\))`, "u");
/** What parts the entries of "Fluss, Strom" or "Stein|Fels". */
const CLEAR_MARKS = ["[,;،؛] | [|/] ", betweenLetters("[|、，；／]")];
export const CLEAR_MARK = outsideBrackets(...CLEAR_MARKS);
/** Also those of "Fluss,Strom" or "Fluss/Strom", but not "km/h" or "river/NOUN". */
const ANY_MARK = outsideBrackets(
  ...CLEAR_MARKS,
  betweenLetters("[,;،؛]"),
  betweenLetters("/(?![A-Z]+$)", 3),
);

/** What is left of a program's printed lists, or of markup. */
const WRAPPED = /^[[({<"']+\p{L}|\p{L}["'][\])]$/u;

function pairColumns(path: string, table: Table): [source: number, target: number] {
  const inOrder = (...roles: Role[]): number[] => columnsOf(table, ...roles).sort((a, b) => a - b);
  const [[source], [target]] = [inOrder("source"), inOrder("target")];
  if (source !== undefined && target !== undefined) return [source, target];
  const words = inOrder("word");
  // Two columns of text are the pair, whatever they look like.
  const texts =
    inOrder("word", "tag").length === 2
      ? inOrder("word", "tag")
      : inOrder("word", "tag", "language");
  if (words.length < 2 && texts.length > 2) {
    throw new InputError(`${path}: it is not clear which two columns hold the words: ${ADVICE}.`);
  }
  // Numerals are words too, where there are no others.
  const numerals = inOrder("word", "tag", "language", "rank", "count");
  if (texts.length === 1 && numerals.length > 2 && texts[0] > 0) numerals.shift();
  const [first, second] = [words, texts, numerals].find(({ length }) => length >= 2) ?? [0, 1];
  return [first, second];
}

function pairReader(
  table: Table,
  [sourceColumn, targetColumn]: number[],
  warnings: FileWarnings,
  pairs: Map<string, WordPair>,
  wholeCells = false,
): RecordReader {
  const { separator, columns } = table;
  const isNamed = columns[targetColumn]?.role === "target";
  // Columns that are named hold words as a program wrote them, where "a,b" may be one.
  const mark = isNamed ? CLEAR_MARK : ANY_MARK;
  const entriesOf = (cell: string): string[] =>
    (!wholeCells && /[,;|/،؛、，；／]/.test(cell) ? cell.split(mark) : [cell])
      .map((entry) => trimSpaces(ordinarySpelling(entry)))
      .filter(Boolean);
  const isSurplus = (cell: string, index: number): boolean => {
    if (index === sourceColumn || index === targetColumn || !cell || looksNumeric(cell))
      return false;
    const column = columns[index];
    return !column?.isNamed && column?.role !== "tag" && column?.role !== "language";
  };
  const languageColumns = columnsOf(table, "language");
  let firstRow: string[] | undefined;

  return rowReader(
    table,
    warnings,
    "lines left out as a title or headings",
    (cells, line, text) => {
      const note = (kind: string): void => warnings.add(kind, `line ${line}`, text);
      if (!cells[sourceColumn] || !cells[targetColumn]) {
        return note("lines left out for holding no pair");
      }
      if ((!isNamed || separator === " ") && cells.some(isSurplus)) {
        if (separator === " ") {
          throw new InputError(
            `${warnings.path}, line ${line}: expected two words, got ${quote(text)}. If entries ` +
              `hold several words, put a tab between source and target. Otherwise ${ADVICE}.`,
          );
        }
        note(`lines with text past the pair, which was ignored (to read other columns, ${ADVICE})`);
      }
      if (text.includes('"') && cells.some((cell) => /^"\p{L}[^"]*$/u.test(cell))) {
        note("lines with an unclosed quote, which were read as they stand");
      }
      firstRow ??= cells;
      if (languageColumns.some((index) => cells[index] !== firstRow![index])) {
        note("pairs of other languages than the first pair's, which were kept");
      }
      const targets = entriesOf(cells[targetColumn]);
      for (const source of entriesOf(cells[sourceColumn])) {
        for (const target of targets) {
          if (!wholeCells && (source.includes(" ") || target.includes(" "))) {
            note("multi-word entries, which vectors of single words cannot cover");
          }
          const key = casedKey(`${source}\n${target}`);
          if (!pairs.has(key)) pairs.set(key, [source, target]);
        }
        if (pairs.size > LIMITS.entries) {
          throw new InputError(`${warnings.path} passes the limit of ${LIMITS.entries} pairs.`);
        }
      }
    },
  );
}

/** The distinct pairs of a file, and a phrase that says how it was read. */
export async function readDictionary(
  path: string,
  options: RecordOptions & { columns?: readonly Role[]; wholeCells?: boolean },
): Promise<{ dictionary: Dictionary; format: string }> {
  const warnings = new FileWarnings(path);
  const pairs = new Map<string, WordPair>();
  const noPairs = (got: string): InputError =>
    new InputError(
      `${path}: expected lines of a source word and a target word, with a tab, space, comma, ` +
        `semicolon or colon between them, got ${got}.`,
    );
  let firstText: string | undefined;
  const format = await readRecords(path, options, LIMITS.line, (lines) => {
    if (looksLikeJson(lines)) throw noPairs("JSON");
    firstText = lines.find(Boolean);
    const table = findTable(lines, 2, options.columns);
    const [source, target] = pairColumns(path, table);
    return {
      ...pairReader(table, [source, target], warnings, pairs, options.wholeCells),
      description: `a dictionary with ${describeTable(table, { [source]: "source", [target]: "target" })}`,
    };
  });
  if (pairs.size === 0) throw noPairs(firstText ? quote(firstText) : "an empty file");
  warnings.report();
  const dictionary = [...pairs.values()];
  const numbered = dictionary.filter(([word, other]) => looksNumeric(other) && !looksNumeric(word));
  if (2 * numbered.length > dictionary.length) {
    warn(
      `${path}: most targets are numbers, as in ${quote(numbered[0].join(" "))}. ` +
        "Is this a list of counts or scores, with no column of translations?",
    );
  }
  const wrapped = dictionary.filter((pair) => pair.some((word) => WRAPPED.test(word)));
  if (2 * wrapped.length > dictionary.length) {
    warn(
      `${path}: most pairs hold quotes or brackets, as in ${quote(wrapped[0].join(" "))}, which ` +
        "were kept as part of the words. Save the words bare, with a tab between them.",
    );
  }
  return { dictionary, format };
}
