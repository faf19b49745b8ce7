import { InputError } from "../core/errors";
import { warn, type TaskOptions } from "../core/host";
import { parseOptions } from "../core/options";
import { readBytes } from "./formats/bytes";
import { DICTIONARY_PARTS, locate, type DictionaryPart } from "./datasets/catalogue";
import { cellsOf, looksNumeric } from "./formats/columns";
import { dictionaryLayout, isPairRow, type DictionaryLayout } from "./formats/dictionary-layout";
import { LIMITS } from "./formats/limits";
import { readerOptions } from "./formats/reader-options";
import { Tally } from "./formats/skipped-rows";
import { quote, textLines } from "./formats/text-lines";
import type { Dictionary, WordPair } from "../core/language-data";

export interface DictionaryOptions extends TaskOptions {
  /** Default: "utf-8". */
  encoding?: string;
}

function cellsOfLine(text: string, { separator }: DictionaryLayout): string[] {
  // Files joined from several sources mix tabs with spaces.
  const isSpaced = separator === "\t" && !text.includes("\t") && isPairRow(cellsOf(text, " "), " ");
  return cellsOf(text.normalize("NFC"), isSpaced ? " " : separator);
}

/** The pair on a line, if it holds one. Whatever else is there is counted in `oddities`. */
function pairOf(
  text: string,
  line: number,
  layout: DictionaryLayout,
  oddities: Tally,
): WordPair | void {
  const { separator, sourceColumn, targetColumn, firstPair, hasHeadings } = layout;
  const note = (kind: string): void => oddities.add(kind, `line ${line}`, text);
  const cells = cellsOfLine(text, layout);
  if (cells.length === 0 || (hasHeadings && line === firstPair)) return;
  if (line <= firstPair) return note("lines left out as a title or headings");
  const [source, target] = [cells[sourceColumn], cells[targetColumn]];
  if (!source || !target) return note("lines left out for holding no pair");
  const rest = cells.slice(Math.max(sourceColumn, targetColumn) + 1);
  if ((!hasHeadings || separator === " ") && !rest.every(looksNumeric)) {
    if (separator === " ") {
      throw new InputError(
        `${oddities.path}, line ${line}: expected two words, got ${quote(text)}. ` +
          "If entries hold several words, put a tab between source and target.",
      );
    }
    note("lines with text past the pair, which was ignored");
  }
  if (source.includes(" ") || target.includes(" ")) {
    note("multi-word entries, which vectors of single words cannot cover");
  }
  return [source, target];
}

async function readPairs(path: string, batches: AsyncIterable<string[]>): Promise<Dictionary> {
  const oddities = new Tally(path);
  const pairs = new Map<string, WordPair>();
  let layout: DictionaryLayout | undefined;
  let firstText = "";
  let line = 0;
  for await (const lines of batches) {
    layout ??= dictionaryLayout(lines);
    for (const text of lines) {
      firstText ||= text;
      const pair = pairOf(text, ++line, layout, oddities);
      if (pair) pairs.set(pair.join("\n"), pair);
    }
    if (pairs.size > LIMITS.entries) {
      throw new InputError(`${path} passes the limit of ${LIMITS.entries} pairs.`);
    }
  }
  if (pairs.size === 0) {
    throw new InputError(
      `${path}: expected lines of a source word and a target word, with a tab, space, comma or ` +
        `semicolon between them, got ${firstText ? quote(firstText) : "an empty file"}.`,
    );
  }
  oddities.warn();
  const dictionary = [...pairs.values()];
  const numbered = dictionary.filter(([word, other]) => looksNumeric(other) && !looksNumeric(word));
  if (2 * numbered.length > dictionary.length) {
    warn(
      `${path}: most targets are numbers, as in ${quote(numbered[0].join(" "))}. ` +
        "Is this a list of counts or scores, with no column of translations?",
    );
  }
  return dictionary;
}

/** Reads the "dev" or "test" part of a named dictionary, or a file with a word pair on each line. */
export async function loadDictionary(
  source: string,
  partOrOptions: DictionaryPart | DictionaryOptions = {},
): Promise<Dictionary> {
  const [part, options] =
    typeof partOrOptions === "string" ? [partOrOptions, {}] : [undefined, partOrOptions];
  if (part !== undefined && !DICTIONARY_PARTS.includes(part)) {
    throw new InputError(`loadDictionary: expected the part "dev" or "test", got "${part}".`);
  }
  const { encoding } = parseOptions("loadDictionary", readerOptions, options);
  const path = locate("dictionary", source, part);
  return readBytes(path, options, (chunks) =>
    readPairs(path, textLines(chunks, { path, encoding, maxLine: LIMITS.line })),
  );
}
