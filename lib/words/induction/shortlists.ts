import type { FloatMatrix } from "../../core/matrix";
import { dotRows, sliceRows } from "../../engine/algebra";
import { NeighbourIndex } from "../../engine/neighbours";
import type { Embeddings } from "../../core/language-data";
import { codePoints, sequenceDistance } from "../../spelling/edit-distance";
import { MAX_EDIT_LETTERS } from "../../spelling/edit-lattice";
import { spellingScorer, transliterate } from "../../spelling/edit-model";
import type { Queries } from "../mapping/retrieval";
import { asMatrix, rowsByWord } from "../../core/embeddings";
import { lookAlikeSearch, plain } from "./look-alikes";
import type { PairFeatures, Reranker } from "./reranker";
import { isFarRarer } from "./loanwords";

/** A source word's candidates: their rows in the target vocabulary, and their features. */
export interface Shortlist {
  targets: number[];
  features: PairFeatures[];
}

/** The commonest targets are searched apart, or rare forms of one word could fill the list. */
const COMMON_TARGETS = 20_000;
const NEAREST = 20;
const LOOK_ALIKES = 8;

/** The 100 keeps the very commonest words from standing far apart. */
const logRank = (row: number): number => Math.log(100 + row);
const lettersOf = (word: string): number[] => codePoints(word).slice(0, MAX_EDIT_LETTERS);

type Spelling = Pick<PairFeatures, "related" | "similarity">;
const UNRELATED: Spelling = { related: 0, similarity: 0 };

/** Draws up candidates and describes them. `target` is in the shared space. Dispose of it after. */
export class Shortlister {
  readonly #reranker: Reranker;
  readonly #vectors: FloatMatrix;
  readonly #tiers: { start: number; index: NeighbourIndex }[];
  readonly #rows: Map<string, number>;
  readonly #spellings: string[];
  readonly #lookAlikes?: (word: string, count: number) => number[];

  constructor(target: Embeddings, reranker: Reranker) {
    this.#reranker = reranker;
    this.#vectors = asMatrix(target);
    this.#rows = rowsByWord(target.words);
    this.#spellings = target.words.map(plain);
    this.#tiers = [0, COMMON_TARGETS]
      .filter((start) => start < target.words.length)
      .map((start) => {
        const tier = sliceRows(this.#vectors, start, start ? Infinity : COMMON_TARGETS);
        return { start, index: new NeighbourIndex(tier) };
      });
    if (reranker.spellingCandidates && reranker.editModel) {
      this.#lookAlikes = lookAlikeSearch(reranker.editModel, this.#spellings);
    }
  }

  /** Each list holds at least `least` targets, if there are so many. */
  list({ words, rows, vectors }: Queries, least = 1): Shortlist[] {
    const { hubness, rival, spellingCandidates } = this.#reranker;
    const nearest = this.#tiers.map(({ index }) => index.search(vectors, Math.max(least, NEAREST)));
    const strays = new Set(this.#reranker.strays);
    const spellings = words.map(plain);
    const compare = this.#comparer(spellings);
    return words.map((word, query) => {
      const found = new Set<number>();
      nearest.forEach(({ indices, k }, tier) => {
        for (const row of indices.subarray(query * k, (query + 1) * k)) {
          found.add(this.#tiers[tier].start + row);
        }
      });
      for (const row of this.#lookAlikes?.(spellings[query], LOOK_ALIKES) ?? []) found.add(row);
      const itself = this.#rows.get(word);
      if (spellingCandidates && itself !== undefined) found.add(itself);

      const own = [...found].filter((row) => !(strays.has(row) && isFarRarer(row, rows[query])));
      const targets = own.length >= least ? own : [...found];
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
          rarity: logRank(row),
          rankGap: Math.abs(logRank(row) - logRank(rows[query])),
        };
      });
      return { targets, features };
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
