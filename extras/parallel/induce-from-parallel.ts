import { z } from "zod";
import { resultCache, type CacheOptions } from "../../lib/core/cache";
import { rowsByWord } from "../../lib/core/embeddings";
import { warn, type TaskOptions } from "../../lib/core/host";
import type { Embeddings, WordPair } from "../../lib/core/language-data";
import { parseOptions, taskOptions } from "../../lib/core/options";
import { provenanceOf } from "../../lib/core/provenance";
import { runTask } from "../../lib/core/task";
import { spellingScorer, type EditModel } from "../respelling/edit-model";
import { CLEARLY_RELATED, folded, learnSpelling } from "../respelling/translation-spelling";
import { correctionsSchema, listedPairs, type Corrections } from "../lexicons/mapping/corrections";
import { meanConfidence } from "../lexicons/mapping/evaluation";
import { wrapMapping, type Mapping } from "../lexicons/mapping/mapping";
import type { Round, Training } from "../lexicons/mapping/training";
import type { Retrieval } from "../lexicons/mapping/retrieval";
import { rowPairs } from "../../lib/words/mapping/seeds";
import { isAligned } from "./alignment-check";
import { rateLinks } from "./link-confidence";
import { PairTable } from "./pair-table";
import { countLinks, IDENTICAL_BONUS } from "./word-alignment";
import type { ParallelText, Sentences } from "./parallel-text";

/** Options of `induceFromParallel`. */
export interface ParallelLexiconOptions extends TaskOptions, CacheOptions {
  /** Passes of EM over the text. Default: 6, or 4 past 200,000 lines. */
  rounds?: number;
  /** False gives no bonus to words that are spelled alike. Default: true. */
  spelling?: boolean;
  /** Pairs that you have checked. They steer the aligner, and the mapping never overrules them. */
  corrections?: Corrections;
}

const schema = taskOptions.extend({
  rounds: z.int().min(2).optional(),
  spelling: z.boolean().default(true),
  corrections: correctionsSchema.optional(),
  cache: z.boolean().optional(),
  cacheKey: z.string().optional(),
});
type Settings = { rounds: number; spelling: boolean; corrections?: Corrections };
const cached = resultCache("parallel", module);

/** A pair with fewer links is forgotten between passes. */
const NEGLIGIBLE = 0.005;
/** Spelling is learned after this pass, and scored for the pairs with this many links. */
const SPELLING = { after: 2, links: 0.01 };
const ACCEPTED_BONUS = 100;
const MANY_LINES = 200_000;

const withoutVectors = ({ name, words }: Sentences): Embeddings => {
  return { name, words, width: 0, vectors: new Float32Array(0) };
};

async function addSpelling(
  { source, target }: ParallelText,
  table: PairTable,
  signal?: AbortSignal,
): Promise<EditModel | undefined> {
  const { sources, targets, counts, bonuses } = table;
  const slots = table.slots(Infinity, SPELLING.links);
  const dice = (slot: number): number =>
    counts[slot] / (2 + source.counts[sources[slot]] + target.counts[targets[slot]]);
  const surest = slots.filter((slot) => dice(slot) > 0.05).sort((a, b) => dice(b) - dice(a));
  const model = await learnSpelling(
    surest.map((slot): WordPair => [source.words[sources[slot]], target.words[targets[slot]]]),
    signal,
  );
  if (!model) return undefined;
  const score = spellingScorer(model, source.words.map(folded), target.words.map(folded));
  for (const slot of slots) {
    if (source.words[sources[slot]] === target.words[targets[slot]]) continue;
    bonuses[slot] =
      IDENTICAL_BONUS / (1 + Math.exp(CLEARLY_RELATED - score(sources[slot], targets[slot])));
  }
  return model;
}

async function align(
  text: ParallelText,
  { rounds, spelling, corrections }: Settings,
  task: TaskOptions,
): Promise<{ retrieval: Retrieval; history: Round[]; collapsed: boolean }> {
  const [source, target] = [text.source, text.target].map(withoutVectors);
  const [table, rows] = [new PairTable(), rowsByWord(target.words)];
  const twins = Int32Array.from(source.words, (word) => (spelling ? (rows.get(word) ?? -1) : -1));
  const [accepted, rejected] = [corrections?.accepted, corrections?.rejected].map((pairs) =>
    rowPairs(source, target, listedPairs(pairs, [source, target])),
  );
  function steer({ sources, targets }: typeof accepted, bonus: number): void {
    table.reserve(sources.length);
    sources.forEach((from, at) => {
      const slot = table.insert(from, targets[at]);
      table.bonuses[slot] = bonus;
      table.counts[slot] += 2 * NEGLIGIBLE;
    });
  }
  const [lines, started] = [text.source.starts.length - 1, performance.now()];
  const history: Round[] = [];
  let editModel: EditModel | undefined;
  await runTask({ label: "Aligning words", total: rounds * lines }, task, async (report) => {
    for (let round = 0; round < rounds; round++) {
      if (spelling && round === SPELLING.after)
        editModel = await addSpelling(text, table, task.signal);
      steer(accepted, ACCEPTED_BONUS);
      steer(rejected, -1);
      const advance = (line: number): Promise<void> => report(round * lines + line);
      const links = await countLinks(text, table, { isFirst: round === 0, twins, advance });
      table.turnOver(NEGLIGIBLE);
      const [objective, seconds] = [
        links / text.source.tokens.length,
        (performance.now() - started) / 1000,
      ];
      history.push({ kind: "full", objective, scanned: source.words.length, seconds });
    }
  });
  const collapsed = !isAligned(text);
  return {
    retrieval: { ...rateLinks(text, table, twins, collapsed), editModel },
    history,
    collapsed,
  };
}

/**
 * A lexicon from a text and its translation, by a word aligner that also reads spelling. It needs no
 * vectors, and far less text than they do. The mapping translates, saves and evaluates as any other, but
 * has no vectors. Its `objective` is the share of source words that were linked, and it has `collapsed`
 * if its lines go together no better than lines taken at random.
 */
export async function induceFromParallel(
  text: ParallelText,
  options: ParallelLexiconOptions = {},
): Promise<Mapping & { training: Training }> {
  const parsed = parseOptions("induceFromParallel", schema, options);
  const { rounds = text.source.starts.length > MANY_LINES ? 4 : 6, spelling, corrections } = parsed;
  const settings = { rounds, spelling, corrections };
  const { retrieval, history, collapsed } = await cached({ text, settings }, options, () =>
    align(text, settings, options),
  );
  if (collapsed) {
    warn(
      "These lines share no more words than lines taken at random, so the lexicon is a guess. " +
        "Check that each line translates the line of the same number, or give more text.",
    );
  }
  const [source, target] = [text.source, text.target].map(withoutVectors);
  const [objective, before] = [history.at(-1)!.objective, history.at(-2)!.objective];
  const training = {
    ...{ seeds: 0, objective, history, converged: objective < 1.02 * before, collapsed },
    estimatedAccuracy: meanConfidence(wrapMapping({ source, target, retrieval })),
    provenance: provenanceOf({ rounds, spelling, seed: 0 }, text),
  };
  return Object.assign(wrapMapping({ source, target, retrieval, training, corrections }), {
    training,
  });
}
