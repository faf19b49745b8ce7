import { InputError } from "../core/errors";
import { warn } from "../core/host";
import { allRows, takeRows } from "../engine/algebra";
import { hasData } from "../io/datasets/catalogue";
import { loadNamedDictionary, loadNamedEmbeddings } from "../io/named-data";
import type { Dictionary, Embeddings } from "../core/language-data";
import { coveredPairs } from "../words/mapping/coverage";
import type { SelfLearnOptions } from "../words/self-learning";
import { developmentSplit } from "../words/mapping/development-split";
import { asMatrix } from "../core/embeddings";
import { lexiconPreset } from "./lexicon-presets";
import type { LexiconLanguage } from "./lexicon-published";
import { describeExactTime } from "./lexicon-time";
import type { PresetName } from "./preset";

/** English and one of the paper's three languages, at the size of the preset. */
export interface LexiconSetup {
  language: LexiconLanguage;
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

export const NAMES = { de: "German", it: "Italian", fi: "Finnish" };

/** The paper's three target languages: German, Italian and Finnish. */
export const lexiconLanguages: LexiconLanguage[] = ["de", "it", "fi"];

/** The commonest words of some vectors, cut to the `width` of a preset that has one. */
async function loadSized(name: string, limit: number, width?: number): Promise<Embeddings> {
  const embeddings = await loadNamedEmbeddings(name, { limit });
  if (width === undefined) return embeddings;
  const vectors = takeRows(asMatrix(embeddings), allRows(embeddings.words.length), width).data;
  return { ...embeddings, width, vectors };
}

interface DataNames {
  source: string;
  target: string;
  dictionary: string;
}

/** The English of every set-up: its vectors are of the same kind as the other languages'. */
export const ENGLISH = "en-fasttext";

const bundledData = (language: LexiconLanguage): DataNames => ({
  source: ENGLISH,
  target: language,
  dictionary: `en-${language}`,
});

/** The paper's own data where it was fetched, or else the largest that is here. */
function largestData(language: LexiconLanguage): DataNames {
  const bundled = bundledData(language);
  const theirs = {
    source: "en-dinu",
    target: `${language}-dinu`,
    dictionary: `en-${language}-dinu`,
  };
  if (Object.values(theirs).every(hasData)) return theirs;
  warn(
    `The paper's own ${NAMES[language]} data is not here, so other data stands in. To use it, run: ` +
      `npx ortholab fetch ${Object.values(theirs).join(" ")}`,
  );
  const [source, target] = [[`${ENGLISH}-full`, "en-full"].find(hasData), `${language}-full`];
  const dictionary = [`${bundled.dictionary}-muse`].find(hasData) ?? bundled.dictionary;
  return { ...bundled, ...(source && hasData(target) && { source, target }), dictionary };
}

/**
 * Loads English and `language` at the size of `lexiconPreset()`. With `sweep` (default: false), at the
 * smaller size of the sweeps. `preset` names another preset than the present one.
 */
export async function lexiconSetup(
  language: LexiconLanguage,
  { sweep = false, preset: name }: { sweep?: boolean; preset?: PresetName } = {},
): Promise<LexiconSetup> {
  if (!lexiconLanguages.includes(language)) {
    throw new InputError(
      `lexiconSetup: expected one of ${lexiconLanguages.join(", ")}, got ${language}.`,
    );
  }
  const preset = lexiconPreset(name);
  const data = preset.name === "paper" ? largestData(language) : bundledData(language);
  const limit = sweep ? preset.sweepWords : preset.words;
  const source = await loadSized(data.source, limit, preset.width);
  const target = await loadSized(data.target, limit, preset.width);
  const { dictionary } = data;
  const covered = coveredPairs(
    await loadNamedDictionary(dictionary, "dev"),
    new Set(source.words),
    new Set(target.words),
  );
  const size = ({ name, words }: Embeddings): string =>
    `${name} (${words.length.toLocaleString("en")} words)`;
  const time = preset.name === "paper" ? ` ${await describeExactTime({ source, target })}` : "";
  return {
    language,
    name: NAMES[language],
    description: `Preset ${preset.name}: vectors ${size(source)} and ${size(target)}, dictionary ${dictionary}.${time}`,
    source,
    target,
    development: developmentSplit(covered).development,
    training: covered,
    test: await loadNamedDictionary(dictionary, "test"),
    options: {
      ...(sweep ? preset.sweepOptions : preset.options),
      seeds: "numerals",
      warnings: false,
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
