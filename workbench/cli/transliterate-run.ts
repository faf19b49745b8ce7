import { InputError } from "../../lib/core/errors";
import { warn } from "../../lib/core/host";
import { SCORED_WORDS } from "../../extras/lexicons/mapping/lexicon-file";
import { runTask } from "../../lib/core/task";
import { quote } from "../../extras/readers/text-lines";
import { loadDictionary } from "../../extras/readers/load-dictionary";
import { loadWords } from "../../extras/readers/load-words";
import {
  EDIT_MODEL_FORM,
  loadEditModel,
  saveEditModel,
} from "../../extras/respelling/edit-model-file";
import { trainTransliterator } from "../../extras/respelling/transliterator";
import {
  MAX_SPELLINGS,
  transliterations,
  unknownLetters,
} from "../../extras/respelling/transliteration";
import { checkFiles, encodingOf, isGiven, writeEach, type EncodingFlags } from "./files";
import { answerOf, asLines, saveAnswers } from "./ranked-words";

export interface TransliterateFlags extends EncodingFlags {
  pairs?: string;
  model?: string;
  k?: number;
  reverse?: boolean;
  blind?: boolean;
  save?: string;
  spreadsheet?: string;
  json?: boolean;
}

export async function runTransliterate(path: string, flags: TransliterateFlags): Promise<void> {
  const { pairs, k = 5, reverse, blind, save, spreadsheet } = flags;
  const teacher = pairs ?? flags.model;
  if (teacher === undefined)
    throw new InputError("Give --pairs to learn from, or a saved --model.");
  if (k < 1 || k > MAX_SPELLINGS) throw new InputError(`Expected -k from 1 to ${MAX_SPELLINGS}.`);
  await checkFiles(
    [path, teacher],
    [
      [save, EDIT_MODEL_FORM],
      [spreadsheet, SCORED_WORDS],
    ],
    flags,
  );
  const sources = await loadWords(path, { encoding: encodingOf(path, flags) });
  const encoding = encodingOf(teacher, flags);
  const model = isGiven(pairs)
    ? await trainTransliterator(await loadDictionary(pairs, { encoding, wholeCells: true }), {
        blind,
        networks: [reverse ? "target" : "source"],
      })
    : await loadEditModel(teacher);
  await writeEach([save, (file) => saveEditModel(file, model)]);

  const plan = { label: "Transliterating", total: sources.length };
  const words = await runTask(plan, {}, async (advance) => {
    const done = [];
    for (const source of sources) {
      await advance(done.length);
      done.push({ source, candidates: transliterations(model, source, { k, reverse }) });
    }
    return done;
  });
  const answers = words.flatMap(({ source, candidates }) =>
    (candidates.length > 0 ? candidates : [{ target: "", score: 0 }]).map((one) =>
      answerOf(source, one),
    ),
  );
  console.log(flags.json ? JSON.stringify({ words }) : asLines(answers));
  await writeEach([spreadsheet, (file) => saveAnswers(file, answers)]);

  const unread = sources.filter((word) => unknownLetters(model, word, reverse).length > 0);
  if (unread.length > 0) {
    const letters = unknownLetters(model, unread[0], reverse).join("");
    const advice =
      2 * unread.length > sources.length ? ` Try ${reverse ? "without " : ""}--reverse.` : "";
    warn(
      `${unread.length} of ${sources.length} words have letters that the model does not know, which were left out: ${quote(letters)} in ${quote(unread[0])}.${advice}`,
    );
  }
}
