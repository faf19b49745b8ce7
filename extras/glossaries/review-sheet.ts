// A CSV file in which a person marks translations right or wrong, and its way back.
import { statSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { z } from "zod";
import { InputError } from "../../lib/core/errors";
import { writeOutput } from "../../lib/core/files";
import { notify, warn, type TaskOptions } from "../../lib/core/host";
import { parseOptions } from "../../lib/core/options";
import { LIMITS } from "../readers/limits";
import { quote, readLines } from "../readers/text-lines";
import { loadDictionary } from "../readers/load-dictionary";
import type { Corrections } from "../lexicons/mapping/corrections";
import type { Mapping } from "../lexicons/mapping/mapping";
import { lookUp } from "./look-up";

/** Options of `saveReviewSheet`. */
export interface ReviewOptions {
  /** How many words to list. Default: 200. */
  count?: number;
  /** The words to choose among, the most important first. Default: the 5,000 commonest that have letters. */
  words?: readonly string[];
}

const HEADINGS = ["source", "target", "right (y/n)", "correction", "confidence", "alternatives"];
const COMMON_WORDS = 5000;
const YES = /^(y|yes|ok|true|1|\+|✓|✔|right|correct|accept(ed)?|j|ja|oui|s[iíì])$/i;
const NO = /^(n|no|false|0|-|✗|✘|wrong|incorrect|reject(ed)?|nein|non)$/i;
const MAX_LINES = 1_000_000;

const schema = z.strictObject({
  count: z.int().min(1).default(200),
  words: z.array(z.string()).optional(),
});

/** Undoes the guard against formulas, and the capitals that a spreadsheet gives to true and false. */
const asWord = (cell: string): string =>
  cell
    .replace(/^'(?=[=+\-@])/, "")
    .replace(/^(TRUE|FALSE)$/, (word) => word.toLowerCase())
    .normalize("NFC");

type Sheet = Required<Corrections> & { isAnswered: boolean };

/** Undefined for a file without the sheet's headings. */
async function readSheet(
  path: string,
  options: TaskOptions & { encoding?: string },
): Promise<Sheet | undefined> {
  const lines: string[] = [];
  await readLines(path, options, LIMITS.line, (batch) => {
    for (const line of batch) lines.push(line);
    if (lines.length > MAX_LINES)
      throw new InputError(`${path} passes the limit of ${MAX_LINES} lines.`);
  });
  const first = lines
    .slice(0, 20)
    .findIndex((line) => /source/i.test(line) && /right|correction/i.test(line));
  const renamed = new InputError(
    `${path} should keep the headings ${HEADINGS.slice(0, 4).join(", ")}.`,
  );
  // Read as a dictionary, a sheet with other headings would have its rejected pairs accepted.
  const isMarked = (line: string): boolean =>
    line
      .split(/[\t;,]/)
      .slice(2)
      .some((cell) => /^"?(y|n|yes|no|confidence|alternatives)"?$/i.test(cell.trim()));
  if (first < 0 && lines.some(isMarked)) throw renamed;
  if (first < 0) return undefined;
  const delimiter = ["\t", ";"].find((mark) => lines[first].includes(mark)) ?? ",";
  let rows: string[][];
  try {
    rows = parse(lines.slice(first).join("\n"), {
      delimiter,
      relax_column_count: true,
      relax_quotes: true,
    });
  } catch (error) {
    throw new InputError(`${path}: ${(error as Error).message}`);
  }
  const columns = ["source", "target", "right", "correction"].map((name) =>
    rows[0].findIndex((heading) => heading.trim().toLowerCase().startsWith(name)),
  );
  if (columns.includes(-1)) throw renamed;

  const corrections: Required<Corrections> = { accepted: [], rejected: [] };
  rows.slice(1).forEach((row, n) => {
    const [source, target, verdict, better] = columns.map((column) =>
      asWord(row[column]?.trim() ?? ""),
    );
    const where = `${path}, row ${first + n + 2}`;
    if (verdict && !YES.test(verdict) && !NO.test(verdict)) {
      throw new InputError(
        `${where}: expected y, n or nothing under "right", got ${quote(verdict)}. A better translation goes under "correction".`,
      );
    }
    if (!source && (verdict || better))
      throw new InputError(`${where} has an answer, but no source word.`);
    const others = better.split(/\s*[;|]\s*/).filter(Boolean);
    if (target && YES.test(verdict)) corrections.accepted.push([source, target]);
    for (const other of others) corrections.accepted.push([source, other]);
    const isReplaced = !verdict && others.length > 0 && !others.includes(target);
    if (target && (NO.test(verdict) || isReplaced)) corrections.rejected.push([source, target]);
  });
  const hasNotes = rows.some((row) => row.slice(HEADINGS.length).some(Boolean));
  return { ...corrections, isAnswered: hasNotes || Object.values(corrections).flat().length > 0 };
}

/**
 * Reads a review sheet as a spreadsheet saves it, with commas, semicolons or tabs. A row marked y is
 * accepted. One marked n, or given only a correction, is rejected. Corrections are accepted, and unmarked
 * rows say nothing. A file without the sheet's headings is read as a dictionary of accepted pairs.
 */
export async function loadCorrections(
  path: string,
  options: TaskOptions & { encoding?: string } = {},
): Promise<Corrections> {
  const sheet = await readSheet(path, options);
  if (!sheet) return { accepted: await loadDictionary(path, options), rejected: [] };
  const { accepted, rejected } = sheet;
  if (accepted.length + rejected.length === 0) warn(`No row of ${path} is marked or corrected.`);
  else
    notify(
      `Read ${path} as a review sheet: ${accepted.length} pairs accepted, ${rejected.length} rejected.`,
    );
  return { accepted, rejected };
}

/** A new sheet replaces only an untouched one. Any other output replaces all but an answered sheet. */
export async function checkUnreviewed(path: string, isForSheet = true): Promise<void> {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry?.isFile() || entry.size === 0) return;
  const sheet = await readSheet(path, { onProgress() {} }).catch(() => undefined);
  if (sheet?.isAnswered ?? isForSheet) {
    throw new InputError(`${path} may hold a review, which would be lost. Choose another name.`);
  }
}

/**
 * Writes the translations that are most worth checking, first things first: those of common words that
 * may be wrong. Words with an accepted pair are left out. It replaces no file but an untouched sheet.
 */
export async function saveReviewSheet(
  path: string,
  mapping: Mapping,
  options: ReviewOptions = {},
): Promise<void> {
  const { count, words: given } = parseOptions("saveReviewSheet", schema, options);
  await checkUnreviewed(path);
  const words =
    given ??
    mapping.source.words
      .filter((word) => /^[\p{L}\p{M}'’-]+$/u.test(word))
      .slice(0, Math.max(count, COMMON_WORDS));
  const rows = lookUp(mapping, words, { k: 4 })
    .map(([first, ...others], place) => {
      // A word's frequency falls as 1 / rank. The root leaves room for rarer words that are surely wrong.
      const worth = (1 - (first?.confidence ?? 0)) / Math.sqrt(place + 50);
      return { source: words[place], first, others, worth };
    })
    .filter(({ first }) => first?.basis !== "accepted")
    .sort((a, b) => b.worth - a.worth)
    .slice(0, count)
    .map(({ source, first, others }) => {
      const confidence =
        first?.confidence === undefined ? first?.basis : Number(first.confidence.toFixed(2));
      return [
        source,
        first?.word,
        null,
        null,
        confidence,
        others.map(({ word }) => word).join(" | "),
      ];
    });
  await writeOutput(
    path,
    stringify([HEADINGS, ...rows], { bom: true, quoted_string: true, escape_formulas: true }),
  );
}
