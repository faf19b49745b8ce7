import { z } from "zod";
import { resultCache, type Cached } from "../../core/cache";
import { InputError } from "../../core/errors";
import type { TaskOptions } from "../../core/host";
import { parseOptions } from "../../core/options";
import type { Provenance } from "../../core/provenance";
import { runTask } from "../../core/task";
import { takeRows } from "../../engine/algebra";
import { runningBuild, startEngine } from "../../engine/backend";
import { TILE_QUERIES } from "../../engine/neighbours";
import type { Embeddings } from "../../core/language-data";
import type { WordFeatures } from "./features";
import {
  byDotProduct,
  byRule,
  type Retrieval,
  type RetrievalRule,
  type Retriever,
  type Translation,
} from "./retrieval";
import { PooledRetriever } from "./retriever-pool";
import { applyTransform, widthAfter, type Transform } from "./transform";
import { asMatrix, checkVectors, noVector, rowsByWord } from "../../core/embeddings";

export type Side = "source" | "target";

/** The ways to run the loop: see the `solver` option of `selfLearn`. */
export type Solver = "exact" | "shortlist" | "sample";

/** One new W, and the dictionary induced from it. */
export interface Round {
  /**
   * "full": every source word got its best target of all, so the objective is the paper's.
   * "sample": so did a random sample of source words, and the objective is theirs.
   * "shortlist": source words chose among their candidates, so the objective is a lower bound.
   */
  kind: "full" | "sample" | "shortlist";
  objective: number;
  /** Source words that were scored against the whole target vocabulary. */
  scanned: number;
  /** Since the run began. */
  seconds: number;
}

/** How a mapping was learned. */
export interface Training {
  /** The number of seed pairs: 0 for a run that was given its first W. */
  seeds: number;
  /** Which of its solvers `selfLearn` ran. */
  solver: Solver;
  /** That of the last round: the total score of its pairs, per source word. */
  objective: number;
  history: Round[];
  /** False if a cap ended the run before its stopping rule did. */
  converged: boolean;
  /** Judged without gold data: see `diagnose`. */
  collapsed: boolean;
  provenance: Provenance;
}

/** What `createMapping` takes. */
export interface MappingParts {
  /** The vectors as they were given, before any transform. */
  source: Embeddings;
  target: Embeddings;
  /** What takes each side into the shared space. A side left out is there already. */
  transforms?: { source?: Transform; target?: Transform };
  /** Default: the dot product. */
  retrieval?: Retrieval | RetrievalRule;
  training?: Training;
}

/** The options of `translate` and `translateAll`. */
export interface TranslateOptions {
  /** How many translations, best first. Default: 1. */
  k?: number;
  /**
   * The identity rule: a word that the target vocabulary also holds is its own first translation,
   * with the score of the one that it displaces. Default: false.
   */
  identity?: boolean;
}

/** A source word with its first translation. */
export interface LexiconEntry {
  source: string;
  target: string;
  score: number;
}

export const translateOptions = z.strictObject({
  k: z.int().min(1).default(1),
  identity: z.boolean().default(false),
});

/** How a mapping searches. The `cache` is that of the module which holds `open`. */
interface Search {
  open(mapping: Mapping): Retriever;
  retrieval: object;
  cache: Cached;
}

const cached = resultCache("translations", module);
/** Fewer words are looked up sooner than a mapping is hashed. */
const WORDS_WORTH_CACHING = 500;

/** Caches what `search` finds for many words. `asked` is all else that this depends on. */
export function cachedSearch<T>(
  cache: Cached,
  { source, target, transforms, retrieval }: SharedSpace & { retrieval: object },
  asked: { words: readonly string[]; options?: object },
  search: (isForCache: boolean) => T,
): T | Awaited<T> {
  if (asked.words.length < WORDS_WORTH_CACHING) return search(false);
  return cache.short(
    { engine: runningBuild(), source, target, transforms, retrieval, asked },
    search,
  );
}

