import { InputError } from "../core/errors";
import type { TaskOptions } from "../core/host";
import { parseOptions } from "../core/options";
import { readBytes } from "./bytes";
import { DICTIONARY_PARTS, locate, type DictionaryPart } from "./catalogue";
import { cellsOf, isBlank, looksNumeric, type Line } from "./columns";
import { dictionaryLayout, isPairRow } from "./dictionary-layout";
import { LIMITS } from "./limits";
import { readerOptions } from "./reader-options";
import { Tally } from "./tally";
import { quote, textLines } from "./text";
import type { Dictionary } from "./types";

export interface DictionaryOptions extends TaskOptions {
  /** Default: "utf-8". */
  encoding?: string;
}

function readLines(path: string, encoding: string, options: TaskOptions): Promise<Line[]> {
  return readBytes(path, options, async (chunks) => {
    const lines: Line[] = [];
    let number = 0;
    for await (const batch of textLines(chunks, { path, encoding, maxLine: LIMITS.line })) {
      for (const text of batch) {
        number++;
        if (!isBlank(text)) lines.push({ number, text: text.normalize("NFC") });
      }
    }
    return lines;
  });
}

function pairsOf(path: string, lines: Line[]): Dictionary {
  const { separator, sourceColumn, targetColumn, firstPair, hasHeadings } = dictionaryLayout(lines);
  const oddities = new Tally(path);
  const pairs: Dictionary = [];
  const seen = new Set<string>();
  lines.forEach(({ number, text }, index) => {
    let cells = cellsOf(text, separator);
    if (cells.length === 0 || (hasHeadings && index === firstPair - 1)) return;
    const note = (kind: string): void => oddities.add(kind, `line ${number}`, text);
    if (index < firstPair) return note("lines left out as a title or headings");
    // Files joined from several sources mix tabs with spaces.
    if (separator === "\t" && !text.includes("\t") && isPairRow(cellsOf(text, " "), " ")) {
      cells = cellsOf(text, " ");
    }
    const [source, target] = [cells[sourceColumn], cells[targetColumn]];
    if (!source || !target) return note("lines left out for holding no pair");
    if (!hasHeadings && !cells.slice(targetColumn + 1).every(looksNumeric)) {
      if (separator === " ") {
        throw new InputError(
          `${path}, line ${number}: expected two words, got ${quote(text)}. ` +
            "If entries hold several words, put a tab between source and target.",
        );
      }
      note("lines with text past the pair, which was ignored");
    }
    const key = `${source}\n${target}`;
    if (key.includes(" ")) note("multi-word entries, which vectors of single words cannot cover");
    if (!seen.has(key)) pairs.push([source, target]);
    seen.add(key);
  });
  if (pairs.length === 0) {
    throw new InputError(
      `${path}: expected lines of a source word and a target word, with a tab, space, comma or ` +
        `semicolon between them, got ${lines.length > 0 ? quote(lines[0].text) : "an empty file"}.`,
    );
  }
  oddities.warn();
  return pairs;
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
  return pairsOf(path, await readLines(path, encoding, options));
}
