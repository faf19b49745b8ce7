import { basename } from "node:path";
import { z } from "zod";
import { InputError } from "../../lib/core/errors";
import { notify, warn, type TaskOptions } from "../../lib/core/host";
import { parseOptions, taskOptions } from "../../lib/core/options";
import { LIMITS } from "../readers/limits";
import { locate } from "../readers/locate";
import { readRecords } from "../readers/records";
import type { ReadOptions } from "../readers/text-lines";
import { textRecords } from "../readers/text-records";
import type { LinePair } from "./line-evidence";
import { pairRecords } from "./pair-records";
import { pairSentences } from "./pairing";
import { SentenceCollector, type Sides } from "./sentences";
import { isTmx, tmxReader } from "./tmx";
import { usfmVerses } from "./verses";
import type { ParallelText } from "./parallel-text";

/** How `loadParallel` reads its files. */
export interface ParallelOptions extends TaskOptions {
  /** Of all files, or one for each. Default: "utf-8". */
  encoding?: string | readonly (string | undefined)[];
  /** The source's code and the target's, such as ["en", "tr"]. They choose among a file's languages, and set the casing. */
  languages?: readonly string[];
  /** Of a table, in order: "source" and "target", and "skip" for any other. Default: by its headings, or just those two. */
  columns?: readonly string[];
}

const schema = taskOptions.extend({
  encoding: z.union([z.string(), z.array(z.string().optional())]).optional(),
  languages: z.array(z.string()).length(2).optional(),
  columns: z
    .array(z.string())
    .refine(
      (names) => names.includes("source") && names.includes("target"),
      'expected "source" and "target"',
    )
    .optional(),
});

const forFile = ({ encoding, ...options }: ParallelOptions, at: number): ReadOptions => ({
  ...options,
  encoding: typeof encoding === "string" ? encoding : encoding?.[at],
});

function readBoth(path: string, sides: Sides, options: ParallelOptions): Promise<string> {
  return readRecords(path, forFile(options, 0), LIMITS.corpusLine, (lines) => {
    if (!isTmx(lines)) return pairRecords(path, lines, options, sides);
    if (options.columns)
      throw new InputError(`${path} is TMX, which has languages and no columns.`);
    return tmxReader(path, options.languages, sides);
  });
}

function readSide(path: string, side: SentenceCollector, options: ReadOptions): Promise<string> {
  return readRecords(path, options, LIMITS.corpusLine, (lines) => {
    if (isTmx(lines)) {
      throw new InputError(`${path} is TMX, which holds both languages. Give it alone.`);
    }
    return (
      usfmVerses(lines, side) ?? textRecords(path, lines, (text, line) => side.add(text, line))
    );
  });
}

/** The pairs that have words on both sides, and not too many. */
function usablePairs(pairs: LinePair[], sides: Sides, names: string[]): LinePair[] {
  const [kept, lone]: LinePair[][] = [[], []];
  let long = 0;
  for (const pair of pairs) {
    const lengths = sides.map((side, at) => side.wordsOf(pair[at]).length);
    const [least, most] = [Math.min(...lengths), Math.max(...lengths)];
    if (least > 0 && most > LIMITS.sentenceWords) long++;
    else if (most > 0) (least > 0 ? kept : lone).push(pair);
  }
  const tooLong = `${long} lines of over ${LIMITS.sentenceWords} words are left out. Split them into sentences.`;
  if (kept.length === 0) {
    throw new InputError(
      long > 0 ? tooLong : `${names.join(" and ")}: no line has words on both sides.`,
    );
  }
  if (long > 0) warn(tooLong);
  if (lone.length > 0) {
    const [a, b] = sides.map(({ lines, filled }) => lines[filled.at(-1)!]);
    const counts = a === b ? "" : ` The source has ${a} lines, and the target ${b}.`;
    warn(
      `${lone.length} pairs have words on one side only, and are left out. The first is line number ${sides[0].lines[lone[0][0]]}.${counts}`,
    );
  }
  return kept;
}

/**
 * Reads a text and its translation: two files with a sentence in each line or record, or one table,
 * JSON Lines or TMX file. Words and numerals are kept, in lower case. Where the sides slip apart, their
 * lines are paired anew, with a warning. Bundled, for trying things: en-udhr, de-udhr and el-udhr.
 */
export async function loadParallel(
  files: string | readonly string[],
  options: ParallelOptions = {},
): Promise<ParallelText> {
  parseOptions("loadParallel", schema, options);
  const names = [files].flat();
  if (names.length < 1 || names.length > 2) {
    throw new InputError("loadParallel: expected one file or two.");
  }
  if (names.length === 2 && options.columns) {
    throw new InputError("Columns are for a single table, and not for two files.");
  }
  const paths = names.map((name) => locate("text", name));
  const sides = [names[0], names.at(-1)!].map(
    (name, at) => new SentenceCollector(basename(name), options.languages?.[at]),
  ) as Sides;
  if (paths.length === 1) await readBoth(paths[0], sides, options);
  else
    for (const [at, path] of paths.entries()) await readSide(path, sides[at], forFile(options, at));
  for (const side of sides) side.end();

  const pairs = usablePairs(await pairSentences(sides, names, options), sides, names);
  const [source, target] = sides.map((side, at) => side.select(pairs.map((pair) => pair[at])));
  notify(
    `Read ${names.join(" and ")} as ${pairs.length} pairs of sentences, with ${source.words.length} and ${target.words.length} distinct words.`,
  );
  return { source, target };
}
