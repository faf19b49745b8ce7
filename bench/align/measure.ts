// One alignment in a process of its own, so that the peak memory is its alone.
// Arguments: source, target, seed, and how many times the usual vocabulary.
import { gold, scoreAlignment } from "../../lib/letters/similarity/gold";
import { alignLetters } from "../../extras/decipherment/align-letters";
import { decoyWords } from "../../extras/decipherment/language-model";
import { wordList } from "../../extras/decipherment/word-list";
import { createRandom } from "../../lib/core/random";
import { loadCorpus } from "../../extras/readers/load-corpus";
import type { Corpus } from "../../lib/core/language-data";
import { cipher } from "../cipher";
import { peakMB, timed } from "../measuring";

export interface Run {
  words: number[];
  correct: number;
  /** Each wrong letter, with its guess and that guess's confidence. */
  missed: string[];
  confidence: number;
  seconds: number;
  peakMB: number;
}

/** Pads with invented words, which add unrelated words to search through and no cognates. */
function enlarged(corpus: Corpus, times: number): Corpus {
  const words = new Set(corpus.words);
  for (let pass = 0; words.size < times * corpus.words.length; pass++) {
    for (const word of decoyWords(wordList(corpus), createRandom(pass, 1)).words) words.add(word);
  }
  const kept = [...words].slice(0, times * corpus.words.length);
  return { ...corpus, words: kept, counts: kept.map((_, n) => corpus.counts[n] ?? 1) };
}

async function measure([from, to, seed, times]: string[]): Promise<Run> {
  const source = enlarged(await loadCorpus(from, { foldAccents: true }), Number(times));
  const target = enlarged(await loadCorpus(to, { foldAccents: true }), Number(times));
  const { hide, reveal } = cipher(target.words, createRandom(Number(seed)));
  const words = target.words.map(hide);
  const [{ pairs, confidence }, seconds] = await timed(() =>
    alignLetters(source, { ...target, words }, { blind: true, seed: Number(seed), cache: false }),
  );
  for (const pair of pairs) pair.target = reveal(pair.target);
  const { correct, missed } = scoreAlignment(
    pairs,
    to === "el" ? gold.englishGreek : gold.sameLetter,
  );
  const described = missed.map((letter) => {
    const pair = pairs.find(({ source }) => source === letter);
    return pair ? `${letter}→${pair.target} ${pair.confidence.toFixed(2)}` : `${letter} unused`;
  });
  return {
    words: [source.words.length, words.length],
    correct,
    missed: described,
    confidence,
    seconds,
    peakMB: peakMB(),
  };
}

void measure(process.argv.slice(2)).then((run) => console.log(JSON.stringify(run)));