/**
 * Two vocabularies, the way of each into one space, and a way to rank translations there. It keeps
 * its index of the target between calls, so change a part with `createMapping`, and not in place.
 */
export class Mapping {
  readonly source: Embeddings;
  readonly target: Embeddings;
  readonly transforms: { source: Transform; target: Transform };
  readonly retrieval: Retrieval;
  readonly training?: Training;
  readonly #rows: Record<Side, Map<string, number>>;
  readonly #retriever: PooledRetriever;
  readonly #search: Search;

  /** Use `createMapping`, which starts the engine. `search` is for a retrieval that the paper lacks. */
  constructor(parts: MappingParts, search?: Search) {
    const { source, target, transforms = {}, retrieval = { kind: "dot" }, training } = parts;
    this.source = source;
    this.target = target;
    this.transforms = { source: transforms.source ?? [], target: transforms.target ?? [] };
    this.retrieval =
      typeof retrieval === "function" ? { kind: "rule", rule: retrieval } : retrieval;
    this.training = training;
    this.#rows = { source: rowsByWord(source.words), target: rowsByWord(target.words) };
    const from = widthAfter(this.transforms.source, source.width);
    const to = widthAfter(this.transforms.target, target.width);
    if (from !== to) {
      throw new InputError(
        `The transforms should take vectors of widths ${source.width} and ${target.width} to one ` +
          `width, but give ${from || "none"} and ${to || "none"}.`,
      );
    }
    this.#search = search ?? { open: openRetriever, retrieval: this.retrieval, cache: cached };
    this.#retriever = new PooledRetriever(() => this.#search.open(this), target.words.length * to);
  }

  /** The best targets of a source word. Throws if the word has no vector. */
  translate(word: string, options: TranslateOptions = {}): Translation[] {
    if (!this.#rows.source.has(word)) throw noVector(this.source, word);
    return this.translateAll([word], options)[0];
  }

  /** Faster than a call for each word. A word with no vector gets no translations. */
  translateAll(words: readonly string[], options: TranslateOptions = {}): Translation[][] {
    return this.#cached(
      words,
      parseOptions("translate", translateOptions, options),
      (retriever) => {
        try {
          return this.#retrieve(retriever, words, options);
        } finally {
          this.#retriever.giveBack(retriever);
        }
      },
    );
  }

