import { InputError } from "../../lib/core/errors";
import type { Sentences } from "../../lib/core/language-data";
import { LIMITS } from "../readers/limits";
import { wordSplitter } from "../text/word-splitting";

const { tokensOf } = wordSplitter([]);

/** Takes a text's lines as they stream by, and keeps four bytes for each word. */
export class SentenceCollector {
  readonly #numbers = new Map<string, number>();
  readonly #starts = [0];
  #tokens = new Int32Array(1024);

  constructor(readonly name: string) {}

  /** Blank lines at the end do not count. */
  lines = 0;

  add(line: string): void {
    const words = tokensOf(line);
    let end = this.#starts.at(-1)!;
    if (end + words.length > LIMITS.parallelWords || this.#numbers.size > LIMITS.entries) {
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
      // A copy, since a slice of the line would keep the whole batch of lines alive.
      if (!this.#numbers.has(word)) this.#numbers.set([...word].join(""), this.#numbers.size);
      this.#tokens[end++] = this.#numbers.get(word)!;
    }
    this.#starts.push(end);
    if (line.trim() !== "") this.lines = this.#starts.length - 1;
  }

  /** The lines that were added, blank ones included. */
  get size(): number {
    return this.#starts.length - 1;
  }

  lengthOf(line: number): number {
    return this.#starts[line + 1] - this.#starts[line];
  }

  /** The given lines, in rising order, with the words numbered commonest first. It reuses the memory. */
  finish(kept: number[]): Sentences {
    const starts = new Int32Array(kept.length + 1);
    kept.forEach((line, n) => {
      this.#tokens.copyWithin(starts[n], this.#starts[line], this.#starts[line + 1]);
      starts[n + 1] = starts[n] + this.lengthOf(line);
    });
    const tokens = this.#tokens.subarray(0, starts[kept.length]);
    const [counts, places] = [
      new Int32Array(this.#numbers.size),
      new Int32Array(this.#numbers.size),
    ];
    for (const token of tokens) counts[token]++;
    const ranked = [...this.#numbers]
      .filter(([, number]) => counts[number] > 0)
      .sort((a, b) => counts[b[1]] - counts[a[1]] || (a[0] < b[0] ? -1 : 1));
    ranked.forEach(([, number], place) => (places[number] = place));
    tokens.forEach((token, at) => (tokens[at] = places[token]));
    const words = ranked.map(([word]) => word);
    return { name: this.name, words, counts: ranked.map(([, n]) => counts[n]), tokens, starts };
  }
}
