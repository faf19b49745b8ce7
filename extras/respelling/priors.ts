// Edit models to set out from, made from two word lists and no pairs.
import { romanised } from "../text/nearest-letters";
import type { Edit, EditModel, LetterProbabilities } from "./edit-model";
import { letterProbabilities, startingModel } from "./edit-training";
import { toJamo } from "./scripts";

/** The most pairs of a letter and a substring that a prior holds, for each side. */
const MAX_SUBSTRING_EDITS = 40_000;
/** Words this many times as long as the other list's are taken to spell its letters with two. */
const SYLLABIC_RATIO = 1.2;
const MAX_SYLLABIC_SHARE = 0.7;
const ACCENTED = /^[a-z]\p{M}/u;

type Lists = [source: readonly string[], target: readonly string[]];

/** The commonest pairs of neighbouring letters, in the units of `letterProbabilities`. */
function substringProbabilities(words: readonly string[], partners: number): LetterProbabilities {
  const counts = new Map<string, number>();
  let total = 0;
  for (const word of words) {
    const letters = [...word];
    total += letters.length + 1;
    for (let at = 1; at < letters.length; at++) {
      const substring = letters[at - 1] + letters[at];
      counts.set(substring, (counts.get(substring) ?? 0) + 1);
    }
  }
  const commonest = [...counts].sort((a, b) => b[1] - a[1]);
  return commonest
    .slice(0, MAX_SUBSTRING_EDITS / partners)
    .map(([substring, count]) => [substring, count / total]);
}

/** Every edit of up to two letters for one, weighted by `weigh` from the frequencies of its sides. */
function weighedModel(
  lists: Lists,
  weigh: (edit: Edit, sourceFrequency: number, targetFrequency: number) => number,
): EditModel {
  const [sources, targets] = letterProbabilities(lists);
  const model = startingModel(sources, targets, (a, b) => a[1] * b[1]);
  const frequencies = [sources, targets].map((letters, side) => {
    const known = new Map(letters);
    const substrings = substringProbabilities(lists[side], [targets, sources][side].length);
    for (const [substring, frequency] of substrings) {
      if (![...substring].every((letter) => known.has(letter))) continue;
      known.set(substring, frequency);
      for (const [letter] of [targets, sources][side].slice(0, -1)) {
        const [source, target] = side === 0 ? [substring, letter] : [letter, substring];
        model.edits.push({ source, target, ending: false, share: 0, probability: 0 });
      }
    }
    return known.set("", 1);
  });
  for (const edit of model.edits) {
    const [a, b] = [frequencies[0].get(edit.source)!, frequencies[1].get(edit.target)!];
    edit.probability = weigh(edit, a, b);
  }
  const total = model.edits.reduce((sum, { probability }) => sum + probability, 0);
  const edits = model.edits.filter(({ probability }) => probability > 0);
  for (const edit of edits) edit.probability *= (1 - model.stop) / total;
  return { ...model, edits };
}

const lengthOf = (piece: string): number => [...piece].length;

/**
 * Any letter may stand for any other. It knows only the lengths of the words: where one list's are
 * much longer, as Greek's are than Linear B's, two of its letters may stand for one of the other's.
 */
export function flatPrior(lists: Lists): EditModel {
  const [GAP, ENDING] = [0.005, 0.05];
  const [a, b] = lists.map((words) => lengthOf(words.join("")) / words.length);
  const share = Math.min(
    MAX_SYLLABIC_SHARE,
    Math.max(0, a / b - SYLLABIC_RATIO, b / a - SYLLABIC_RATIO),
  );
  return weighedModel(lists, ({ source, target, ending }, ofSource, ofTarget) => {
    const difference = lengthOf(source) - lengthOf(target);
    if (!source || !target) return (ending ? ENDING : GAP) * ofSource * ofTarget;
    const weight = difference === 0 ? 1 - share : difference * (a - b) > 0 ? share : 0;
    return weight * ofSource * ofTarget;
  });
}

/** Sounds that scripts and romanisations often confuse. An h after a consonant only colours it. */
function broadSounds(roman: string): string {
  const classes = { p: /[bfvw]/g, k: /[cgqx]/g, t: /d/g, s: /[jz]/g, l: /r/g, i: /y/g };
  let sounds = roman.replace(/(?<=[^aeiou])h/g, "");
  for (const [sound, letters] of Object.entries(classes)) sounds = sounds.replace(letters, sound);
  return sounds.replace(/(.)\1/g, "$1");
}

interface Reading {
  roman: string;
  sounds: string;
  consonants: string;
}

/** From 0 to 1. `one` is a single letter's reading, and `other` that of one letter or two. */
function likeness(one: Reading, other: Reading, isSubstring: boolean): number {
  if (one.roman === other.roman) return one.roman ? 1 : isSubstring ? 0 : 0.05;
  if (isSubstring && other.roman.length < 2) return 0;
  if (one.sounds === other.sounds || /^([ck]h h|h [ck]h)$/.test(`${one.roman} ${other.roman}`))
    return 0.15;
  if (one.roman.length > 2 && other.roman.length > 1 && one.roman.includes(other.roman)) return 0.3;
  // A vowel beside a consonant is left to a gap, unless the letter is a whole syllable.
  const isComparable = !isSubstring || (one.consonants !== "" && one.consonants !== one.sounds);
  return isComparable && one.consonants === other.consonants ? 0.05 : 0;
}

/**
 * An edit model from no pairs at all: the letters of two word lists are alike as far as their
 * romanisations by any-ascii are. Give it to `trainEditModel` as a `prior`, which data then overrules.
 */
export function romanisationPrior(
  sourceWords: readonly string[],
  targetWords: readonly string[],
): EditModel {
  const [VOWEL_GAP, GAP, ENDING, ANY] = [0.2, 0.02, 0.05, 0.05];
  const readings = new Map<string, Reading>();
  function read(piece: string): Reading {
    if (!readings.has(piece)) {
      const [roman, sounds] = [romanised(piece), broadSounds(romanised(piece))];
      readings.set(piece, { roman, sounds, consonants: sounds.replace(/[aeiou]/g, "") });
    }
    return readings.get(piece)!;
  }
  const lists: Lists = [sourceWords.map(toJamo), targetWords.map(toJamo)];
  return weighedModel(lists, ({ source, target, ending }, ofSource, ofTarget) => {
    const both = ofSource * ofTarget;
    if (!source || !target) {
      return both * (ending ? ENDING : read(source + target).consonants ? GAP : VOWEL_GAP);
    }
    const [one, other] = lengthOf(source) > 1 ? [target, source] : [source, target];
    const isSubstring = lengthOf(other) > 1;
    // A silent letter is left to a gap, unless it may write an accent, as in ñ → нь.
    const hasSilent = isSubstring && [...other].some((letter) => !read(letter).roman);
    if (
      hasSilent &&
      !(ACCENTED.test(one.normalize("NFD")) && read(one).roman === read(other).roman)
    )
      return 0;
    const alike = likeness(read(one), read(other), isSubstring) * Math.min(ofSource, ofTarget);
    return alike + (isSubstring ? 0 : ANY * both);
  });
}
