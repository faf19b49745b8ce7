import { z } from "zod";
import { asMatrix, rowsByWord } from "../core/embeddings";
import { InputError } from "../core/errors";
import { warn } from "../core/host";
import type { Dictionary, Embeddings } from "../core/language-data";
import { parseOptions } from "../core/options";
import { allRows, takeRows } from "../engine/algebra";
import { loadNamedDictionary } from "../io/named-data";
import { coverageAdvice, coveredPairs } from "../words/mapping/coverage";
import { developmentSplit } from "../words/mapping/development-split";
import type { SelfLearnOptions } from "../words/self-learning";
import {
  checkedData,
  dataOf,
  ENGLISH,
  NAMES,
  partsOf,
  vectorsOf,
  type LexiconData,
} from "./lexicon-data";
import { lexiconPreset } from "./lexicon-presets";
import type { LexiconLanguage } from "./lexicon-published";
import { describeExactTime } from "./lexicon-time";
import { PRESET_NAMES, type PresetName } from "./preset";

/** Two languages and a dictionary, at the size of the preset. */
export interface LexiconSetup {
  /** The target's code, such as "de". For data of your own, the names of both sides' vectors. */
  language: string;
  /** The language's name in English. */
  name: string;
  /** Which vectors and dictionary these are. Under the `paper` preset, also how long a run will take. */
  description: string;
  source: Embeddings;
  target: Embeddings;
  /** Drawn as in the paper's footnote 2, from the pairs that are in both vocabularies. */
  development: Dictionary;
  test: Dictionary;
  /** All the pairs that `development` is drawn from. Seeds for runs that are scored on `test`. */
  training: Dictionary;
  /** What every run on this set-up passes to `selfLearn`. */
  options: SelfLearnOptions;
}

/** The paper's three target languages: German, Italian and Finnish. */
export const lexiconLanguages: LexiconLanguage[] = ["de", "it", "fi"];

export const isPapersLanguage = (language: unknown): language is LexiconLanguage =>
  lexiconLanguages.some((one) => one === language);

/** The commonest words of some vectors, cut to the `width` of a preset that has one. */
async function loadSized(
  given: string | Embeddings,
  limit: number,
  width = Infinity,
): Promise<Embeddings> {
  const embeddings = await vectorsOf(given, limit);
  if (width >= embeddings.width) return embeddings;
  const vectors = takeRows(asMatrix(embeddings), allRows(embeddings.words.length), width).data;
  return { ...embeddings, width, vectors };
}

/** Before any run: a dictionary that misses the vocabularies could score none. */
function checkCoverage(pairs: Dictionary, source: Embeddings, target: Embeddings): void {
  const [from, to] = [rowsByWord(source.words), rowsByWord(target.words)];
  const [covered, cause] = [coveredPairs(pairs, from, to).length, coverageAdvice(pairs, from, to)];
  const found = `lexiconSetup: ${covered} of the dictionary's ${pairs.length} pairs are in ${source.name} and ${target.name}.`;
  if (covered === 0)
    throw new InputError(`${found} ${cause ?? "Check that it is for these languages."}`);
  if (cause) warn(`${found} ${cause}`);
}

const setupSchema = z.strictObject({
  sweep: z.boolean().optional(),
  preset: z.enum(PRESET_NAMES).optional(),
});

/**
 * Loads English and a `language` at the size of `lexiconPreset()`: "de", "it", "fi", "el" or, once it is
 * fetched, "ru". Or loads any pair from data of your own. With `sweep` (default: false), at the smaller
 * size of the sweeps. `preset` names another preset than the present one.
 */
export async function lexiconSetup(
  language: string | LexiconData,
  options: { sweep?: boolean; preset?: PresetName } = {},
): Promise<LexiconSetup> {
  const { sweep, preset: name } = parseOptions("lexiconSetup", setupSchema, options);
  const preset = lexiconPreset(name);
  const isCode = typeof language === "string";
  const data = isCode ? dataOf(language, preset.name === "paper") : checkedData(language);
  const { training, test } = await partsOf(data);
  const limit = sweep ? preset.sweepWords : preset.words;
  const source = await loadSized(data.source ?? ENGLISH, limit, preset.width);
  const target = await loadSized(data.target, limit, preset.width);
  if (!isCode) checkCoverage([...training, ...test], source, target);
  const covered = coveredPairs(training, new Set(source.words), new Set(target.words));
  const size = ({ name, words }: Embeddings): string =>
    `${name} (${words.length.toLocaleString("en")} words)`;
  const dictionary =
    typeof data.dictionary === "string" ? data.dictionary : `of ${data.dictionary.length} pairs`;
  const time = preset.name === "paper" ? ` ${await describeExactTime({ source, target })}` : "";
  return {
    language: isCode ? language : `${source.name} to ${target.name}`,
    name: isCode ? NAMES[language] : (data.name ?? target.name),
    description: `Preset ${preset.name}: vectors ${size(source)} and ${size(target)}, dictionary ${dictionary}.${time}`,
    source,
    target,
    development: developmentSplit(covered).development,
    training: covered,
    test,
    options: {
      ...(sweep ? preset.sweepOptions : preset.options),
      seeds: "numerals",
      // The notebooks say where the paper's languages collapse. With any other it is news.
      warnings: !isPapersLanguage(language),
    },
  };
}

/** The bundled English and Greek, which the second paper does not treat, at the preset's size. */
export async function greekSetup(): Promise<
  Pick<LexiconSetup, "name" | "source" | "target" | "test">
> {
  const { words, width } = lexiconPreset();
  return {
    name: "Greek",
    source: await loadSized(ENGLISH, words, width),
    target: await loadSized("el", words, width),
    test: await loadNamedDictionary("en-el", "test"),
  };
}
