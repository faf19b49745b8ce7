// Finds a word's likeliest respellings in a list without scoring every pair: the edit lattice is
// filled once for each prefix in a trie of the list, and only the likeliest prefixes go on.
import type { Random } from "../../lib/core/random";
import { END, GAP, NO_PIECE, spell, UNKNOWN_LETTER } from "./edit-lattice";
import { marginals, wordOdds, type Marginal } from "./edit-marginals";
import { editTable, type EditModel } from "./edit-model";

/** Nodes are prefixes, numbered level by level, so that a node's children lie side by side. */
export interface WordTrie {
  letters: string[];
  /** By node: its last letter, its first child, the word that ends there or -1, and the words below. */
  letter: Int32Array;
  firstChild: Int32Array;
  word: Int32Array;
  size: Int32Array;
}

/** A word b of the list, and P(a, b) / (P(a) P(b)) for the word a that was searched for. */
export interface Found {
  index: number;
  odds: number;
}

export interface Beam {
  /** How many prefixes of each length go on, and how many words are given. */
  width: number;
  count: number;
  /** Draws them by lot, and raises their odds so that sums stay unbiased (Duffield et al. 2007). */
  random?: Random;
}

/** A prefix this far behind the best of its length is dropped, even if the beam has room. */
const HOPELESS = 1e-5;

/** `spelled` holds the words as positions in `letters`. Of equal ones, the first is found. */
export function buildTrie(letters: string[], spelled: number[][]): WordTrie {
  const [letter, firstChild, word, size]: number[][] = [[0], [], [], []];
  let level = [[...spelled.keys()]];
  for (let depth = 0; level.length > 0; depth++) {
    const next: number[][] = [];
    for (const below of level) {
      const children: number[][] = [];
      for (const n of below) {
        if (depth < spelled[n].length) (children[spelled[n][depth]] ??= []).push(n);
      }
      firstChild.push(letter.length);
      word.push(below.find((n) => spelled[n].length === depth) ?? -1);
      size.push(below.length);
      children.forEach((words, last) => {
        letter.push(last);
        next.push(words);
      });
    }
    level = next;
  }
  firstChild.push(letter.length);
  const pack = (values: number[]): Int32Array => Int32Array.from(values);
  const nodes = { firstChild: pack(firstChild), word: pack(word), size: pack(size) };
  return { letters, letter: pack(letter), ...nodes };
}

/** The value that `count` others exceed, or 0 if there are no more than those. It reorders them. */
function cutOff(values: Float64Array, count: number): number {
  if (values.length <= count) return 0;
  for (let [low, high] = [0, values.length - 1]; low < high;) {
    const pivot = values[count];
    let [left, right] = [low, high];
    while (left <= right) {
      while (values[left] > pivot) left++;
      while (values[right] < pivot) right--;
      if (left > right) break;
      const swapped = values[left];
      values[left++] = values[right];
      values[right--] = swapped;
    }
    if (right < count) low = left;
    if (count < left) high = right;
  }
  return values[count];
}

/** What a search reads of a model, by the trie's letters and nodes. */
type Prepared = { source: Marginal } & Record<"pieces" | "pairs", Int32Array> &
  Record<"unfinished" | "prefixScale" | "wordScale", Float64Array>;

type Level = Record<"nodes" | "parents", Int32Array> & Record<"boosts" | "columns", Float64Array>;

function prepare({ letters, letter, firstChild, size }: WordTrie, model: EditModel): Prepared {
  const { targetPieces, weights, width } = editTable(model);
  const [source, target] = marginals(model);
  const pieces = Int32Array.from(letters, (one) => targetPieces.get(one) ?? UNKNOWN_LETTER);
  const numbers = new Map(letters.map((one, n) => [one, n]));
  const frequencies = new Map(model.targetLetters);
  const pairs = new Int32Array(letters.length ** 2).fill(NO_PIECE);
  // The odds of the edits that have read only the first of their two letters, and their marginal.
  const [unfinished, halfRead] = [new Float64Array(weights.length), new Float64Array(width)];
  for (const [[first, second], piece] of targetPieces) {
    if (!numbers.has(first) || !numbers.has(second)) continue;
    pairs[numbers.get(first)! * letters.length + numbers.get(second)!] = piece;
    const [column, frequency] = [targetPieces.get(first)!, frequencies.get(second)!];
    halfRead[column] += target.pieces[piece] * frequency;
    for (let row = 0; row < weights.length; row += width) {
      unfinished[row + column] += weights[row + piece] * frequency;
    }
  }
  // `wordOdds` along the trie. A prefix counts for all the words below it.
  const [own, parents, ended, prefixScale, wordScale] = [0, 1, 2, 3, 4].map(
    () => new Float64Array(letter.length),
  );
  own[0] = 1;
  for (let node = 0; node < letter.length; node++) {
    for (let child = firstChild[node]; child < firstChild[node + 1]; child++) {
      const one = pieces[letter[child]];
      const two = pairs[letter[node] * letters.length + letter[child]];
      own[child] = own[node] * target.pieces[one] + parents[node] * target.pieces[two];
      parents[child] = own[node];
      ended[child] = (ended[node] + own[node]) * target.endings[one];
      prefixScale[child] = size[child] / (own[child] + own[node] * halfRead[one]);
      wordScale[child] = 1 / (own[child] + ended[child]);
    }
  }
  return { source, pieces, pairs, unfinished, prefixScale, wordScale };
}

