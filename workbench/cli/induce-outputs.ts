import { join } from "node:path";
import { warn } from "../../lib/core/host";
import type { Embeddings } from "../../lib/core/language-data";
import { quote } from "../../extras/readers/text-lines";
import { saveEmbeddings, VECTOR_FORM } from "../../lib/io/formats/vector-writer";
import { intoTargetSpace } from "../../extras/glossaries/derived-mappings";
import { lookUp } from "../../extras/glossaries/look-up";
import { REVIEW_FORM, saveReviewSheet } from "../../extras/glossaries/review-sheet";
import type { Accuracy } from "../../lib/words/mapping/evaluation";
import type { LexiconEvaluation } from "../../extras/lexicons/mapping/evaluation";
import {
  LEXICON_FORM,
  saveLexicon,
  SCORED_WORDS,
} from "../../extras/lexicons/mapping/lexicon-file";
import type { LexiconEntry, Mapping } from "../../extras/lexicons/mapping/mapping";
import { MAPPING_FORM } from "../../extras/lexicons/mapping/mapping-file";
import { isGiven, isStandardOutput, writeEach, type Output } from "./files";
import type { InduceFlags } from "./induce-flags";
import type { Side } from "../../lib/words/mapping/mapping";

const vectorFile = ({ vectors }: InduceFlags, side: Side): string | undefined =>
  isGiven(vectors) ? join(vectors, `${side}.vec`) : undefined;

export const outputsOf = (flags: InduceFlags): Output[] => [
  [flags.save, MAPPING_FORM],
  [flags.spreadsheet, SCORED_WORDS],
  [flags.out, LEXICON_FORM],
  [flags.review, REVIEW_FORM],
  [vectorFile(flags, "source"), VECTOR_FORM],
  [vectorFile(flags, "target"), VECTOR_FORM],
];

interface Induced {
  mapping: Mapping;
  /** To the listed targets. */
  restricted: Mapping;
  sourceWords?: string[];
}

async function lexiconOf(
  { restricted, sourceWords }: Induced,
  identity?: boolean,
): Promise<LexiconEntry[]> {
  if (!sourceWords) return restricted.lexicon({ identity });
  const answers = lookUp(restricted, sourceWords, { identity });
  const missing = sourceWords.filter((_, at) => answers[at].length === 0);
  if (missing.length > 0) {
    warn(
      `${missing.length} of the ${sourceWords.length} listed words got no translation, such as ${quote(missing[0])}.`,
    );
  }
  return answers.flatMap((found, at) =>
    found.map(({ word, ...scores }) => ({ source: sourceWords[at], target: word, ...scores })),
  );
}

export async function writeOutputs(induced: Induced, flags: InduceFlags): Promise<void> {
  const { mapping, restricted, sourceWords: words } = induced;
  const { out, spreadsheet, review, identity, minConfidence = 0 } = flags;
  const all = out || spreadsheet ? await lexiconOf(induced, identity) : [];
  const entries = all.filter(({ confidence = 0 }) => confidence >= minConfidence);
  function vectorsOf(side: Side): Embeddings {
    if (!flags.keepTarget) return mapping.mapped(side);
    return side === "source" ? intoTargetSpace(mapping) : mapping.target;
  }
  await writeEach(
    [spreadsheet, (path) => saveLexicon(path, entries, { format: "spreadsheet" })],
    [out, (path) => saveLexicon(path, entries)],
    [review, (path) => saveReviewSheet(path, restricted, { count: flags.reviewSize, words })],
    [vectorFile(flags, "source"), (path) => saveEmbeddings(path, vectorsOf("source"))],
    [vectorFile(flags, "target"), (path) => saveEmbeddings(path, vectorsOf("target"))],
  );
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

function describeScores(scores: LexiconEvaluation): string[] {
  const line = (label: string, { accuracy, interval, words }: Accuracy): string =>
    `${label}: ${percent(accuracy)} of ${words} words (95% interval ${interval.map(percent).join(" to ")})`;
  return [
    line("Accuracy", scores),
    ...(scores.nonIdentical.words
      ? [line("Without identical translations", scores.nonIdentical)]
      : []),
    `In the first 5: ${percent(scores.precisionAt[5])}, in the first 10: ${percent(scores.precisionAt[10])}`,
    `Coverage: ${percent(scores.coverage)}`,
  ];
}

export function printReport(
  mapping: Mapping,
  scores: LexiconEvaluation | undefined,
  flags: InduceFlags,
): void {
  const method = flags.parallel ? "parallel" : flags.method;
  const { history, ...training } = mapping.training!;
  const [sourceWords, targetWords] = [mapping.source.words.length, mapping.target.words.length];
  const [rounds, seconds] = [history.length, history.at(-1)?.seconds];
  const report = { method, sourceWords, targetWords, rounds, seconds, ...training, ...scores };
  if (flags.json) return console.log(JSON.stringify(report));
  const files = [flags.out, flags.spreadsheet, flags.vectors, flags.save, flags.review].filter(
    isGiven,
  );
  // The next program in a pipeline should get the lexicon alone.
  const print = files.some(isStandardOutput) ? console.error : console.log;
  const seeds = flags.parallel ? "" : `, ${training.seeds} seed pairs`;
  print(`${sourceWords} source words, ${targetWords} target words${seeds}`);
  print(`Objective ${training.objective.toFixed(5)} after ${rounds} rounds of ${method}`);
  if (training.estimatedAccuracy !== undefined) {
    const verdict = training.collapsed ? ": this run has failed" : "";
    print(
      `Estimated accuracy on common words: about ${Math.round(100 * training.estimatedAccuracy)}%${verdict}`,
    );
  }
  if (scores) print(describeScores(scores).join("\n"));
  if (files.length === 0) print("Add --out FILE to write the lexicon.");
}
