import { InputError } from "../../lib/core/errors";
import type { DictionaryColumn } from "../../extras/readers/load-dictionary";
import type { EncodingFlags } from "./files";

export interface InduceFlags extends EncodingFlags {
  method: string;
  parallel?: boolean;
  text?: boolean;
  corrections?: string[];
  sourceWords?: string;
  targetWords?: string;
  keepTarget?: boolean;
  review?: string;
  reviewSize?: number;
  textColumns?: string[];
  languages?: string[];
  seeds?: string;
  solver?: "exact" | "shortlist";
  limit?: number;
  extension?: number;
  similarity?: number;
  deletions?: number;
  maxRounds?: number;
  maxMinutes?: number;
  cutoff?: number;
  supervised?: boolean;
  minConfidence?: number;
  seed?: number;
  identity?: boolean;
  test?: string;
  out?: string;
  spreadsheet?: string;
  vectors?: string;
  save?: string;
  columns?: DictionaryColumn[];
  seedsColumns?: DictionaryColumn[];
  testColumns?: DictionaryColumn[];
  stripTags?: boolean;
  stripPattern?: RegExp;
  cache: boolean;
  json?: boolean;
}

const PAPER_FLAGS = ["solver", "maxRounds", "maxMinutes"] as const;
const BEST_FLAGS = ["cutoff", "supervised", "minConfidence"] as const;

/** Each of these does nothing without the other. */
const NEEDS = {
  keepTarget: "vectors",
  reviewSize: "review",
  textColumns: "parallel",
  languages: "parallel",
} as const;

const flagOf = (name: string): string =>
  `--${name.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`;
export const extendsVectors = (method: string): boolean =>
  ["extension", "combined"].includes(method);
export const adjustsScores = (method: string): boolean =>
  ["similarity", "combined"].includes(method);

/** Mistakes that would otherwise show only after a long run, or never. */
export function checkFlags(names: string[], flags: InduceFlags): void {
  const { method } = flags;
  const unused = [
    ...(extendsVectors(method) ? [] : (["extension"] as const)),
    ...(adjustsScores(method) ? [] : (["similarity", "deletions"] as const)),
    ...(method === "best" ? PAPER_FLAGS : BEST_FLAGS),
  ].find((name) => flags[name] !== undefined);
  if (unused) throw new InputError(`${flagOf(unused)} has no effect with --method ${method}.`);
  for (const [name, needed] of Object.entries(NEEDS)) {
    if (name in flags && !flags[needed]) throw new InputError(`${flagOf(name)} needs --${needed}.`);
  }
  if (flags.parallel && flags.columns && !flags.test) {
    throw new InputError("--columns is for dictionaries. A parallel file takes --text-columns.");
  }
  if (flags.sourceWords && !(flags.out ?? flags.spreadsheet ?? flags.review)) {
    throw new InputError("--source-words needs --out, --spreadsheet or --review.");
  }
  if (flags.reviewSize === 0) throw new InputError("Expected a --review-size from 1.");
  if (names.length < 2 && !flags.parallel) {
    throw new InputError(
      "missing required argument 'target'. Only --parallel takes a single file.",
    );
  }
  if (flags.seeds === "unsupervised" && method !== "best") {
    throw new InputError(`--seeds unsupervised needs --method best, but the method is ${method}.`);
  }
}
