import { rowsByWord } from "../../lib/core/embeddings";
import { InputError } from "../../lib/core/errors";
import { warn } from "../../lib/core/host";
import { SCORED_WORDS } from "../../extras/lexicons/mapping/lexicon-file";
import { STANDARD_INPUT } from "../../extras/readers/input-bytes";
import { createMapping } from "../../extras/lexicons/mapping/mapping";
import { loadMapping } from "../../extras/lexicons/mapping/mapping-file";
import { restrictTargets, reverseMapping } from "../../extras/glossaries/derived-mappings";
import { lookUp } from "../../extras/glossaries/look-up";
import { REVIEW_FORM, saveReviewSheet } from "../../extras/glossaries/review-sheet";
import { mergeCorrections } from "../../extras/lexicons/mapping/corrections";
import { swapAdvice } from "../../lib/words/mapping/coverage";
import type { Mapping } from "../../extras/lexicons/mapping/mapping";
import { wordFinder } from "../../extras/text/normalisation";
import { readCorrections, readWordList } from "./glossary-files";
import { checkFiles, writeEach, type EncodingFlags } from "./files";
import { asLines, saveAnswers, type Answer } from "./ranked-words";

export interface TranslateFlags extends EncodingFlags {
  k?: number;
  reverse?: boolean;
  sourceWords?: string;
  targetWords?: string;
  corrections?: string[];
  review?: string;
  spreadsheet?: string;
  json?: boolean;
}

const MAX_TRANSLATIONS = 1000;

async function open(path: string, flags: TranslateFlags): Promise<Mapping> {
  const [added, targets] = [
    await readCorrections(flags),
    await readWordList(flags.targetWords, flags),
  ];
  let mapping = await loadMapping(path);
  if (mapping.training?.collapsed)
    warn(`The run that made ${path} had collapsed, so most of its translations are wrong.`);
  if (flags.reverse) mapping = await reverseMapping(mapping);
  const sides = [mapping.source, mapping.target].map(({ words }) => rowsByWord(words));
  const swap = added && swapAdvice(Object.values(added).flat(), sides[0], sides[1]);
  if (swap) throw new InputError(`The corrections go the other way. ${swap}`);
  if (added)
    mapping = await createMapping({
      ...mapping,
      corrections: mergeCorrections(mapping.corrections, added),
    });
  return targets ? restrictTargets(mapping, targets) : mapping;
}

export async function runTranslate(
  path: string,
  typed: string[],
  flags: TranslateFlags,
): Promise<void> {
  const { k = 5, sourceWords, targetWords, corrections = [], review, spreadsheet } = flags;
  if (k < 1 || k > MAX_TRANSLATIONS)
    throw new InputError(`Expected -k from 1 to ${MAX_TRANSLATIONS}.`);
  const list = sourceWords ?? (typed.length === 0 ? STANDARD_INPUT : undefined);
  await checkFiles(
    [path, list, targetWords, ...corrections],
    [
      [review, REVIEW_FORM],
      [spreadsheet, SCORED_WORDS],
    ],
    flags,
  );
  if (list === STANDARD_INPUT && process.stdin.isTTY) {
    throw new InputError("Give the words to translate after the mapping, or with --source-words.");
  }
  const sources = [...typed, ...((await readWordList(list, flags)) ?? [])];
  const mapping = await open(path, flags);

  const words = lookUp(mapping, sources, { k }).map((found, at) => ({
    source: sources[at],
    candidates: found.map(({ word, ...scores }) => ({ target: word, ...scores })),
  }));
  const answers = words.flatMap(({ source, candidates }): Answer[] =>
    candidates.length === 0
      ? [[source, "", "0.000", "unknown"]]
      : candidates.map(({ target, score, basis = "" }) => [
          source,
          target,
          score.toFixed(3),
          basis,
        ]),
  );
  console.log(flags.json ? JSON.stringify({ words }) : asLines(answers));
  await writeEach(
    [spreadsheet, (file) => saveAnswers(file, answers)],
    [review, (file) => saveReviewSheet(file, mapping, { words: sources, count: sources.length })],
  );

  const isGuess = (basis?: string): boolean => basis !== undefined && basis !== "accepted";
  const unknown = words.filter(({ candidates: [first] }) => !first || isGuess(first.basis));
  const findTarget = wordFinder(mapping.target.words);
  if (2 * unknown.filter(({ source }) => findTarget(source)).length > words.length) {
    warn(
      `These look like words of ${mapping.target.name}. Try ${flags.reverse ? "without " : ""}--reverse.`,
    );
  }
}
