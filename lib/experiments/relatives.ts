// The first paper concludes from three languages that closer ones align better. These are more.
import type { Corpus } from "../core/language-data";
import { halves } from "../letters/bert/corpus-splits";
import { gold, type GoldTable } from "../letters/similarity/gold";
import { letterFrequencies } from "../spelling/alphabet";
import { drifted } from "../spelling/drift";
import { bertPreset } from "./bert-presets";
import { loadBertCorpus } from "./bert-setups";
import { recordedSeeds, type RecordedSeed } from "./recordings";

/** A language that was trained with English. */
export interface Relative {
  name: string;
  kind: "control" | "drift" | "language";
  /** The English that its runs read, and itself. */
  corpora: [Corpus, Corpus];
  /** The same in one script, for `trigramDistance`. */
  comparable: [Corpus, Corpus];
  gold: GoldTable;
  /** A drifted language has one, since each seed draws its own rules. */
  runs: RecordedSeed[];
}

/** The bundled languages that no set-up of the paper has. */
export const OTHER_LANGUAGES = {
  da: "Danish",
  es: "Spanish",
  fi: "Finnish",
  fr: "French",
  it: "Italian",
  nl: "Dutch",
  pt: "Portuguese",
  sv: "Swedish",
};
export const DRIFT_PERCENTAGES = [5, 10, 20, 40];

function inEnglishLetters(greek: Corpus, english: Corpus): Corpus {
  const rarestFirst = [...letterFrequencies(english).keys()].reverse();
  const reading = new Map(
    rarestFirst.flatMap((own) =>
      (gold.englishGreek.answers[own] ?? []).map((one) => [one, own] as const),
    ),
  );
  const read = (word: string): string => [...word].map((one) => reading.get(one) ?? one).join("");
  return { ...greek, words: greek.words.map(read) };
}

/**
 * Fake-English, its drifted relatives and the ten bundled languages, with their recorded runs. One with
 * no run is left out. To be `comparable`, a Greek letter is read as the commonest English letter for
 * which the model-labelled table allows it.
 */
export async function recordedRelatives(): Promise<Relative[]> {
  const load = (code: string): Promise<Corpus> => loadBertCorpus(code, bertPreset("quick"));
  const english = await load("en");
  const [first, second] = halves(english);
  const relatives: Relative[] = [];
  function add(own: Omit<Relative, "comparable" | "gold">, more?: Partial<Relative>): void {
    if (own.runs.length === 0) return;
    relatives.push({ ...own, comparable: own.corpora, gold: gold.sameLetter, ...more });
  }

  const runs = await recordedSeeds("EngFake");
  add({ name: "Fake-English", kind: "control", corpora: [first, second], runs });
  for (const percent of DRIFT_PERCENTAGES) {
    for (const run of await recordedSeeds(`drift-${percent}`)) {
      const name = `${percent}% drift, seed ${run.seed}`;
      const relative = drifted(second, percent / 100, { seed: run.seed });
      add({ name, kind: "drift", corpora: [first, relative], runs: [run] });
    }
  }
  const variants: Record<string, string> = { de: "EngDeu", el: "EngEll" };
  for (const [code, name] of Object.entries({ de: "German", el: "Greek", ...OTHER_LANGUAGES })) {
    const [own, runs] = await Promise.all([load(code), recordedSeeds(variants[code] ?? code)]);
    add(
      { name, kind: "language", corpora: [english, own], runs },
      code === "el"
        ? { comparable: [english, inEnglishLetters(own, english)], gold: gold.englishGreek }
        : undefined,
    );
  }
  return relatives;
}
