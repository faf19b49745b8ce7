import { gold, type GoldTable } from "../letters/similarity/gold";
import { halves, trigrams } from "../letters/bert/corpus-splits";
import { prepareText, type CorpusPair, type TrainingText } from "../letters/bert/training-text";
import { InputError } from "../core/errors";
import { hasData } from "../io/datasets/catalogue";
import { loadNamedCorpus } from "../io/named-data";
import type { Corpus } from "../core/language-data";
import { alphabets } from "../spelling/alphabet";
import { encipher, fakeLanguages, type FakeLanguage } from "../spelling/fake-language";
import { bertPreset, type BertPreset } from "./bert-presets";

/** The experiments of §3.3 and §5. */
export type BertSetupName =
  | "EngFake"
  | "EngFakeF1F2"
  | "EngFakeOverlapping"
  | "EngFakeTrigrams"
  | "EngDeu"
  | "EngEll"
  | "DeuEll";

/** One experiment of "BERT Cannot Align Characters". */
export interface BertSetup {
  name: BertSetupName;
  corpora: CorpusPair;
  text: TrainingText;
  /** The letters of the paper's figures, as options for `characterSimilarity`. */
  letters: { sourceLetters: readonly string[]; targetLetters: readonly string[] };
  /** German–Greek has no table of its own, and borrows the English one as a rough guide. */
  gold: GoldTable;
}

/** Europarl as a preset reads it. "paper" takes the full corpus, if that has been fetched. */
export function loadBertCorpus(
  language: string,
  { name, lowerCase }: BertPreset = bertPreset(),
): Promise<Corpus> {
  const full = `${language}-europarl`;
  const chosen = name === "paper" && hasData(full) ? full : language;
  return loadNamedCorpus(chosen, { lowerCase, foldAccents: language === "el" });
}

function control(english: Corpus, fake: FakeLanguage, cut = (half: Corpus) => half): CorpusPair {
  const [first, second] = halves(english).map(cut);
  return [first, encipher(second, fake)];
}

interface Recipe {
  languages: string[];
  pair(first: Corpus, second: Corpus): CorpusPair;
  maxLength?: number;
}

const RECIPES: Record<BertSetupName, Recipe> = {
  EngFake: { languages: ["en"], pair: (en) => control(en, fakeLanguages.base) },
  EngFakeF1F2: { languages: ["en"], pair: (en) => control(en, fakeLanguages.splitF) },
  EngFakeOverlapping: {
    languages: ["en"],
    pair: (en) => control(en, fakeLanguages.overlapping),
    maxLength: 62,
  },
  EngFakeTrigrams: { languages: ["en"], pair: (en) => control(en, fakeLanguages.base, trigrams) },
  EngDeu: { languages: ["en", "de"], pair: (en, de) => [en, encipher(de)] },
  EngEll: { languages: ["en", "el"], pair: (en, el) => [en, el] },
  DeuEll: { languages: ["de", "el"], pair: (de, el) => [de, el] },
};

/** Loads and prepares a set-up of §3.3 or §5. */
export async function bertSetup(
  name: BertSetupName,
  preset: BertPreset = bertPreset(),
): Promise<BertSetup> {
  if (!Object.hasOwn(RECIPES, name)) {
    throw new InputError(`Unknown set-up "${name}": use ${Object.keys(RECIPES).join(", ")}.`);
  }
  const { languages, pair, maxLength } = RECIPES[name];
  const [first, second] = await Promise.all(languages.map((one) => loadBertCorpus(one, preset)));
  const corpora = pair(first, second);
  const table = languages[1] === "el" ? gold.englishGreek : gold.sameLetter;
  return {
    name,
    corpora,
    text: prepareText(corpora, { maxLength }),
    letters: { sourceLetters: alphabets.latin, targetLetters: table.targets },
    gold: table,
  };
}
