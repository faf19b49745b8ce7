// Finds the words that share most letter n-grams with a word.

/** For each n-gram, the words that hold it. N-grams are numbers under `size`. */
class NgramIndex {
  readonly #starts: Int32Array;
  readonly #rows: Int32Array;
  /** Scratch, by word. */
  readonly #shared: Int32Array;
  readonly #met: Int32Array;

  constructor(words: number, size: number, ngramsOf: (row: number) => number[]) {
    const starts = (this.#starts = new Int32Array(size + 1));
    for (let row = 0; row < words; row++) for (const ngram of ngramsOf(row)) starts[ngram]++;
    for (let ngram = 1; ngram <= size; ngram++) starts[ngram] += starts[ngram - 1];
    const rows = (this.#rows = new Int32Array(starts[size]));
    for (let row = 0; row < words; row++) {
      for (const ngram of ngramsOf(row)) rows[--starts[ngram]] = row;
    }
    this.#shared = new Int32Array(words);
    this.#met = new Int32Array(words);
  }

  /** The words that hold the n-grams from `first` to `last`. */
  rowsWith(first: number, last = first): Int32Array {
    return this.#rows.subarray(this.#starts[first], this.#starts[last + 1]);
  }

  /** Visits each word of the lists once, with the number of times that it is in them. */
  tally(lists: Int32Array[], visit: (row: number, shared: number) => void): void {
    const [shared, met] = [this.#shared, this.#met];
    let count = 0;
    for (const rows of lists) {
      for (let at = 0; at < rows.length; at++)
        if (shared[rows[at]]++ === 0) met[count++] = rows[at];
    }
    for (let at = 0; at < count; at++) {
      visit(met[at], shared[met[at]]);
      shared[met[at]] = 0;
    }
  }
}

/** Three of four neighbouring letters, so that one wrong letter spares some n-grams. */
const SHAPES = [
  [1, 2],
  [1, 3],
  [2, 3],
];
/** Only the start of a word is indexed: cognates share stems, and common endings would swamp them. */
const POSITIONS = 8;
/** An n-gram of more words than this says little, and skipping it bounds the cost of a search. */
const COMMON_NGRAM = 400;
const HASH_BITS = 16;
const BOUNDARY = -1;
/** The letters that an n-gram can tell apart. The rest share one number. */
const MAX_LETTERS = 1023;

/** Each is a hash of its letters, times `POSITIONS`, plus its position. */
function openingNgrams(word: number[]): number[] {
  const ngrams: number[] = [];
  for (let position = 0; position < POSITIONS; position++) {
    const first = position === 0 ? BOUNDARY : word[position - 1];
    for (const shape of SHAPES) {
      if (position + shape[1] > word.length) return ngrams;
      const second = word[position + shape[0] - 1];
      const third = word[position + shape[1] - 1];
      const hash = Math.imul((first << 20) | (second << 10) | third, 0x9e3779b1);
      ngrams.push((hash >>> (32 - HASH_BITS)) * POSITIONS + position);
    }
  }
  return ngrams;
}

/** A search for the rows of the `count` words that start most like a word, give or take a place. */
export function searchByStart(words: readonly string[]): (word: string, count: number) => number[] {
  const numbers = new Map<string, number>();
  const numbered = (word: string): number[] =>
    Array.from(word, (letter) => {
      if (!numbers.has(letter)) numbers.set(letter, Math.min(numbers.size, MAX_LETTERS));
      return numbers.get(letter)!;
    });
  const spelled = words.map(numbered);
  const size = 2 ** HASH_BITS * POSITIONS;
  const index = new NgramIndex(words.length, size, (row) => openingNgrams(spelled[row]));
  return (word, count) => {
    const lists = openingNgrams(numbered(word))
      .map((ngram) => {
        const position = ngram % POSITIONS;
        const first = position > 0 ? ngram - 1 : ngram;
        return index.rowsWith(first, position + 1 < POSITIONS ? ngram + 1 : ngram);
      })
      .filter((rows) => rows.length <= COMMON_NGRAM);
    const nearest: { row: number; shared: number }[] = [];
    index.tally(lists, (row, shared) => {
      if (shared <= (nearest[count - 1]?.shared ?? 1)) return;
      let place = nearest.length;
      while (place > 0 && nearest[place - 1].shared < shared) place--;
      nearest.splice(place, 0, { row, shared });
    });
    return nearest.slice(0, count).map(({ row }) => row);
  };
}

function triplesOf(word: string): string[] {
  const letters = ["<", "<", ...word, ">"];
  return [...new Set(letters.slice(2).map((last, at) => letters[at] + letters[at + 1] + last))];
}

/** A search for all words that share a letter triple with a word. `overlap` is Dice's coefficient. */
export function searchByTriples(
  words: readonly string[],
): (word: string) => { row: number; overlap: number }[] {
  const numbers = new Map<string, number>();
  const numberOf = (triple: string): number =>
    numbers.get(triple) ?? numbers.set(triple, numbers.size).size - 1;
  const ngrams = words.map((word) => triplesOf(word).map(numberOf));
  const index = new NgramIndex(words.length, numbers.size, (row) => ngrams[row]);
  return (word) => {
    const triples = triplesOf(word);
    const known = triples.flatMap((triple) => numbers.get(triple) ?? []);
    const found: { row: number; overlap: number }[] = [];
    index.tally(
      known.map((ngram) => index.rowsWith(ngram)),
      (row, shared) =>
        found.push({ row, overlap: (2 * shared) / (triples.length + ngrams[row].length) }),
    );
    return found;
  };
}
