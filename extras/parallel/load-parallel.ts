import { basename } from "node:path";
import { z } from "zod";
import { InputError } from "../../lib/core/errors";
import { notify, warn, type TaskOptions } from "../../lib/core/host";
import type { ParallelText } from "../../lib/core/language-data";
import { parseOptions, taskOptions } from "../../lib/core/options";
import { locate } from "../readers/locate";
import { LIMITS } from "../readers/limits";
import { SentenceCollector } from "./sentences";
import { quote, readLines, type ReadOptions } from "../readers/text-lines";
import { tmxReader } from "./tmx";

/** How `loadParallel` reads its files. */
export interface ParallelOptions extends TaskOptions {
  /** Of all files, or one for each. Default: "utf-8". */
  encoding?: string | readonly (string | undefined)[];
  /** Of a TMX file: the source's code and the target's, such as ["en", "de"]. Default: its two, `srclang` first. */
  languages?: readonly string[];
  /** Of a TSV file, in order: "source" and "target", and "skip" for any other. Default: just those two. */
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

const isTmx = (lines: string[]): boolean =>
  /<tmx\b/i.test(lines.slice(0, 20).join("").slice(0, 5000));

type Reader = (line?: string) => void;

function tsvReader(
  path: string,
  columns: ParallelOptions["columns"],
  visit: (a: string, b: string) => void,
): Reader {
  const places = ["source", "target"].map((side, at) => columns?.indexOf(side) ?? at);
  let [number, hasPairs] = [0, false];
  return (line) => {
    if (line === undefined && !hasPairs) {
      throw new InputError(
        `${path} holds no tab, and is not TMX. Give a second file with its translation.`,
      );
    }
    const cells = line?.trimEnd().split("\t") ?? [];
    number++;
    if (cells.length > 2 && !columns) {
      throw new InputError(
        `${path}, line ${number}: expected two columns, got ${cells.length} in ${quote(line!)}. Name them with the "columns" option (--text-columns), such as skip,source,target.`,
      );
    }
    if (line && !line.includes("\t") && /^"[^"]*$|^[^"]*"$/.test(line)) {
      throw new InputError(
        `${path}, line ${number}: a quoted cell seems to hold a line break. Put each pair on one line.`,
      );
    }
    hasPairs ||= cells.length > 1;
    if (line?.trim()) visit(cells[places[0]] ?? "", cells[places[1]] ?? "");
  };
}

async function readPairs(
  path: string,
  sides: SentenceCollector[],
  options: ParallelOptions,
): Promise<void> {
  const visit = (...texts: string[]): void => texts.forEach((text, side) => sides[side].add(text));
  let read: Reader | undefined;
  await readLines(path, forFile(options, 0), LIMITS.corpusLine, (lines) => {
    if (!read && (isTmx(lines) ? options.columns : options.languages)) {
      throw new InputError(`${path}: languages are for a TMX file, and columns for a TSV file.`);
    }
    read ??= isTmx(lines)
      ? tmxReader(path, options.languages, visit)
      : tsvReader(path, options.columns, visit);
    for (const line of lines) read(line);
  });
  read!();
}

/**
 * Reads a text and its translation: two files with a sentence on each line, or one TSV or TMX file.
 * Words and numerals are kept, in lower case. Bundled, for trying things: en-udhr, de-udhr and el-udhr.
 */
export async function loadParallel(
  files: string | readonly string[],
  options: ParallelOptions = {},
): Promise<ParallelText> {
  parseOptions("loadParallel", schema, options);
  const names = [files].flat();
  if (names.length < 1 || names.length > 2)
    throw new InputError("loadParallel: expected one file or two.");
  const paths = names.map((name) => locate("text", name));
  const sides = [names[0], names.at(-1)!].map((name) => new SentenceCollector(basename(name)));
  if (paths.length === 1) await readPairs(paths[0], sides, options);
  else if (options.columns ?? options.languages) {
    throw new InputError(
      "Columns and languages are for a single TSV or TMX file, and not for two files.",
    );
  } else {
    for (const [side, path] of paths.entries()) {
      await readLines(path, forFile(options, side), LIMITS.corpusLine, (lines) => {
        if (sides[side].size === 0 && isTmx(lines))
          throw new InputError(`${path} is TMX, which holds both languages. Give it alone.`);
        for (const line of lines) sides[side].add(line);
      });
    }
  }
  const [a, b] = sides;
  // A blank last line may stand for a sentence that was not translated.
  if (a.lines !== b.lines && a.size !== b.size) {
    throw new InputError(
      `${names[0]} has ${a.lines} lines and ${names[1]} has ${b.lines}. Each line must translate the line of the same number.`,
    );
  }
  const lines = [...Array(Math.max(a.lines, b.lines)).keys()];
  const paired = lines.filter((line) => sides.every((side) => side.lengthOf(line) > 0));
  const kept = paired.filter((line) =>
    sides.every((side) => side.lengthOf(line) <= LIMITS.sentenceWords),
  );
  const tooLong = `${paired.length - kept.length} lines of over ${LIMITS.sentenceWords} words are left out. Split them into sentences.`;
  if (kept.length === 0) {
    throw new InputError(
      paired.length > 0 ? tooLong : `${names.join(" and ")}: no line has words on both sides.`,
    );
  }
  if (kept.length < paired.length) warn(tooLong);
  const lone = lines.filter((line) => a.lengthOf(line) > 0 !== b.lengthOf(line) > 0);
  if (lone.length > 0) {
    const counts =
      a.lines === b.lines ? "" : ` The source has ${a.lines} lines, and the target ${b.lines}.`;
    warn(
      `${lone.length} pairs have words on one side only, and are left out. The first is number ${lone[0] + 1}: check that the rest are still in line.${counts}`,
    );
  }
  const [source, target] = sides.map((side) => side.finish(kept));
  notify(
    `Read ${names.join(" and ")} as ${kept.length} pairs of sentences, with ${source.words.length} and ${target.words.length} distinct words.`,
  );
  return { source, target };
}
