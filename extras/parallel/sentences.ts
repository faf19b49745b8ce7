import { InputError } from "../../lib/core/errors";
import { LIMITS } from "../readers/limits";
import { referenceReader, type Reference } from "../text/references";
import { afterSample } from "../text/text-sample";
import { wordSplitter } from "../text/word-splitting";
import type { Sentences } from "./parallel-text";

/** Takes one side's sentences as they stream by, and keeps four bytes for each word. */
export class SentenceCollector {
  /** The distinct words, in the order of their first use. */
  readonly words: string[] = [];
  /** By sentence: its line in the file, and any reference. */
  readonly lines: number[] = [];
  readonly references = new Map<number, Reference>();
  /** The sentences that are not blank. */
  readonly filled: number[] = [];

  readonly #numbers = new Map<string, number>();
  readonly #starts = [0];
  #tokens = new Int32Array(1024);

  readonly #sink = afterSample<{ line: number; reference?: Reference }>((sample) => {
    const { tokensOf } = wordSplitter(sample, this.language);
    const readReference = referenceReader(sample);
    return (text, { line, reference = readReference(text).reference }) => {
      if (reference) this.references.set(this.size, reference);
      if (text.trim() !== "") this.filled.push(this.size);
      this.#append(tokensOf(text));
      this.lines.push(line);
    };
  });

  constructor(
    readonly name: string,
    /** A code, for its casing. */
    public language?: string,
  ) {}

  add(text: string, line: number, reference?: Reference): void {
    this.#sink.add(text, { line, reference });
  }

  end(): void {
    this.#sink.end();
  }

  /** The sentences that were added, blank ones included. */
  get size(): number {
    return this.lines.length;
  }

  wordsOf(sentence: number): Int32Array {
    return this.#tokens.subarray(this.#starts[sentence], this.#starts[sentence + 1]);
  }

  /** The given sentences, with their words numbered commonest first. */
  select(kept: number[]): Sentences {
    const starts = new Int32Array(kept.length + 1);
    kept.forEach((sentence, n) => (starts[n + 1] = starts[n] + this.wordsOf(sentence).length));
    const tokens = new Int32Array(starts[kept.length]);
    kept.forEach((sentence, n) => tokens.set(this.wordsOf(sentence), starts[n]));
    const { name, words } = this;
    const [counts, places] = [new Int32Array(words.length), new Int32Array(words.length)];
    for (const token of tokens) counts[token]++;
    const ranked = [...words.keys()]
      .filter((word) => counts[word] > 0)
      .sort((a, b) => counts[b] - counts[a] || (words[a] < words[b] ? -1 : 1));
    ranked.forEach((word, place) => (places[word] = place));
    tokens.forEach((token, at) => (tokens[at] = places[token]));
    return {
      name,
      words: ranked.map((word) => words[word]),
      counts: ranked.map((word) => counts[word]),
      tokens,
      starts,
    };
  }

  #append(words: string[]): void {
    let end = this.#starts.at(-1)!;
    if (end + words.length > LIMITS.parallelWords || this.words.length > LIMITS.entries) {
      throw new InputError(
        `${this.name} passes the limit of ${LIMITS.parallelWords} words, or ${LIMITS.entries} distinct ones. Use a part of it.`,
      );
    }
    if (end + words.length > this.#tokens.length) {
      const longer = new Int32Array(Math.ceil(1.5 * (end + words.length)));
      longer.set(this.#tokens);
      this.#tokens = longer;
    }
    for (const word of words) {
      if (!this.#numbers.has(word)) this.#numbers.set(word, this.words.push(word) - 1);
      this.#tokens[end++] = this.#numbers.get(word)!;
    }
    this.#starts.push(end);
  }
}

export type Sides = [source: SentenceCollector, target: SentenceCollector];
