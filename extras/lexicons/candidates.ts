// The candidate translations that the reranker chooses among, and their features.
import type { FloatMatrix } from "../../lib/core/matrix";
import { dotRows, sliceRows } from "../../lib/engine/algebra";
import { NeighbourIndex } from "../../lib/engine/neighbours";
import type { Embeddings } from "../../lib/core/language-data";
import { codePoints, sequenceDistance } from "../../lib/spelling/edit-distance";
import { MAX_EDIT_LETTERS } from "../respelling/edit-lattice";
import { spellingScorer, type EditModel } from "../respelling/edit-model";
import { searchByStart } from "./ngram-index";
import { transliterate } from "../respelling/transliteration";
import { folded } from "../respelling/translation-spelling";
import type { Queries } from "../../lib/words/mapping/retrieval";
import { asMatrix, rowsByWord } from "../../lib/core/embeddings";
import { endingsScore } from "./endings";
import { addOwnValues } from "./own-features";
import { weighted, type PairFeatures, type Reranker } from "./reranker";
import { towardBaseForms } from "./word-forms";

/** A source word's candidates: their rows in the target vocabulary, and their features. */
export interface Candidates {
  targets: number[];
  features: PairFeatures[];
  /** The next nearest targets. They do not compete, so that asking for more changes no answer. */
  further: number[];
}

/** The commonest targets are searched apart, or rare forms of one word could fill the list. */
const COMMON_TARGETS = 20_000;
const NEAREST = 20;
const SPELLED_ALIKE = 8;
/** Any language has its own way to say words as common as these. */
const COMMON_SOURCES = 1000;
const TIMES_RARER = 20;
/** About so many of the commonest words are function words. */
const FUNCTION_WORDS = 100;

/** The 100 keeps the very commonest words from standing far apart. */
const logRank = (row: number): number => Math.log(100 + row);
const tooRare = (source: number, target: number): number =>
  Math.max(0, Math.log((10 + target) / (10 + source))) / (1 + (source / FUNCTION_WORDS) ** 2);
const lettersOf = (word: string): number[] => codePoints(word).slice(0, MAX_EDIT_LETTERS);

type Spelling = Pick<PairFeatures, "related" | "similarity">;
const UNRELATED: Spelling = { related: 0, similarity: 0 };

/** A search for the rows of `targets` that start much as a source word would be respelled. */
export function spellingSearch(
  model: EditModel,
  targets: readonly string[],
): (word: string, count: number) => number[] {
  const search = searchByStart(targets);
  return (word, count) => search(transliterate(model, word), count);
}

const isFarRarer = (targetRow: number, sourceRow: number): boolean =>
  sourceRow < COMMON_SOURCES && targetRow + 1 > TIMES_RARER * (sourceRow + 1);

/** The rows of common source words that the target only quotes, as "the" does in Greek text. */
export function untranslatedRows(source: readonly string[], target: readonly string[]): number[] {
  const rows = rowsByWord(target);
  return source.slice(0, COMMON_SOURCES).flatMap((word, sourceRow) => {
    const row = rows.get(word);
    return row !== undefined && /\p{L}/u.test(word) && isFarRarer(row, sourceRow) ? [row] : [];
  });
}

/** Draws up candidates and describes them. `target` is in the shared space. Dispose of it after. */
export class CandidateIndex {
  readonly #reranker: Reranker;
  readonly #vectors: FloatMatrix;
  readonly #tiers: { start: number; index: NeighbourIndex }[];
  readonly #rows: Map<string, number>;
  readonly #words: readonly string[];
  readonly #spellings: string[];
  readonly #spelledAlike?: (word: string, count: number) => number[];

