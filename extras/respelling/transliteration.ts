import { z } from "zod";
import { InputError } from "../../lib/core/errors";
import { parseOptions } from "../../lib/core/options";
import { withCapitalsOf } from "../text/casing";
import { contextModels, otherSide, type Side } from "./edit-context";
import { asRead, usualSpelling, type EditContext, type EditModel } from "./edit-model";
import { networkScore } from "./edit-network";
import { casingLanguage, inShortRuns, isCased, partReader, type Part } from "./model-reading";
import { BOUNDARY } from "./ngram-model";
import { canFollow, foreignLetters, isWellFormed, placeInSyllable } from "./scripts";

/** One way to write a word in the other script. */
export interface Transliteration {
  target: string;
  /** Its probability among the spellings that the search found. */
  score: number;
}

/** Options of `transliterations`. */
export interface TransliterationOptions {
  /** The most spellings to give, up to 100. Default: 5. */
  k?: number;
  /** From the model's target script to its source script. Default: false. */
  reverse?: boolean;
}

export const MAX_SPELLINGS = 100;

const schema = z.strictObject({
  k: z.int().min(1).max(MAX_SPELLINGS).default(5),
  reverse: z.boolean().default(false),
});

const BEAM = 30;
/** A spelling this far behind the best of its length is not continued. */
const HOPELESS = 1e-5;
const INSERTIONS_IN_A_ROW = 3;
/** A network has half of this weight in a path's score when it has learned from `pairs`. */
const NETWORK = { weight: 0.6, pairs: 1000 };

/** What a piece of the word may be written as. `odds` scales the probability of its symbol. */
interface Choice {
  symbol: number;
  written: string;
  odds: number;
  /** The places in a syllable of the first and the last letter that it writes. */
  ends?: number[];
}

/** By the piece that is read, where "" stands for an insertion. */
type Choices = Map<string, Choice[]>;

interface Hypothesis {
  state: number;
  probability: number;
  /** That of the last letter so far, in its syllable. */
  place: number;
  choice?: Choice;
  before?: Hypothesis;
}

function listChoices(model: EditModel, from: Side): Choices {
  const to = otherSide(from);
  const foreign = foreignLetters(model[`${to}Letters`], model[`${from}Letters`]);
  const isNative = (written: string): boolean => ![...written].some((one) => foreign.has(one));
  const choices = new Map<string, Choice[]>([["", []]]);
  function add(piece: string, choice: Choice): void {
    if (!choices.has(piece)) choices.set(piece, []);
    choices.get(piece)!.push(choice);
  }
  const { steps } = model.context!;
  steps.forEach((step, symbol) => {
    if (symbol !== BOUNDARY && isNative(step[to]))
      add(step[from], { symbol, written: step[to], odds: 1 });
  });
  // A letter that no pair writes on its own takes the edits that it has without context.
  const covered = new Set(
    [...choices].flatMap(([piece, all]) => (all.some((one) => one.written) ? [piece] : [])),
  );
  const letters = new Map(model[`${from}Letters`]);
  for (const edit of model.edits) {
    const piece = edit[from];
    if (!piece || covered.has(piece) || !letters.has(piece) || !edit[to] || !isNative(edit[to]))
      continue;
    add(piece, {
      symbol: steps.length,
      written: edit[to],
      odds: edit.probability / letters.get(piece)!,
    });
  }
  return choices;
}

/** What a model needs to spell from one of its sides. */
interface Speller {
  choices: Choices;
  partsOf(text: string): Part[];
}

const spellers = new WeakMap<EditModel, Partial<Record<Side, Speller>>>();

function spellerOf(model: EditModel, from: Side): Speller {
  function prepare(): Speller {
    const choices = listChoices(model, from);
    const letters = [...model[`${from}Letters`].map(([letter]) => letter), ...choices.keys()];
    const known = letters.filter((one) => [...one].length === 1 && choices.has(one));
    return { choices, partsOf: partReader(model, from, known) };
  }
  if (!spellers.has(model)) spellers.set(model, {});
  return (spellers.get(model)![from] ??= prepare());
}

function likeliest(hypotheses: Hypothesis[], beam: number): Hypothesis[] {
  const best = hypotheses.reduce((most, { probability }) => Math.max(most, probability), 0);
  return hypotheses
    .filter(({ probability }) => probability > best * HOPELESS)
    .sort((a, b) => b.probability - a.probability)
    .slice(0, beam);
}

/** Beam search from left to right. It gives whole paths, before the probability of their ending. */
function search(model: EditModel, letters: string[], choices: Choices, beam: number): Hypothesis[] {
  const ngrams = contextModels(model.context!).forward();
  function extend(hypotheses: Hypothesis[], options: Choice[], floor: number): Hypothesis[] {
    const longer: Hypothesis[] = [];
    for (const before of hypotheses) {
      for (const choice of before.probability > floor ? options : []) {
        const { written } = choice;
        if (written) choice.ends ??= [written[0], written.at(-1)!].map(placeInSyllable);
        if (choice.ends && !canFollow(before.place, choice.ends[0])) continue;
        const probability =
          before.probability * choice.odds * ngrams.probability(before.state, choice.symbol);
        if (probability <= floor) continue;
        const place = choice.ends?.[1] ?? before.place;
        longer.push({ state: ngrams.next, probability, place, choice, before });
        floor = Math.max(floor, probability * HOPELESS);
      }
    }
    return longer;
  }
  const beams: Hypothesis[][] = [];
  for (let read = 0; read <= letters.length; read++) {
    let found: Hypothesis[] = read === 0 ? [{ state: ngrams.start, probability: 1, place: 0 }] : [];
    for (let length = 1; length <= Math.min(2, read); length++) {
      const piece = letters.slice(read - length, read).join("");
      found = found.concat(extend(beams[read - length], choices.get(piece) ?? [], 0));
    }
    let fresh = (found = likeliest(found, beam));
    for (let run = 0; run < INSERTIONS_IN_A_ROW; run++) {
      const longer = new Set(extend(fresh, choices.get("")!, found[beam - 1]?.probability ?? 0));
      found = likeliest([...found, ...longer], beam);
      fresh = found.filter((hypothesis) => longer.has(hypothesis));
    }
    beams.push(found);
  }
  return beams.at(-1)!;
}

