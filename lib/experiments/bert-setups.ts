import { gold, type GoldTable } from "../letters/similarity/gold";
import { halves, trigrams } from "../letters/bert/corpus-splits";
import { prepareText, type CorpusPair, type TrainingText } from "../letters/bert/training-text";
import { InputError } from "../core/errors";
import { hasData, namesOf } from "../io/datasets/catalogue";
import { loadNamedCorpus } from "../io/named-data";
import type { Corpus } from "../core/language-data";
import { alphabets, letterFrequencies } from "../spelling/alphabet";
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

/**
 * A set-up of the paper, or a language to set against English, or a pair of languages. A language is a
 * corpus, or the name of one that `listData` lists, such as "fi".
 */
export type BertLanguages = BertSetupName | (string & {}) | Corpus | readonly (string | Corpus)[];

/** One experiment of "BERT Cannot Align Characters", or the like on other languages. */
export interface BertSetup {
  name: string;
  corpora: CorpusPair;
  text: TrainingText;
  /** Options for `characterSimilarity`: a to z, α to ω, or in another script all but the stray letters. */
  letters: { sourceLetters: readonly string[]; targetLetters: readonly string[] };
  /**
   * Between Latin scripts, each letter is its own answer. From Latin to Greek, the English table serves
   * as a rough guide. Other pairs have no answers: score those with a table of your own.
   */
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

const isSetupName = (name: unknown): name is BertSetupName =>
  typeof name === "string" && Object.hasOwn(RECIPES, name);

export const isBundled = (name: string): boolean =>
  isSetupName(name) || namesOf("corpus").includes(name);

async function corpusOf(language: string | Corpus, preset: BertPreset): Promise<Corpus> {
  if (typeof language !== "string") return language;
  if (namesOf("corpus").includes(language)) return loadBertCorpus(language, preset);
  throw new InputError(
    `Unknown set-up "${language}": use ${Object.keys(RECIPES).join(", ")}, or one or two of ` +
      `${namesOf("corpus").join(", ")}. For a file, import bertSetup from "ortholab/experiments".`,
  );
}

/** Under this share of the text, a letter is taken for a stray from another script. */
const STRAY_SHARE = 1e-4;

function scriptOf(corpus: Corpus): { script?: "latin" | "greek"; letters: string[] } {
  const shares = letterFrequencies(corpus);
  for (const script of ["latin", "greek"] as const) {
    const letters = alphabets[script].filter((letter) => shares.has(letter));
    if (letters.reduce((sum, one) => sum + shares.get(one)!, 0) > 0.5) return { script, letters };
  }
  const isShown = (one: string): boolean =>
    one === one.toLowerCase() && shares.get(one)! >= STRAY_SHARE;
  return { letters: [...shares.keys()].filter(isShown).sort() };
}

/** Loads and prepares a set-up of §3.3 or §5, such as "EngDeu", or any other: "fi", or ["de", "sv"]. */
export async function bertSetup(
  languages: BertLanguages,
  preset: BertPreset = bertPreset(),
): Promise<BertSetup> {
  if (!preset.model)
    throw new InputError('bertSetup: expected a preset such as bertPreset("quick").');
  const recipe = isSetupName(languages) ? RECIPES[languages] : undefined;
  const given = recipe?.languages ?? (Array.isArray(languages) ? languages : ["en", languages]);
  if (!recipe && given.length !== 2) {
    throw new InputError(`bertSetup: expected a pair of languages, got ${given.length}.`);
  }
  const [first, second] = await Promise.all(given.map((one) => corpusOf(one, preset)));
  const corpora: CorpusPair = recipe?.pair(first, second) ?? [first, second];
  const text = prepareText(corpora, { maxLength: recipe?.maxLength });
  const [source, target] = corpora.map(scriptOf);
  const tables = { latin: gold.sameLetter, greek: gold.englishGreek };
  const table = source.script === "latin" && target.script && tables[target.script];
  return {
    name: recipe ? String(languages) : `${first.name} and ${second.name}`,
    corpora,
    text,
    letters: { sourceLetters: source.letters, targetLetters: target.letters },
    gold: table || { answers: {}, targets: target.letters },
  };
}