  /** Every source word with the translation that `evaluate` would score. */
  async lexicon(options: TaskOptions & { identity?: boolean } = {}): Promise<LexiconEntry[]> {
    const { words } = this.source;
    return this.#cached(words, { lexicon: true, identity: options.identity }, (retriever) =>
      runTask({ label: "Translating", total: words.length }, options, async (advance) => {
        const entries: LexiconEntry[] = [];
        for (let start = 0; start < words.length; start += TILE_QUERIES) {
          await advance(start);
          const block = words.slice(start, start + TILE_QUERIES);
          this.#retrieve(retriever, block, { identity: options.identity }).forEach((found, at) => {
            for (const { word, ...scores } of found)
              entries.push({ source: block[at], target: word, ...scores });
          });
        }
        return entries;
      }).finally(() => this.#retriever.giveBack(retriever)),
    );
  }

  /** One side's whole vocabulary in the shared space, ready for `saveEmbeddings`. */
  mapped(side: Side): Embeddings {
    return applyTransform(this[side], this.transforms[side]);
  }

  /**
   * Takes new vectors of one side's language into the shared space. A mapping learned with a
   * `features` function knows the features of its own words only, so pass that function again.
   */
  mapVectors(
    embeddings: Embeddings,
    options: { side?: Side; features?: WordFeatures } = {},
  ): Embeddings {
    const { side = "source", features } = options;
    const transform = this.transforms[side];
    if (embeddings.width !== this[side].width) {
      throw new InputError(
        `Expected vectors of width ${this[side].width}, but those of ${embeddings.name} have ${embeddings.width}.`,
      );
    }
    const needsFeatures =
      !features && transform.some((step) => step.kind === "extend" && step.table);
    const unknown = needsFeatures && embeddings.words.find((word) => !this.#rows[side].has(word));
    if (unknown) {
      throw new InputError(
        `${JSON.stringify(unknown)} is new to this mapping: pass the "features" function that it was learned with.`,
      );
    }
    return applyTransform(embeddings, transform, features);
  }

  /** `work` must give the retriever back. */
  #cached<T>(
    words: readonly string[],
    options: object,
    work: (retriever: Retriever) => T,
  ): T | Awaited<T> {
    const { cache, retrieval } = this.#search;
    return cachedSearch(cache, { ...this, retrieval }, { words, options }, (isForCache) => {
      // A kept index may be older than the key: a rule may have read a variable that has changed since.
      if (isForCache) this.#retriever.forget();
      return work(this.#retriever.borrow());
    });
  }

  #retrieve(
    retriever: Retriever,
    words: readonly string[],
    options: TranslateOptions,
  ): Translation[][] {
    const { k, identity } = parseOptions("translate", translateOptions, options);
    const known = words.filter((word) => this.#rows.source.has(word));
    const rows = known.map((word) => this.#rows.source.get(word)!);
    const given = {
      ...this.source,
      words: known,
      vectors: takeRows(asMatrix(this.source), rows).data,
    };
    const vectors = asMatrix(applyTransform(given, this.transforms.source));
    const found = retriever.translate({ words: known, rows, vectors }, k);
    let next = 0;
    return words.map((word) => {
      if (!this.#rows.source.has(word)) return [];
      const ranked = found[next++];
      return identity && this.#rows.target.has(word) ? identityFirst(word, ranked) : ranked;
    });
  }
}

/** What a mapping does to vectors, whatever its retrieval. */
export type SharedSpace = Pick<Mapping, "source" | "target" | "transforms">;

function openRetriever(mapping: Mapping): Retriever {
  const [{ retrieval }, target] = [mapping, mapping.mapped("target")];
  if (retrieval.kind === "dot") return byDotProduct(target.words, asMatrix(target));
  if (retrieval.kind === "rule") return byRule(retrieval.rule, mapping.mapped("source"), target);
  throw new InputError(
    `The retrieval should be { kind: "dot" } or a function, but its kind is "${retrieval["kind"]}".`,
  );
}

function checkFinite(data: unknown, name: string): void {
  if (typeof data === "number" && !Number.isFinite(data)) {
    throw new InputError(`Expected finite numbers, but ${name} holds ${data}.`);
  }
  if (data instanceof Float32Array) {
    const wrong = data.find((value) => !Number.isFinite(value));
    checkFinite(wrong, name);
  } else if (typeof data === "object" && data !== null) {
    const nameOf = (key: string): string => (Array.isArray(data) ? name : `${name}.${key}`);
    for (const [key, part] of Object.entries(data)) checkFinite(part, nameOf(key));
  }
}

/** One NaN would give translations that look like any others. */
export function checkParts(
  parts: Pick<MappingParts, Side | "transforms"> & { retrieval?: unknown },
): void {
  [parts.source, parts.target].forEach(checkVectors);
  checkFinite(parts.transforms, "transforms");
  checkFinite(parts.retrieval, "retrieval");
}

/**
 * A mapping from its parts. With no transforms, it opens vectors that another tool has mapped.
 * `createMapping({ ...mapping, retrieval })` changes one part of an existing mapping.
 */
export async function createMapping(parts: MappingParts): Promise<Mapping> {
  checkParts(parts);
  await startEngine();
  return new Mapping(parts);
}

/** The word itself takes the score of the translation that it displaces, so scores still fall. */
export function identityFirst(word: string, ranked: Translation[]): Translation[] {
  if (ranked[0]?.word === word) return ranked;
  const own = {
    ...ranked.find((found) => found.word === word),
    word,
    score: ranked[0]?.score ?? 0,
  };
  return [own, ...ranked.filter((found) => found.word !== word)].slice(
    0,
    Math.max(1, ranked.length),
  );
}
