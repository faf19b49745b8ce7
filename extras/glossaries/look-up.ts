import { parseOptions } from "../../lib/core/options";
import { fitsLattice } from "../respelling/edit-lattice";
import { spellingScore } from "../respelling/edit-model";
import { folded } from "../respelling/translation-spelling";
import { transliterate } from "../respelling/transliteration";
import { spellingSearch } from "../lexicons/candidates";
import { searchByTriples } from "../lexicons/ngram-index";
import { ordinarySpelling, wordFinder } from "../text/normalisation";
import { Verdicts } from "../lexicons/mapping/verdicts";
import type { Mapping } from "../lexicons/mapping/mapping";
import { translateOptions, type TranslateOptions } from "../../lib/words/mapping/mapping";
import type { Translation } from "../lexicons/mapping/retrieval";

/** A known word stands in for an unknown one if they share this much of their letter triples. */
const LEAST_OVERLAP = 0.5;
const STAND_INS = 3;
/** The most that a guess scores. */
const GUESS = 0.5;

/** Gives the translations of the known words that share most subwords with a word. */
function bySubwords(mapping: Mapping): (word: string, k: number) => Translation[] {
  const { words } = mapping.source;
  const search = searchByTriples(words.map(folded));
  return (word, k) => {
    const standIns = search(folded(word))
      .filter(({ overlap }) => overlap >= LEAST_OVERLAP)
      .sort((a, b) => b.overlap - a.overlap || a.row - b.row)
      .slice(0, STAND_INS);
    const found = mapping.translateAll(
      standIns.map(({ row }) => words[row]),
      { k },
    );
    return standIns.flatMap(({ overlap }, at) =>
      found[at].map(({ word, confidence }, place): Translation => {
        return {
          word,
          score: GUESS * overlap ** 3 * (confidence ?? 1 / (place + 2)),
          basis: "subwords",
        };
      }),
    );
  };
}

/** Gives the targets that a word may be respelled as, and last its respelling, known or not. */
function bySpelling({ target, retrieval }: Mapping): (word: string) => Translation[] {
  const model = "editModel" in retrieval ? retrieval.editModel : undefined;
  const [asTarget, spellings] = [wordFinder(target.words), target.words.map(folded)];
  const search = model && spellingSearch(model, spellings);
  // Among n targets, the best unrelated word scores about log n.
  const chance = Math.log(target.words.length) + 2;
  return (word) => {
    const guess = (word: string, share: number): Translation => ({
      word,
      score: GUESS * share,
      basis: "spelling",
    });
    const copy = asTarget(word);
    const copies = copy === undefined ? [] : [guess(copy, 1)];
    const spelling = folded(word);
    if (!model || !fitsLattice(spelling)) return copies;
    const alike = search!(spelling, 8)
      .map((row) => ({ row, lead: spellingScore(model, spelling, spellings[row]) - chance }))
      .filter(({ lead }) => lead > -2)
      .map(({ row, lead }) => guess(target.words[row], 0.9 / (1 + Math.exp(-lead / 2))));
    const isName = /^\p{Lu}/u.test(word);
    return [
      ...copies,
      ...alike,
      guess(transliterate(model, spelling) || word, isName ? 0.2 : 0.02),
    ];
  };
}

/**
 * `translateAll` for words as people type them: case, apostrophes and invisible marks need not be the
 * vocabulary's. A word that is still not found is guessed: from known words that share its subwords, or
 * from targets that are spelled like it. A guess has that `basis`, no `confidence`, and a `score` of at
 * most 0.5 that only ranks it.
 */
export function lookUp(
  mapping: Mapping,
  words: readonly string[],
  options: TranslateOptions = {},
): Translation[][] {
  const { k } = parseOptions("lookUp", translateOptions, options);
  const verdicts = new Verdicts(mapping.corrections, mapping);
  const known = new Set([...mapping.source.words, ...verdicts.accepted.keys()]);
  const find = wordFinder([...known, ...verdicts.rejected.keys()]);
  const keys = words.map((word) => find(word) ?? ordinarySpelling(word));
  let guessers: ((word: string, k: number) => Translation[])[] | undefined;
  return mapping.translateAll(keys, options).map((found, at) => {
    if (known.has(keys[at])) return found;
    guessers ??= [bySubwords(mapping), bySpelling(mapping)];
    const guesses = guessers
      .flatMap((guess) => guess(keys[at], k))
      .sort((a, b) => b.score - a.score);
    const distinct = guesses.filter(
      (one, n) => guesses.findIndex(({ word }) => word === one.word) === n,
    );
    return verdicts.apply(keys[at], distinct).slice(0, k);
  });
}
