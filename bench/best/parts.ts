import { join } from "node:path";
import { loadDictionary } from "../../extras/readers/load-dictionary";
import { loadEmbeddings } from "../../extras/readers/load-embeddings";
import type { Dictionary, Embeddings } from "../../lib/core/language-data";
import { induceLexicon } from "../../extras/lexicons/induce-lexicon";
import { fitLogit } from "../../extras/lexicons/conditional-logit";
import { DEFAULT_CALIBRATION, DEFAULT_WEIGHTS } from "../../extras/lexicons/reranker";
import { examples, fitCalibration, type Example } from "../../extras/lexicons/tuning";
import { evaluate, type LexiconEvaluation } from "../../extras/lexicons/mapping/evaluation";
import { measureApart } from "../measuring";
import type { Measured } from "./measure";
import { identicalVecmap, supervisedVecmap } from "./vecmap";

export interface Setting {
  words: number;
  languages: string[];
  english: string;
  vecmap?: string;
  dictionaries?: string;
  /** For files that the run may leave behind. */
  folder: string;
}

const BUNDLED_WORDS = 20_000;
const HAVE_FULL = ["en", "en-fasttext", "de", "fi"];
/** vecmap doubles its keep probability after 50 rounds with no gain, from 0.1 up to 1. */
const LEAST_VECMAP_ROUNDS = 250;
/** The rarest words of a training dictionary are the most like those of its test. */
const DEVELOPMENT_WORDS = 2000;

const vectorName = (language: string, words: number): string =>
  words > BUNDLED_WORDS && HAVE_FULL.includes(language) ? `${language}-full` : language;

function loadPair(language: string, words: number, english: string = "en"): Promise<Embeddings[]> {
  const load = (name: string): Promise<Embeddings> =>
    loadEmbeddings(vectorName(name, words), { limit: words });
  return Promise.all([load(english), load(language)]);
}

function loadPart(
  { dictionaries }: Setting,
  language: string,
  part: "train" | "test",
): Promise<Dictionary> {
  return dictionaries
    ? loadDictionary(join(dictionaries, `en-${language}.${part}.txt`))
    : loadDictionary(`en-${language}`, part === "train" ? "dev" : "test");
}

const mean = (values: number[]): number =>
  values.reduce((sum, value) => sum + value) / values.length;

type Scores = Record<"accuracy" | "nonIdentical", number> & { interval: number[] };

function scoresOf({ accuracy, interval, nonIdentical }: LexiconEvaluation): Scores {
  return { accuracy, interval, nonIdentical: nonIdentical.accuracy };
}

async function accuracy(setting: Setting): Promise<object> {
  const { vecmap, folder } = setting;
  const rows = [];
  for (const language of setting.languages) {
    const pair = await loadPair(language, setting.words, setting.english);
    const [train, test] = [
      await loadPart(setting, language, "train"),
      await loadPart(setting, language, "test"),
    ];
    const mapping = await induceLexicon(pair[0], pair[1]);
    const ours = evaluate(mapping, test);
    const peer = vecmap
      ? await supervisedVecmap({ vecmap, folder }, pair, { train, test })
      : undefined;
    rows.push({
      language,
      targetWords: pair[1].words.length,
      collapsed: mapping.training.collapsed,
      testWords: ours.words,
      nonIdenticalWords: ours.nonIdentical.words,
      meanConfidence: mean(ours.predictions.map(({ confidence }) => confidence!)),
      ours: scoresOf(ours),
      vecmapSupervised: peer && scoresOf(evaluate(peer, test)),
    });
    console.error(JSON.stringify(rows.at(-1)));
  }
  const means = (scores: Scores[]): object => ({
    accuracy: mean(scores.map(({ accuracy }) => accuracy)),
    nonIdentical: mean(scores.map(({ nonIdentical }) => nonIdentical)),
  });
  return {
    languages: rows,
    ours: means(rows.map(({ ours }) => ours)),
    vecmapSupervised: vecmap && means(rows.map(({ vecmapSupervised }) => vecmapSupervised!)),
  };
}

const measured = new Map<number, Measured>();

/** English and German, once for each size. */
async function measure(words: number): Promise<Measured> {
  if (!measured.has(words)) {
    const names = ["en", "de"].map((language) => vectorName(language, words));
    measured.set(words, await measureApart(join(__dirname, "measure.ts"), [...names, `${words}`]));
  }
  return measured.get(words)!;
}

async function timing({ words, vecmap, folder }: Setting): Promise<object> {
  const ours = await measure(words);
  if (!vecmap) return { ours };
  const peer = await identicalVecmap({ vecmap, folder }, await loadPair("de", words));
  const estimatedSeconds = LEAST_VECMAP_ROUNDS * mean(peer.roundSeconds);
  return {
    ours,
    vecmapIdentical: { ...peer, estimatedRounds: LEAST_VECMAP_ROUNDS, estimatedSeconds },
    estimatedSpeedup: estimatedSeconds / ours.fitSeconds,
  };
}

async function scale({ words }: Setting): Promise<object> {
  return [await measure(Math.ceil(words / 10)), await measure(words)];
}

/** The two sets of dictionaries were split apart, so each one's development words hold test words. */
async function developmentParts(setting: Setting, language: string): Promise<Dictionary[]> {
  const parts = [await loadDictionary(`en-${language}`, "dev")];
  if (!setting.dictionaries) return parts;
  const train = await loadPart(setting, language, "train");
  const rarest = new Set([...new Set(train.map(([word]) => word))].slice(-DEVELOPMENT_WORDS));
  parts.push(train.filter(([word]) => rarest.has(word)));
  const tests = [
    await loadDictionary(`en-${language}`, "test"),
    await loadPart(setting, language, "test"),
  ];
  const tested = new Set(tests.flat().map(([word]) => word));
  return parts.map((pairs) => pairs.filter(([word]) => !tested.has(word)));
}

/** Fits the reranker's defaults anew, on words that neither test holds. */
async function weights(setting: Setting): Promise<object> {
  const found: Example[] = [];
  for (const language of setting.languages) {
    const [source, target] = await loadPair(language, setting.words, setting.english);
    const mapping = await induceLexicon(source, target);
    for (const part of await developmentParts(setting, language)) {
      found.push(...examples(mapping, part));
    }
  }
  const fitted = fitLogit(found, DEFAULT_WEIGHTS);
  return {
    words: found.length,
    weights: fitted,
    calibration: fitCalibration(found, fitted, DEFAULT_CALIBRATION),
  };
}

export const PARTS = new Map<string, (setting: Setting) => Promise<object>>(
  Object.entries({ accuracy, timing, scale, weights }),
);