/** The geometric mean of a path's probabilities: read forward, read backward, and by any network. */
function pathWeight(context: EditContext, from: Side, path: Choice[]): number {
  const { forward, backward } = contextModels(context);
  const symbols = path.map(({ symbol }) => symbol);
  const ngrams =
    (forward().logProbability(symbols) + backward().logProbability(symbols.toReversed())) / 2;
  const odds = path.reduce((product, choice) => product * choice.odds, 1);
  const isKnown = symbols.every((symbol) => symbol < context.steps.length);
  if (!context.networks?.[from] || !isKnown) return odds * Math.exp(ngrams);
  const weight = (NETWORK.weight * context.paths.length) / (context.paths.length + NETWORK.pairs);
  return Math.exp((1 - weight) * ngrams + weight * networkScore(context, from, symbols));
}

export const unknownLetters = (model: EditModel, word: string, reverse = false): string[] =>
  spellerOf(model, reverse ? "target" : "source")
    .partsOf(word)
    .flatMap(({ unknown }) => unknown);

/** Adds up the scores of equal spellings, and gives the best `k`. */
function best(spellings: Transliteration[], k: number): Transliteration[] {
  const scores = new Map<string, number>();
  for (const { target, score } of spellings) scores.set(target, (scores.get(target) ?? 0) + score);
  return Array.from(scores, ([target, score]) => ({ target, score }))
    .sort((a, b) => b.score - a.score)
    .slice(0, k);
}

function spellRun(model: EditModel, from: Side, letters: string[], k: number): Transliteration[] {
  const found = search(model, letters, spellerOf(model, from).choices, Math.max(BEAM, 2 * k));
  const spellings = found.flatMap((last) => {
    const path: Choice[] = [];
    for (let at = last; at.choice; at = at.before!) path.unshift(at.choice);
    const target = path
      .map(({ written }) => written)
      .join("")
      .normalize("NFC");
    if (!target || !isWellFormed(target)) return [];
    return { target, score: pathWeight(model.context!, from, path) };
  });
  const total = spellings.reduce((sum, { score }) => sum + score, 0);
  return best(spellings, k).map(({ target, score }) => ({ target, score: score / total }));
}

/** The best `k` ways to write some parts one after the other. A part with no spelling is left out. */
function joined(parts: Transliteration[][], k: number): Transliteration[] {
  const append = (starts: Transliteration[], ends: Transliteration[]): Transliteration[] =>
    starts.flatMap((start) =>
      ends.map((end) => ({ target: start.target + end.target, score: start.score * end.score })),
    );
  const spelled = parts.filter(({ length }) => length > 0);
  return spelled.length > 0 ? spelled.reduce((starts, ends) => best(append(starts, ends), k)) : [];
}

/**
 * The likeliest spellings of a word or a name in the other script, best first, by a model that was trained
 * with `context`. Spaces, digits and signs stand as they are, unless the pairs say otherwise. A letter that
 * the model has never seen is read as its nearest known one, or else left out, and a text with no known
 * letter gets no spelling. If the model knows no capitals, the text's are carried over. Hangul is
 * written in syllables.
 */
export function transliterations(
  model: EditModel,
  word: string,
  options: TransliterationOptions = {},
): Transliteration[] {
  const { k, reverse } = parseOptions("transliterations", schema, options);
  if (!model.context) {
    throw new InputError("transliterations: this model has no context. Use trainTransliterator.");
  }
  const from = reverse ? "target" : "source";
  const language = casingLanguage(model, otherSide(from));
  function spellPart({ text, letters }: Part): Transliteration[] {
    if (!letters) return [{ target: text, score: 1 }];
    const runs = inShortRuns(letters).map((run) => spellRun(model, from, run, k));
    return joined(runs, k).map(({ target, score }) => ({
      target: isCased(model, from) ? target : withCapitalsOf(text, target, language),
      score,
    }));
  }
  const parts = spellerOf(model, from).partsOf(word);
  const spellings = parts.map(spellPart);
  const isSpelled = parts.some(({ letters }, n) => letters && spellings[n].length > 0);
  return isSpelled ? joined(spellings, k) : [];
}

/**
 * Writes a source word in the target's letters. With `context`, that is the first of `transliterations`.
 * Without, each letter is written as it most often is: no ending is added, and unknown letters are kept.
 */
export function transliterate(model: EditModel, word: string): string {
  if (model.context) return transliterations(model, word, { k: 1 })[0]?.target ?? "";
  const usual = usualSpelling(model);
  const letters = [...asRead(model, word)];
  let written = "";
  for (let at = 0; at < letters.length; at++) {
    const both = at + 1 < letters.length ? usual.get(letters[at] + letters[at + 1]) : undefined;
    written += both ?? usual.get(letters[at]) ?? letters[at];
    if (both !== undefined) at++;
  }
  return model.version === 1 ? written : written.normalize("NFC");
}
