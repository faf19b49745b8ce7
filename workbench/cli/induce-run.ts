import { checkSpaces, checkVectors, commonest, rowsByWord } from "../../lib/core/embeddings";
import { warn } from "../../lib/core/host";
import type { Dictionary, Embeddings } from "../../lib/core/language-data";
import { hasData } from "../../lib/io/datasets/catalogue";
import { loadDictionary } from "../../extras/readers/load-dictionary";
import { loadEmbeddings } from "../../extras/readers/load-embeddings";
import { loadParallel } from "../../extras/parallel/load-parallel";
import { createMapping } from "../../extras/lexicons/mapping/mapping";
import { restrictTargets } from "../../extras/glossaries/derived-mappings";
import { induceLexicon } from "../../extras/lexicons/induce-lexicon";
import type { InduceLexiconOptions } from "../../extras/lexicons/induction-options";
import type { Corrections } from "../../extras/lexicons/mapping/corrections";
import { coveredWords } from "../../lib/words/mapping/evaluation";
import { evaluate } from "../../extras/lexicons/mapping/evaluation";
import type { Mapping } from "../../extras/lexicons/mapping/mapping";
import { saveMapping } from "../../extras/lexicons/mapping/mapping-file";
import { induceFromParallel } from "../../extras/parallel/induce-from-parallel";
import { selfLearn } from "../../lib/words/self-learning";
import { trainVectors } from "../../extras/lexicons/train-vectors";
import { checkFiles, encodingOf, isGiven, writeEach } from "./files";
import { readCorrections, readWordList } from "./glossary-files";
import { adjustsScores, checkFlags, extendsVectors, type InduceFlags } from "./induce-flags";
import { outputsOf, printReport, writeOutputs } from "./induce-outputs";

type Seeds = InduceLexiconOptions["seeds"];

const SEED_RULES = ["numerals", "identical", "unsupervised"];

async function readSeeds(flags: InduceFlags): Promise<Seeds> {
  const { seeds, seedsColumns: columns = flags.columns } = flags;
  if (seeds === undefined || SEED_RULES.includes(seeds)) return seeds as Seeds;
  return hasData(seeds)
    ? loadDictionary(seeds, "dev")
    : loadDictionary(seeds, { encoding: encodingOf(seeds, flags), columns });
}

async function readTest(flags: InduceFlags): Promise<Dictionary | undefined> {
  const { test, testColumns: columns = flags.columns } = flags;
  if (test === undefined) return undefined;
  return hasData(test)
    ? loadDictionary(test, "test")
    : loadDictionary(test, { encoding: encodingOf(test, flags), columns });
}

/** Refuses a test that covers no word, and warns of one that the seeds give away. */
function checkTest(
  test: Dictionary,
  [source, target]: { words: string[] }[],
  given: Seeds[],
): void {
  const { gold } = coveredWords(test, rowsByWord(source.words), rowsByWord(target.words));
  const seeded = new Set(
    given.flatMap((pairs) => (Array.isArray(pairs) ? pairs.map(([word]) => word) : [])),
  );
  const shared = [...gold.keys()].filter((word) => seeded.has(word)).length;
  if (shared > 0) {
    warn(`${shared} of the ${gold.size} tested words are also seeds, which flatters the accuracy.`);
  }
}

async function learn(
  [source, target]: Embeddings[],
  { seeds, corrections }: Pick<InduceLexiconOptions, "seeds" | "corrections">,
  flags: InduceFlags,
): Promise<Mapping> {
  const { method, solver, maxRounds, maxMinutes, seed, cache } = flags;
  if (method === "best" || seeds === "unsupervised") {
    const { cutoff, supervised } = flags;
    return induceLexicon(source, target, {
      seeds,
      corrections,
      cutoff,
      selfLearning: !supervised,
      seed,
      cache,
    });
  }
  const mapping = await selfLearn(source, target, {
    seeds,
    extension: extendsVectors(method) ? (flags.extension ?? 1 / 8) : 0,
    similarity: adjustsScores(method) ? (flags.similarity ?? 1) : 0,
    k: flags.deletions,
    maxSeconds: maxMinutes && 60 * maxMinutes,
    solver,
    maxRounds,
    seed,
    cache,
  });
  // The paper's loop has no place for corrections, so they only overrule its answers.
  return corrections ? createMapping({ ...mapping, corrections }) : mapping;
}

async function readVectors(name: string, flags: InduceFlags): Promise<Embeddings> {
  const { limit, seed, cache } = flags;
  const encoding = encodingOf(name, flags);
  const stripTags = flags.stripPattern ?? flags.stripTags;
  if (!flags.text) return loadEmbeddings(name, { limit, encoding, stripTags });
  return commonest(await trainVectors(name, { encoding, seed, cache }), limit ?? Infinity);
}

async function fromVectors(
  names: string[],
  flags: InduceFlags,
  test?: Dictionary,
  corrections?: Corrections,
): Promise<Mapping> {
  const seeds = await readSeeds(flags);
  const [source, target] = [await readVectors(names[0], flags), await readVectors(names[1], flags)];
  if (flags.method === "best") [source, target].forEach(checkVectors);
  else checkSpaces(source, target);
  if (test) checkTest(test, [source, target], [seeds, corrections?.accepted]);
  return learn([source, target], { seeds, corrections }, flags);
}

async function fromParallel(
  names: string[],
  flags: InduceFlags,
  test?: Dictionary,
  corrections?: Corrections,
): Promise<Mapping> {
  const { languages, textColumns: columns, cache } = flags;
  const encoding = names.map((name) => encodingOf(name, flags));
  const text = await loadParallel(names, { encoding, languages, columns });
  if (test) checkTest(test, [text.source, text.target], [corrections?.accepted]);
  return induceFromParallel(text, { corrections, cache });
}

export async function runInduce(
  source: string,
  target: string | undefined,
  flags: InduceFlags,
): Promise<void> {
  const names = [source, target].filter(isGiven);
  checkFlags(names, flags);
  const lists = [flags.seeds, flags.test, flags.sourceWords, flags.targetWords];
  await checkFiles([...names, ...lists, ...(flags.corrections ?? [])], outputsOf(flags), flags);
  const [test, corrections] = [await readTest(flags), await readCorrections(flags)];
  const sourceWords = await readWordList(flags.sourceWords, flags);
  const targetWords = await readWordList(flags.targetWords, flags);

  const mapping = await (flags.parallel ? fromParallel : fromVectors)(
    names,
    flags,
    test,
    corrections,
  );
  await writeEach([flags.save, (path) => saveMapping(path, mapping)]);
  const restricted = targetWords ? restrictTargets(mapping, targetWords) : mapping;
  await writeOutputs({ mapping, restricted, sourceWords }, flags);
  printReport(mapping, test && evaluate(restricted, test, { identity: flags.identity }), flags);
}
