// alignLetters from English to each kind of script: letters right of 26, and the confidence.
// Options: --data DIR, with en.tsv, ru.tsv … as word<TAB>count (ja.tsv in katakana alone);
// --scripts ru,he; --modes default,blind,enciphered,unrelated.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { InputError } from "../lib/core/errors";
import type { Corpus } from "../lib/core/language-data";
import { createRandom } from "../lib/core/random";
import { loadCorpus } from "../extras/readers/load-corpus";
import { alignLetters } from "../extras/decipherment/align-letters";
import { toJamo } from "../extras/respelling/scripts";
import { cipher } from "./cipher";
import { requiredPath, timed } from "./measuring";
import { isRight, SCRIPTS } from "./scripts/gold";

const MODES = ["default", "blind", "enciphered", "unrelated"];

function chosen(text: string, known: string[]): string[] {
  const odd = text.split(",").find((name) => !known.includes(name));
  if (odd === undefined) return text.split(",");
  throw new InputError(`Expected some of ${known.join(", ")}, got "${odd}".`);
}

/** Enciphered lists keep the romanisation on. Unrelated ones have each word spelled backwards. */
async function measure(
  english: Corpus,
  other: Corpus,
  script: string,
  mode: string,
): Promise<object> {
  const plain = other.words.map(toJamo);
  const { hide, reveal } = cipher(plain, createRandom(1));
  const backwards = (word: string): string => [...word].reverse().join("");
  const words = { enciphered: plain.map(hide), unrelated: other.words.map(backwards) }[mode];
  const options = { blind: mode === "blind", warnings: false, cache: false };
  const [{ pairs, confidence }, seconds] = await timed(() =>
    alignLetters(english, { ...other, words: words ?? other.words }, options),
  );
  const answers = pairs
    .filter(({ source }) => /[a-z]/.test(source))
    .map(({ source, target }) => [source, mode === "enciphered" ? reveal(target) : toJamo(target)]);
  const missed = answers.filter(([letter, answer]) => !isRight(script, letter, answer));
  return {
    script,
    mode,
    correct: answers.length - missed.length,
    confidence: Number(confidence.toFixed(2)),
    missed: missed.map((pair) => pair.join("→")).join(" "),
    seconds,
  };
}

export async function run(args: string[]): Promise<object> {
  const { values } = parseArgs({
    args,
    options: {
      data: { type: "string" },
      scripts: { type: "string", default: SCRIPTS.join(",") },
      modes: { type: "string", default: MODES.join(",") },
    },
  });
  const folder = requiredPath("data", values.data);
  const [scripts, modes] = [chosen(values.scripts, SCRIPTS), chosen(values.modes, MODES)];
  const load = (code: string): Promise<Corpus> =>
    loadCorpus(join(folder, `${code}.tsv`), { foldAccents: true });
  const english = await load("en");
  const rows = [];
  for (const script of scripts) {
    const other = await load(script);
    for (const mode of modes) {
      rows.push(await measure(english, other, script, mode));
      console.error(JSON.stringify(rows.at(-1)));
    }
  }
  return { rows };
}