/** Gives a search of `trie`, best first. */
export function trieSearch(
  trie: WordTrie,
  model: EditModel,
  { width: beam, count, random }: Beam,
): (word: string) => Found[] {
  const { letters, letter, firstChild, word: wordAt } = trie;
  const { weights, width, sourcePieces } = editTable(model);
  const { source, pieces, pairs, unfinished, prefixScale, wordScale } = prepare(trie, model);
  // Local copies, since a compiler may turn each use of an import into a call.
  const [gap, end] = [GAP, END];
  // A prefix in the beam: its node, where its parent stands, and how far its odds were raised.
  const room = beam * letters.length;
  const level = (): Level => ({
    nodes: new Int32Array(room),
    parents: new Int32Array(room),
    boosts: new Float64Array(room),
    columns: new Float64Array(0),
  });
  const levels = [level(), level(), level()];
  const [masses, lots, scratch] = levels.map(() => new Float64Array(room));
  const kept = new Int32Array(beam);

  return (word) => {
    const a = spell(word, sourcePieces);
    const scale = 1 / (wordOdds(source, a) * model.stop);
    const n = (a.length >> 1) - 1;
    // Two zeros above each column of the lattice spare the inner loop its checks.
    const stride = n + 3;
    for (const one of levels) {
      if (one.columns.length < room * stride) one.columns = new Float64Array(room * stride);
    }
    let [before, last, next] = levels;
    before.columns.fill(0, 0, stride);
    last.columns.fill(0, 0, 2)[2] = 1;
    for (let i = 1; i <= n; i++) {
      last.columns[i + 2] = last.columns[i + 1] * weights[a[2 * i] * width + GAP];
    }
    [last.nodes[0], last.parents[0], last.boosts[0], kept[0]] = [0, 0, 1, 0];

    const found: Found[] = [];
    for (let live = 1; live > 0; [before, last, next] = [last, next, before]) {
      const [twoBack, oneBack, columns] = [before.columns, last.columns, next.columns];
      let made = 0;
      let most = 0;
      for (let k = 0; k < live; k++) {
        const parent = kept[k];
        const node = last.nodes[parent];
        const left = parent * stride + 2;
        const farLeft = last.parents[parent] * stride + 2;
        for (let child = firstChild[node]; child < firstChild[node + 1]; child++) {
          const one = pieces[letter[child]];
          const two = pairs[letter[node] * letters.length + letter[child]];
          const here = made * stride + 2;
          columns[here - 2] = columns[here - 1] = 0;
          let cell = 0;
          let ended = 0;
          let mass = 0;
          for (let i = 0; i <= n; i++) {
            const row = a[2 * i] * width;
            const diagonal = oneBack[left + i - 1];
            const arriving =
              diagonal * weights[row + one] +
              oneBack[left + i - 2] * weights[a[2 * i + 1] * width + one] +
              twoBack[farLeft + i - 1] * weights[row + two] +
              oneBack[left + i] * weights[(i === n ? end : gap) * width + one];
            columns[here + i] = cell = arriving + cell * weights[row + gap];
            ended = arriving + ended * weights[row + end];
            mass += cell + diagonal * unfinished[row + one];
          }
          const boost = last.boosts[parent];
          if (wordAt[child] >= 0)
            found.push({ index: wordAt[child], odds: ended * scale * wordScale[child] * boost });
          if (firstChild[child] === firstChild[child + 1]) continue;
          masses[made] = mass *= boost * prefixScale[child];
          scratch[made] = lots[made] = random ? mass / (1 - random.uniform()) : mass;
          most = Math.max(most, mass);
          next.nodes[made] = child;
          next.parents[made] = parent;
          next.boosts[made++] = boost;
        }
      }
      const least = Math.max(cutOff(scratch.subarray(0, made), beam), most * HOPELESS);
      live = 0;
      for (let at = 0; at < made; at++) {
        if (lots[at] <= least) continue;
        if (random && masses[at] < least) next.boosts[at] *= least / masses[at];
        kept[live++] = at;
      }
    }
    return best(found, count, random);
  };
}

function best(found: Found[], count: number, random?: Random): Found[] {
  const lots = found.map(({ odds }) => (random ? odds / (1 - random.uniform()) : odds));
  const least = cutOff(Float64Array.from(lots), count);
  // Ties at the cut-off stay, or a list of equally likely words would give none.
  const kept = found.filter((_, at) => lots[at] >= least);
  if (random) for (const one of kept) one.odds = Math.max(one.odds, least);
  return kept.sort((a, b) => b.odds - a.odds).slice(0, count);
}
