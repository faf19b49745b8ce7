import { z } from "zod";
import { InputError } from "../../core/errors";
import type { TaskOptions } from "../../core/host";
import { parseOptions } from "../../core/options";
import { runTask } from "../../core/task";
import { takeRows } from "../../engine/algebra";
import { TILE_QUERIES } from "../../engine/neighbours";
import type { Embeddings } from "../../core/language-data";
import type { WordFeatures } from "./features";
import { openRetriever, type Retrieval, type Retriever, type Translation } from "./retrieval";
import { applyTransform, widthAfter, type Transform } from "./transform";
import { asMatrix, rowsByWord } from "../../core/embeddings";

export type Side = "source" | "target";

/** One new W, and the dictionary induced from it. */
export interface Round {
  /**
   * "full": every source word got its best target of all, so the objective is the paper's.
   * "sample": so did a random sample of source words, and the objective is theirs.
   * "shortlist": source words chose among their candidates, so the objective is a lower bound.
   * "frequent": only the commonest words of each side took part, as in `induceLexicon`.
   */
  kind: "full" | "sample" | "shortlist" | "frequent";
  objective: number;
  /** Source words that were scored against the whole target vocabulary. */
  scanned: number;
  /** Since the run began. */
  seconds: number;
}

/** How a mapping was learned. */
export interface Training {
  /** The number of seed pairs. */
  seeds: number;
  /** That of the last round. */
  objective: number;
  history: Round[];
  /** False if a cap ended the run before its stopping rule did. */
  converged: boolean;
  /** Judged without gold data: see `diagnose`. */
  collapsed: boolean;
}

export interface MappingParts {
  /** The vectors as they were given, before any transform. */
  source: Embeddings;
  target: Embeddings;
  /** What takes each side into the shared space. A side left out is there already. */
  transforms?: { source?: Transform; target?: Transform };
  /** Default: the dot product. */
  retrieval?: Retrieval;
  training?: Training;
}

export interface TranslateOptions {
  /** How many translations, best first. Default: 1. */
  k?: number;
  /** The identity rule: a word that the target vocabulary also holds is its own first translation. */
  identity?: boolean;
}

export interface LexiconEntry {
  source: string;
  target: string;
  score: number;
  confidence?: number;
}

const schema = z.strictObject({
  k: z.int().min(1).default(1),
  identity: z.boolean().default(false),
});

/** Two vocabularies, the way of each into one space, and a way to rank translations there. */
export class Mapping {
  readonly source: Embeddings;
  readonly target: Embeddings;
  readonly transforms: { source: Transform; target: Transform };
  readonly retrieval: Retrieval;
  readonly training?: Training;
  readonly #rows: Record<Side, Map<string, number>>;
  readonly #open: typeof openRetriever;

  /** Use `createMapping`, which starts the engine and can `open` every kind of retrieval. */
  constructor(parts: MappingParts, open: typeof openRetriever = openRetriever) {
    const { source, target, transforms = {}, retrieval = { kind: "dot" }, training } = parts;
    this.#open = open;
    this.source = source;
    this.target = target;
    this.transforms = { source: transforms.source ?? [], target: transforms.target ?? [] };
    this.retrieval = retrieval;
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
  }

  /** The best targets of a source word. Throws if the word has no vector. */
  translate(word: string, options: TranslateOptions = {}): Translation[] {
    if (!this.#rows.source.has(word)) {
      const lower = word.toLowerCase();
      const hint = this.#rows.source.has(lower) ? ` It has ${JSON.stringify(lower)}.` : "";
      throw new InputError(`${this.source.name} has no vector for ${JSON.stringify(word)}.${hint}`);
    }
    return this.translateAll([word], options)[0];
  }

  /** Much faster than a call for each word. A word with no vector gets no translations. */
  translateAll(words: readonly string[], options: TranslateOptions = {}): Translation[][] {
    const retriever = this.#open(this.retrieval, this.mapped("target"));
    try {
      return this.#retrieve(retriever, words, options);
    } finally {
      retriever.dispose();
    }
  }

  /** Every source word with the translation that `evaluate` would score. */
  async lexicon(options: TaskOptions & { identity?: boolean } = {}): Promise<LexiconEntry[]> {
    const { words } = this.source;
    const retriever = this.#open(this.retrieval, this.mapped("target"));
    return runTask({ label: "Translating", total: words.length }, options, async (advance) => {
      const entries: LexiconEntry[] = [];
      for (let start = 0; start < words.length; start += TILE_QUERIES) {
        await advance(start);
        const block = words.slice(start, start + TILE_QUERIES);
        this.#retrieve(retriever, block, { identity: options.identity }).forEach(
          ([{ word, ...scores }], at) =>
            entries.push({ source: block[at], target: word, ...scores }),
        );
      }
      return entries;
    }).finally(() => retriever.dispose());
  }

  /** One side's whole vocabulary in the shared space. */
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

  #select(side: Side, words: string[]): { words: string[]; rows: number[]; vectors: Embeddings } {
    const rows = words.map((word) => this.#rows[side].get(word)!);
    const given = { ...this[side], words, vectors: takeRows(asMatrix(this[side]), rows).data };
    return { words, rows, vectors: applyTransform(given, this.transforms[side]) };
  }

  #retrieve(
    retriever: Retriever,
    words: readonly string[],
    options: TranslateOptions,
  ): Translation[][] {
    const { k, identity } = parseOptions("translate", schema, options);
    const known = this.#select(
      "source",
      words.filter((word) => this.#rows.source.has(word)),
    );
    const found = retriever.translate({ ...known, vectors: asMatrix(known.vectors) }, k);
    let next = 0;
    return words.map((word) => {
      if (!this.#rows.source.has(word)) return [];
      const ranked = found[next++];
      return identity && this.#rows.target.has(word) ? identityFirst(word, ranked) : ranked;
    });
  }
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
