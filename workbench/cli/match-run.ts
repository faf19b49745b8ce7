import { notify } from "../../lib/core/host";
import { loadDictionary } from "../../extras/readers/load-dictionary";
import { loadWords } from "../../extras/readers/load-words";
import { matchWords } from "../../extras/names/match-words";
import { saveEditModel } from "../../extras/respelling/edit-model-file";
import { checkOutputs, isGiven } from "./outputs";
import { answerOf, asLines, saveSpreadsheet } from "./ranked-words";

export interface MatchFlags {
  blind?: boolean;
  pairs?: string;
  k?: number;
  save?: string;
  spreadsheet?: string;
  seed?: number;
  encoding?: string;
  cache: boolean;
  json?: boolean;
}

export async function runMatch(source: string, target: string, flags: MatchFlags): Promise<void> {
  const { blind, save, spreadsheet, seed, encoding, cache, json, k = json ? 3 : 1 } = flags;
  checkOutputs([save, spreadsheet].filter(isGiven), [source, target, flags.pairs].filter(isGiven));
  const [sources, targets] = [
    await loadWords(source, { encoding }),
    await loadWords(target, { encoding }),
  ];
  const pairs = isGiven(flags.pairs)
    ? await loadDictionary(flags.pairs, { encoding, wholeCells: true })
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
  if (isGiven(spreadsheet)) await saveSpreadsheet(spreadsheet, answers);
  if (isGiven(save)) await saveEditModel(save, model);
  const matched = matching.matches.filter((match) => match.target !== null);
  notify(`Matched ${matched.length} of ${sources.length} words.`);
}
