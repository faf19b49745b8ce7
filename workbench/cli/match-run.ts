import { notify } from "../../lib/core/host";
import { SCORED_WORDS } from "../../extras/lexicons/mapping/lexicon-file";
import { loadDictionary } from "../../extras/readers/load-dictionary";
import { loadWords } from "../../extras/readers/load-words";
import { matchWords } from "../../extras/names/match-words";
import { EDIT_MODEL_FORM, saveEditModel } from "../../extras/respelling/edit-model-file";
import { checkFiles, encodingOf, isGiven, writeEach, type EncodingFlags } from "./files";
import { answerOf, asLines, saveAnswers } from "./ranked-words";

export interface MatchFlags extends EncodingFlags {
  blind?: boolean;
  pairs?: string;
  k?: number;
  save?: string;
  spreadsheet?: string;
  seed?: number;
  cache: boolean;
  json?: boolean;
}

export async function runMatch(source: string, target: string, flags: MatchFlags): Promise<void> {
  const { blind, save, spreadsheet, seed, cache, json, k = json ? 3 : 1 } = flags;
  await checkFiles(
    [source, target, flags.pairs],
    [
      [save, EDIT_MODEL_FORM],
      [spreadsheet, SCORED_WORDS],
    ],
    flags,
  );
  const [sources, targets] = [
    await loadWords(source, { encoding: encodingOf(source, flags) }),
    await loadWords(target, { encoding: encodingOf(target, flags) }),
  ];
  const pairs = isGiven(flags.pairs)
    ? await loadDictionary(flags.pairs, {
        encoding: encodingOf(flags.pairs, flags),
        wholeCells: true,
      })
    : [];
  const { model, ...matching } = await matchWords(sources, targets, {
    blind,
    pairs,
    k,
    seed,
    cache,
  });

  const answers = matching.matches.flatMap((match) => {
    const ranked = match.target === null ? [match, ...match.candidates] : match.candidates;
    return ranked.slice(0, k).map((answer) => answerOf(match.source, answer));
  });
  console.log(json ? JSON.stringify(matching) : asLines(answers));
  await writeEach(
    [spreadsheet, (path) => saveAnswers(path, answers)],
    [save, (path) => saveEditModel(path, model)],
  );
  const matched = matching.matches.filter((match) => match.target !== null);
  notify(`Matched ${matched.length} of ${sources.length} words.`);
}
