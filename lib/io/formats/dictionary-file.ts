import { InputError } from "../../core/errors";
import { warn } from "../../core/host";
import type { Dictionary, WordPair } from "../../core/language-data";
import { cellsOf, looksNumeric } from "./columns";
import { dictionaryLayout, isPairRow, type DictionaryLayout } from "./dictionary-layout";
import { FileWarnings } from "./file-warnings";
import { LIMITS } from "./limits";
import { quote, readLines, type ReadOptions } from "./text-lines";

function cellsOfLine(text: string, { separator }: DictionaryLayout): string[] {
  // Files joined from several sources mix tabs with spaces.
  const isSpaced = separator === "\t" && !text.includes("\t") && isPairRow(cellsOf(text, " "), " ");
  return cellsOf(text.normalize("NFC"), isSpaced ? " " : separator);
}

/** The pair on a line, if it holds one. Whatever else is there is counted in `warnings`. */
function pairOf(
  text: string,
  line: number,
  layout: DictionaryLayout,
  warnings: FileWarnings,
): WordPair | void {
  const { separator, sourceColumn, targetColumn, firstPair, hasHeadings } = layout;
  const note = (kind: string): void => warnings.add(kind, `line ${line}`, text);
  const cells = cellsOfLine(text, layout);
  if (cells.length === 0 || (hasHeadings && line === firstPair)) return;
  if (line <= firstPair) return note("lines left out as a title or headings");
  const [source, target] = [cells[sourceColumn], cells[targetColumn]];
  if (!source || !target) return note("lines left out for holding no pair");
  const rest = cells.slice(Math.max(sourceColumn, targetColumn) + 1);
  if ((!hasHeadings || separator === " ") && !rest.every(looksNumeric)) {
    if (separator === " ") {
      throw new InputError(
        `${warnings.path}, line ${line}: expected two words, got ${quote(text)}. ` +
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

export async function readDictionary(path: string, options: ReadOptions): Promise<Dictionary> {
  const warnings = new FileWarnings(path);
  const pairs = new Map<string, WordPair>();
  let layout: DictionaryLayout | undefined;
  let firstText = "";
  let line = 0;
  await readLines(path, options, LIMITS.line, (lines) => {
    layout ??= dictionaryLayout(lines);
    for (const text of lines) {
      firstText ||= text;
      const pair = pairOf(text, ++line, layout, warnings);
      if (pair) pairs.set(pair.join("\n"), pair);
    }
    if (pairs.size > LIMITS.entries) {
      throw new InputError(`${path} passes the limit of ${LIMITS.entries} pairs.`);
    }
  });
  if (pairs.size === 0) {
    throw new InputError(
      `${path}: expected lines of a source word and a target word, with a tab, space, comma or ` +
        `semicolon between them, got ${firstText ? quote(firstText) : "an empty file"}.`,
    );
  }
  warnings.report();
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