  constructor(target: Embeddings, reranker: Reranker) {
    this.#reranker = reranker;
    this.#vectors = asMatrix(target);
    this.#rows = rowsByWord(target.words);
    this.#words = target.words;
    this.#spellings = target.words.map(folded);
    this.#tiers = [0, COMMON_TARGETS]
      .filter((start) => start < target.words.length)
      .map((start) => {
        const tier = sliceRows(this.#vectors, start, start ? Infinity : COMMON_TARGETS);
        return { start, index: new NeighbourIndex(tier) };
      });
    if (reranker.spellingCandidates && reranker.editModel) {
      this.#spelledAlike = spellingSearch(reranker.editModel, this.#spellings);
    }
  }

  /** With `least`, each list also holds further targets, so that the two add up to so many. */
  list({ words, rows, vectors }: Queries, least = 1): Candidates[] {
    const { hubness, rival, spellingCandidates, ranks, weights, forms, endings, format1 } =
      this.#reranker;
    const nearest = this.#tiers.map(({ index }) => index.search(vectors, Math.max(least, NEAREST)));
    const untranslated = new Set(this.#reranker.untranslated);
    const spellings = words.map(folded);
    const compare = this.#comparer(spellings);
    const rankOf = (row: number): number => ranks?.[row] ?? row;
    return words.map((word, query) => {
      const nearestOf = (count: number): number[] =>
        nearest.flatMap(({ indices, k }, tier) =>
          Array.from(
            indices.subarray(query * k, query * k + Math.min(count, k)),
            (row) => this.#tiers[tier].start + row,
          ),
        );
      const found = new Set(nearestOf(NEAREST));
      for (const row of this.#spelledAlike?.(spellings[query], SPELLED_ALIKE) ?? []) found.add(row);
      const itself = this.#rows.get(word);
      if (spellingCandidates && itself !== undefined) found.add(itself);

      const isFunctionWord = !format1 && rows[query] < 2 * FUNCTION_WORDS;
      for (
        let row = 0;
        isFunctionWord && row < hubness.length && rankOf(row) < FUNCTION_WORDS;
        row++
      )
        found.add(row);

      const own = [...found].filter(
        (row) => !(untranslated.has(row) && isFarRarer(rankOf(row), rows[query])),
      );
      const targets = own.length > 0 ? own : [...found];
      const taken = new Set(targets.length < least ? targets : []);
      const further =
        targets.length < least ? nearestOf(least).filter((row) => !taken.has(row)) : [];
      const features = targets.map((row): PairFeatures => {
        const { related, similarity } = row === itself ? UNRELATED : compare(query, row);
        const cosine = dotRows(vectors, query, this.#vectors, row);
        return {
          cosine,
          hubness: hubness[row],
          rival: rival[row],
          identical: Number(row === itself),
          identicalCosine: row === itself ? cosine : 0,
          related,
          similarity,
          rarity: logRank(rankOf(row)),
          rankGap: Math.abs(logRank(rankOf(row)) - logRank(rows[query])),
          tooRare: tooRare(rows[query], rankOf(row)),
          baseForm: 0,
          endings: 0,
        };
      });
      if (this.#reranker.features) {
        const spelled = targets.map((row) => this.#words[row]);
        addOwnValues(this.#reranker, word, spelled, features);
      }
      if (forms && !forms.inflected[rows[query]]) {
        const scores = features.map((one) => weighted(weights, one));
        towardBaseForms(forms, targets, scores).forEach((shift, at) => {
          features[at].baseForm = shift;
        });
      }
      // Endings are learned on top of all the rest, so they come last.
      if (endings) {
        targets.forEach((row, at) => {
          features[at].endings = endingsScore(endings, word, this.#words[row]);
        });
      }
      return { targets, features, further };
    });
  }

  dispose(): void {
    for (const { index } of this.#tiers) index.dispose();
  }

  #comparer(sources: string[]): (source: number, target: number) => Spelling {
    const { editModel } = this.#reranker;
    if (!editModel) return () => UNRELATED;
    const logOdds = spellingScorer(editModel, sources, this.#spellings);
    const respelled = sources.map((word) => lettersOf(transliterate(editModel, word)));
    return (source, target) => {
      const [a, b] = [respelled[source], lettersOf(this.#spellings[target])];
      return {
        related: Math.log1p(Math.log1p(Math.exp(logOdds(source, target)))),
        similarity: (1 - sequenceDistance(a, b) / Math.max(a.length, b.length, 1)) ** 2,
      };
    };
  }
}
