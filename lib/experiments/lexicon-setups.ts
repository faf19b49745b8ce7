import { InputError } from "../core/errors";
import { warn } from "../core/host";
import { takeRows } from "../engine/algebra";
import { hasData } from "../io/datasets/catalogue";
import { loadDictionary } from "../io/load-dictionary";
import { loadEmbeddings } from "../io/load-embeddings";
import type { Dictionary, Embeddings } from "../core/language-data";
import { coveredPairs } from "../words/mapping/coverage";
import { selfLearn, type LearnedMapping, type SelfLearnOptions } from "../words/self-learning";
import { developmentSplit } from "../words/mapping/development-split";
import { asMatrix } from "../core/embeddings";
import { lexiconPreset } from "./lexicon-presets";
import type { LexiconLanguage, LexiconMethod } from "./lexicon-published";

/** English and one of the paper's three languages, at the size of the preset. */
export interface LexiconSetup {
  language: LexiconLanguage;
  /** The language's name in English. */
  name: string;
  /** Which vectors and dictionary these are. */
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

const NAMES = { de: "German", it: "Italian", fi: "Finnish" };

/** The paper's three target languages: German, Italian and Finnish. */
export const lexiconLanguages: LexiconLanguage[] = ["de", "it", "fi"];

/** The four methods of the paper's Table 1, as options for `selfLearn`. */
export const lexiconMethods: Record<LexiconMethod, SelfLearnOptions> = {
  baseline: {},
  extension: { extension: 1 / 8 },
  similarity: { similarity: 1 },
  combined: { extension: 1 / 8, similarity: 1 },
};

export function narrowed(embeddings: Embeddings, width?: number): Embeddings {
  if (width === undefined) return embeddings;
  const vectors = takeRows(asMatrix(embeddings), [...embeddings.words.keys()], width).data;
  return { ...embeddings, width, vectors };
}

/** The paper's own data where it was fetched, or else the largest that is here. */
function largestData(language: LexiconLanguage): { vectors: string; dictionary: string } {
  const has = (suffix: string): boolean => hasData(`en${suffix}`) && hasData(language + suffix);
  if (has("-dinu") && hasData(`en-${language}-dinu`))
    return { vectors: "-dinu", dictionary: "-dinu" };
  warn(
    `The paper's own ${NAMES[language]} data is not here, so other data stands in. To use it, run: ` +
      `npx ortholab fetch en-dinu ${language}-dinu en-${language}-dinu`,
  );
  return {
    vectors: has("-full") ? "-full" : "",
    dictionary: hasData(`en-${language}-muse`) ? "-muse" : "",
  };
}

/** Development pairs and seed pairs, with no word in common. */
function halves(pairs: Dictionary): { development: Dictionary; seeds: Dictionary } {
  const size = Math.ceil(new Set(pairs.map(([, target]) => target)).size / 2);
  const { development, rest } = developmentSplit(pairs, { size: Math.min(size, 1000) });
  const tested = new Set(development.map(([source]) => source));
  return { development, seeds: rest.filter(([source]) => !tested.has(source)) };
}

/**
 * Loads English and `language` at the size of `lexiconPreset()`. With `sweep` (default: false), at the
 * smaller size of the sweeps, where the bundled Finnish starts from dictionary pairs.
 */
export async function lexiconSetup(
  language: LexiconLanguage,
  { sweep = false }: { sweep?: boolean } = {},
): Promise<LexiconSetup> {
  if (!lexiconLanguages.includes(language)) {
    throw new InputError(
      `lexiconSetup: expected one of ${lexiconLanguages.join(", ")}, got ${language}.`,
    );
  }
  const preset = lexiconPreset();
  const data = preset.name === "paper" ? largestData(language) : { vectors: "", dictionary: "" };
  const limit = sweep ? preset.sweepWords : preset.words;
  const load = async (name: string): Promise<Embeddings> =>
    narrowed(await loadEmbeddings(name + data.vectors, { limit }), preset.width);
  const [source, target] = [await load("en"), await load(language)];
  const dictionary = `en-${language}${data.dictionary}`;
  const covered = coveredPairs(
    await loadDictionary(dictionary, "dev"),
    new Set(source.words),
    new Set(target.words),
  );
  // The bundled Finnish collapses from any shared strings, and a sweep of that would show nothing.
  const needsSeeds = sweep && language === "fi" && data.vectors !== "-dinu";
  const { development, seeds } = needsSeeds
    ? halves(covered)
    : { ...developmentSplit(covered), seeds: "numerals" as const };
  const size = ({ name, words }: Embeddings): string =>
    `${name} (${words.length.toLocaleString("en")} words)`;
  return {
    language,
    name: NAMES[language],
    description: `Preset ${preset.name}: vectors ${size(source)} and ${size(target)}, dictionary ${dictionary}.`,
    source,
    target,
    development,
    training: covered,
    test: await loadDictionary(dictionary, "test"),
    options: { ...(sweep ? preset.sweepOptions : preset.options), seeds, warnings: false },
  };
}

/**
 * One cached `selfLearn`, with `options` laid over the set-up's. A `start` takes the place of the
 * set-up's seeds. Notebooks that ask for the same run share it.
 */
export function lexiconRun(
  setup: LexiconSetup,
  options: SelfLearnOptions = {},
): Promise<LearnedMapping> {
  const seeds = (options.start ?? setup.options.start) ? undefined : setup.options.seeds;
  return selfLearn(setup.source, setup.target, { ...setup.options, seeds, ...options });
}
