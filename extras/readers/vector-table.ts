import type { TextDecoder } from "node:util";
import { InputError } from "../../lib/core/errors";
import { ordinarySpelling } from "../text/normalisation";
import { LIMITS } from "./limits";
import { FileWarnings } from "./file-warnings";
import { ENCODING_ADVICE, quote } from "./text-lines";
import type { Embeddings } from "../../lib/core/language-data";

/** A header is believed, and its memory taken, only once this many rows have borne it out. */
const FIRST_ROWS = 256;

export const QUOTED = /^(["'])(.+)\1$/s;

/** R writes a quote inside a word as \", and spreadsheets as "". */
const unquoted = (word: string): string => QUOTED.exec(word)?.[2].replace(/["\\]"/g, '"') ?? word;

/** Each word in its ordinary spelling, unless that is another row's: no vector is lost. */
function inOrdinarySpelling(words: Set<string>): string[] {
  return [...words].map((word) => {
    const ordinary = ordinarySpelling(word);
    if (ordinary === "" || words.has(ordinary)) return word;
    words.add(ordinary);
    return ordinary;
  });
}

export interface TablePlan {
  path: string;
  width: number;
  /** The number of rows that the header claims, if there is one. */
  declared?: number;
  isQuoted: boolean;
  limit: number;
  decoder: TextDecoder;
}

/**
 * Collects the rows of a vector file, text or binary. A reader writes each row's numbers into
 * `vectors` at `nextOffset()`, and then calls `add` with its word.
 */
export class VectorTable {
  vectors: Float32Array = new Float32Array(0);
  readonly warnings: FileWarnings;
  private readonly words = new Set<string>();
  private rows = 0;
  private readonly broken: string[] = [];

  constructor(readonly plan: TablePlan) {
    const { path, width, declared = 0, limit } = plan;
    if (width < 1 || width > LIMITS.width) {
      throw new InputError(`${path}: expected a width from 1 to ${LIMITS.width}, got ${width}.`);
    }
    if (declared > LIMITS.rows) {
      throw new InputError(
        `${path}: the header claims ${declared} rows, and the limit is ${LIMITS.rows}.`,
      );
    }
    if (Math.min(declared, limit) * width > LIMITS.numbers) throw this.tooLarge();
    this.warnings = new FileWarnings(path);
  }

  /** At the header's own count reading goes on, to see that the file ends there too. */
  get isFull(): boolean {
    return this.words.size >= this.plan.limit && this.rows < (this.plan.declared ?? Infinity);
  }

  /** True once the header's rows are all read: any more are only counted, for the message. */
  get isPastHeader(): boolean {
    return this.rows >= (this.plan.declared ?? Infinity);
  }

  nextOffset(): number {
    const offset = this.words.size * this.plan.width;
    if (offset === this.vectors.length) this.grow();
    return offset;
  }

  skip(): void {
    this.rows++;
  }

  add(bytes: Buffer, place: string): void {
    const { decoder, isQuoted } = this.plan;
    this.rows++;
    if (bytes.length > LIMITS.vectorWord) {
      const kind = `rows left out for a word of more than ${LIMITS.vectorWord} bytes`;
      return this.warnings.add(kind, place, bytes.toString("utf8", 0, 300));
    }
    const text = decoder.decode(bytes);
    const word = (isQuoted ? unquoted(text) : text).normalize("NFC");
    if (word.includes("\ufffd") && !bytes.includes("\ufffd")) {
      this.broken.push(word);
      const kind = `words with broken ${decoder.encoding.toUpperCase()} (if many, set the "encoding" option)`;
      this.warnings.add(kind, place, word);
    }
    if (word === "") this.warnings.add("rows left out for having no word", place, word);
    else if (this.words.has(word)) {
      this.warnings.add("duplicate words, of which the first vector was kept", place, word);
    } else this.words.add(word);
  }

  finish(): Omit<Embeddings, "name"> {
    const { path, width, declared = this.rows } = this.plan;
    if (!this.isFull && this.rows !== declared) {
      throw new InputError(
        `${path}: the header says ${declared} rows, but the file holds ${this.rows}. ` +
          (this.rows < declared ? "If it was cut on purpose, correct" : "Correct") +
          " the header.",
      );
    }
    this.refuseWrongEncoding();
    this.warnings.report();
    if (this.words.size === 0) throw new InputError(`${path} holds no vectors.`);
    const vectors = this.vectors.subarray(0, this.words.size * width);
    return { words: inOrdinarySpelling(new Set(this.words)), width, vectors };
  }

  /** word2vec cuts a long word in the middle of a letter, so published files have a few broken ones. */
  private refuseWrongEncoding(): void {
    const { broken, plan } = this;
    if (broken.length < 3) return;
    const sound = [...this.words].filter((word) => /[^ -~]/.test(word) && !word.includes("\ufffd"));
    if (sound.length >= broken.length) return;
    throw new InputError(
      `${plan.path} is not ${plan.decoder.encoding} text: ${broken.length} words are broken, such as ${quote(broken[0])}. ${ENCODING_ADVICE}`,
    );
  }

  private grow(): void {
    const { width, declared, limit } = this.plan;
    const held = this.words.size;
    const wanted = held === 0 ? FIRST_ROWS : (declared ?? 4 * held);
    const rows = Math.min(wanted, limit, LIMITS.rows, Math.floor(LIMITS.numbers / width));
    if (rows <= held) throw this.tooLarge();
    const before = this.vectors;
    try {
      this.vectors = new Float32Array(rows * width);
    } catch {
      throw this.tooLarge("more vectors than fit in memory");
    }
    this.vectors.set(before);
  }

  private tooLarge(
    what = `more than the limit of ${LIMITS.rows} rows or ${LIMITS.numbers} numbers`,
  ): InputError {
    return new InputError(
      `${this.plan.path} holds ${what}. Read only its first words with "limit" (--limit).`,
    );
  }
}
