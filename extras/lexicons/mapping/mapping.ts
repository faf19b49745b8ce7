// The paper's mapping, wrapped: more ways to retrieve, confidences, and a person's corrections.
import { resultCache } from "../../../lib/core/cache";
import { noVector } from "../../../lib/core/embeddings";
import type { TaskOptions } from "../../../lib/core/host";
import type { Embeddings } from "../../../lib/core/language-data";
import { parseOptions } from "../../../lib/core/options";
import { startEngine } from "../../../lib/engine/backend";
import * as plain from "../../../lib/words/mapping/mapping";
import type { RetrievalRule, Retriever } from "../../../lib/words/mapping/retrieval";
import { checkFeatures } from "../own-features";
import type { Corrections } from "./corrections";
import { openRetriever, type Retrieval, type Translation } from "./retrieval";
import type { Training } from "./training";
import { Verdicts } from "./verdicts";

/** What `createMapping` takes. */
export interface MappingParts extends Omit<plain.MappingParts, "retrieval" | "training"> {
  /** Default: the dot product. */
  retrieval?: Retrieval | RetrievalRule;
  training?: Training;
  /** They overrule the retrieval and the identity rule. */
  corrections?: Corrections;
}

/** A source word with its first translation. */
export interface LexiconEntry extends plain.LexiconEntry, Omit<Translation, "word"> {}

/**
 * Two vocabularies, the way of each into one space, and a way to rank translations there. What
 * `selfLearn` gives is one too. Change a part with `createMapping`, and not in place.
 */
export interface Mapping extends plain.SharedSpace, Pick<plain.Mapping, "mapped" | "mapVectors"> {
  readonly retrieval: Retrieval;
  readonly training?: Training;
  readonly corrections?: Corrections;
  /** The best targets of a source word. Throws if the word has no vector, and no accepted translation. */
  translate(word: string, options?: plain.TranslateOptions): Translation[];
  /** Faster than a call for each word. A word with no vector gets no translations. */
  translateAll(words: readonly string[], options?: plain.TranslateOptions): Translation[][];
  /** Every source word, and any other that has an accepted pair, with the translation that `evaluate` would score. */
  lexicon(options?: TaskOptions & { identity?: boolean }): Promise<LexiconEntry[]>;
}

const cache = resultCache("translations", module);

class WrappedMapping implements Mapping {
  readonly source: Embeddings;
  readonly target: Embeddings;
  readonly transforms: Mapping["transforms"];
  readonly retrieval: Retrieval;
  readonly training?: Training;
  readonly corrections?: Corrections;
  readonly #inner: plain.Mapping;
  readonly #verdicts: Verdicts;

  constructor({ retrieval = { kind: "dot" }, training, corrections, ...space }: MappingParts) {
    if (typeof retrieval === "function" || retrieval.kind === "dot" || retrieval.kind === "rule") {
      this.#inner = new plain.Mapping({ ...space, retrieval });
      this.retrieval = this.#inner.retrieval;
    } else {
      const open = (inner: plain.Mapping): Retriever =>
        openRetriever(retrieval, inner.mapped("target"));
      this.#inner = new plain.Mapping(space, { open, retrieval, cache });
      this.retrieval = retrieval;
    }
    this.source = space.source;
    this.target = space.target;
    this.transforms = this.#inner.transforms;
    this.training = training;
    this.corrections = corrections;
    this.#verdicts = new Verdicts(corrections, space);
  }

  translate(word: string, options?: plain.TranslateOptions): Translation[] {
    const [found] = this.translateAll([word], options);
    if (found.length === 0 && !this.source.words.includes(word)) throw noVector(this.source, word);
    return found;
  }

  translateAll(words: readonly string[], options: plain.TranslateOptions = {}): Translation[][] {
    const { k, identity } = parseOptions("translate", plain.translateOptions, options);
    const { rejected } = this.#verdicts;
    const spare = words.reduce((most, word) => Math.max(most, rejected.get(word)?.length ?? 0), 0);
    return this.#inner
      .translateAll(words, { k: k + spare, identity })
      .map((found, at) => this.#verdicts.apply(words[at], found).slice(0, k));
  }

  async lexicon(options: TaskOptions & { identity?: boolean } = {}): Promise<LexiconEntry[]> {
    const entries = await this.#inner.lexicon(options);
    const { accepted, rejected } = this.#verdicts;
    const checked = [...accepted.keys(), ...rejected.keys()];
    if (checked.length === 0) return entries;
    const bySource = new Map(entries.map((entry) => [entry.source, entry]));
    this.translateAll(checked, { identity: options.identity }).forEach((found, at) => {
      bySource.delete(checked[at]);
      for (const { word, ...scores } of found)
        bySource.set(checked[at], { source: checked[at], target: word, ...scores });
    });
    const words = new Set([...this.source.words, ...accepted.keys()]);
    return [...words].flatMap((word) => bySource.get(word) ?? []);
  }

  mapped(side: plain.Side): Embeddings {
    return this.#inner.mapped(side);
  }

  mapVectors(...given: Parameters<Mapping["mapVectors"]>): Embeddings {
    return this.#inner.mapVectors(...given);
  }
}

/** `createMapping` for vectors that are checked already, once the engine runs. */
export const wrapMapping = (parts: MappingParts): Mapping => new WrappedMapping(parts);

/**
 * A mapping from its parts. With no transforms, it opens vectors that another tool has mapped.
 * `createMapping({ ...mapping, retrieval })` changes one part of an existing mapping.
 */
export async function createMapping(parts: MappingParts): Promise<Mapping> {
  plain.checkParts(parts);
  const { retrieval } = parts;
  if (typeof retrieval === "object" && retrieval.kind === "rerank") checkFeatures(retrieval);
  await startEngine();
  return wrapMapping(parts);
}
