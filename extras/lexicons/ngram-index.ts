/** A gram is three of four neighbouring letters, so that one wrong letter spares some grams. */
const SHAPES = [
  [1, 2],
  [1, 3],
  [2, 3],
];
/** Only the start of a word is indexed: cognates share stems, and common endings would swamp them. */
const POSITIONS = 8;
/** A gram of more words than this says little, and skipping it bounds the cost of a search. */
const COMMON_GRAM = 400;
const GRAM_BITS = 16;
const BOUNDARY = -1;

/** Words indexed by gram, and within a gram by where it stands. */
export interface GramIndex {
  starts: Int32Array;
  words: Int32Array;
  /** Scratch, by word. */
  votes: Uint8Array;
  voted: Int32Array;
}

/** `classes` gives one number to the letters that may stand for each other. */
function forEachGram(
  word: number[],
  classes: number[],
  visit: (slot: number, position: number) => void,
): void {
  for (let position = 0; position < POSITIONS; position++) {
    const first = position === 0 ? BOUNDARY : classes[word[position - 1]];
    for (const shape of SHAPES) {
      if (position + shape[1] > word.length) return;
      const second = classes[word[position + shape[0] - 1]];
      const third = classes[word[position + shape[1] - 1]];
      const gram = Math.imul((first << 20) | (second << 10) | third, 0x9e3779b1);
      visit((gram >>> (32 - GRAM_BITS)) * POSITIONS + position, position);
    }
  }
}

export function indexGrams(spelled: number[][], classes: number[]): GramIndex {
  const starts = new Int32Array(2 ** GRAM_BITS * POSITIONS + 1);
  for (const word of spelled) forEachGram(word, classes, (slot) => starts[slot]++);
  for (let slot = 1; slot < starts.length; slot++) starts[slot] += starts[slot - 1];
  const words = new Int32Array(starts[starts.length - 1]);
  spelled.forEach((word, n) => forEachGram(word, classes, (slot) => (words[--starts[slot]] = n)));
  const size = spelled.length;
  return { starts, words, votes: new Uint8Array(size), voted: new Int32Array(size) };
}

/** Up to `count` indexed words that share most grams with `word`, at most one place apart. */
export function nearestWords(
  { starts, words, votes, voted }: GramIndex,
  word: number[],
  classes: number[],
  count: number,
): number[] {
  let size = 0;
  forEachGram(word, classes, (slot, position) => {
    const end = starts[position + 1 < POSITIONS ? slot + 2 : slot + 1];
    const start = starts[position > 0 ? slot - 1 : slot];
    if (end - start > COMMON_GRAM) return;
    for (let entry = start; entry < end; entry++) {
      if (votes[words[entry]]++ === 0) voted[size++] = words[entry];
    }
  });
  const nearest: number[] = [];
  const scores: number[] = [];
  let toBeat = 1;
  for (let n = 0; n < size; n++) {
    const score = votes[voted[n]];
    votes[voted[n]] = 0;
    if (score <= toBeat) continue;
    let place = Math.min(nearest.length, count - 1);
    for (; place > 0 && scores[place - 1] < score; place--) {
      nearest[place] = nearest[place - 1];
      scores[place] = scores[place - 1];
    }
    nearest[place] = voted[n];
    scores[place] = score;
    if (nearest.length === count) toBeat = scores[count - 1];
  }
  return nearest;
}
