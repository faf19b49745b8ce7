import type { Cognate } from "../../extras/decipherment/cognate-mining";
import { alignLetters } from "../../extras/decipherment/align-letters";
import { maxAlignment, type LetterPair } from "../../lib/letters/similarity/matchers";
import { InputError } from "../../lib/core/errors";
import { loadCorpus, type CorpusColumn } from "../../extras/readers/load-corpus";
import { loadDictionary } from "../../extras/readers/load-dictionary";
import type { Provenance } from "../../lib/core/provenance";
import type { Corpus, WordPair } from "../../lib/core/language-data";
import { checkFiles, encodingOf, type EncodingFlags } from "./files";

export interface AlignFlags extends EncodingFlags {
  method: "best" | "bert" | "frozen-bert";
  blind?: boolean;
  hints?: string;
  keepAccents?: boolean;
  tokens?: number;
  seed?: number;
  columns?: CorpusColumn[];
  sourceColumns?: CorpusColumn[];
  targetColumns?: CorpusColumn[];
  cache: boolean;
  json?: boolean;
}

interface Outcome {
  pairs: (LetterPair & { confidence?: number })[];
  confidence?: number;
  cognates?: Cognate[];
  provenance?: Provenance;
}

const COGNATES_SHOWN = 5;
const NOTHING = "∅";
/** A longer table mostly lists stray signs of other scripts. */
const LONG_TABLE = 100;

async function loadHints(flags: AlignFlags): Promise<WordPair[]> {
  if (flags.hints === undefined) return [];
  const pairs = await loadDictionary(flags.hints, { encoding: encodingOf(flags.hints, flags) });
  return pairs.map(([source, target]) => [source, target === NOTHING ? "" : target]);
}

async function align([source, target]: Corpus[], flags: AlignFlags): Promise<Outcome> {
  const { method, blind, keepAccents, tokens, seed, cache } = flags;
  if (method === "best") {
    const hints = await loadHints(flags);
    const alignment = await alignLetters(source, target, {
      blind,
      keepAccents,
      hints,
      seed,
      cache,
    });
    const { pairs, confidence, cognates, provenance } = alignment;
    return { pairs, confidence, cognates, provenance };
  }
  // Only BERT needs tfjs, which is slow to load.
  const { trainCharBert } = await import("../../lib/letters/bert/train.js");
  const { trainFrozenBert } = await import("../../extras/decipherment/frozen-bert.js");
  const { characterSimilarity } = await import("../../lib/letters/similarity/cosines.js");
  const train = method === "bert" ? trainCharBert : trainFrozenBert;
  const model = await train([source, target], { tokens, seed, cache });
  const similarity = characterSimilarity(model, { layer: method === "bert" ? 1 : "table" });
  return { pairs: maxAlignment(similarity), provenance: model.provenance };
}

function describe({ pairs, confidence, cognates }: Outcome): string[] {
  const shown = pairs.filter((pair) => pairs.length <= LONG_TABLE || pair.confidence !== 0);
  const hidden = pairs.length - shown.length;
  const rows = shown.map(({ source, target, score, confidence }) =>
    [source, target || NOTHING, score.toFixed(2), confidence?.toFixed(2)]
      .filter(Boolean)
      .join("\t"),
  );
  if (confidence === undefined || !cognates) return ["source\ttarget\tcosine", ...rows];
  const examples = cognates
    .slice(0, COGNATES_SHOWN)
    .map((pair) => `  ${pair.source} – ${pair.target}`);
  return [
    "source\ttarget\tscore\tconfidence",
    ...rows,
    "",
    ...(hidden > 0 ? [`${hidden} letters with no evidence are left out. --json lists them.`] : []),
    `Confidence ${confidence.toFixed(2)}, from ${cognates.length} pairs of words spelled alike`,
    ...examples,
  ];
}

export async function runAlign(source: string, target: string, flags: AlignFlags): Promise<void> {
  const { method, keepAccents } = flags;
  if (flags.tokens !== undefined && method === "best") {
    throw new InputError(`--tokens has no effect with --method ${method}.`);
  }
  if (flags.hints !== undefined && method !== "best") {
    throw new InputError(`--hints has no effect with --method ${method}.`);
  }
  await checkFiles([source, target, flags.hints], [], flags);
  const corpora: Corpus[] = [];
  for (const [side, name] of [source, target].entries()) {
    const columns = [flags.sourceColumns, flags.targetColumns][side] ?? flags.columns;
    const encoding = encodingOf(name, flags);
    corpora.push(await loadCorpus(name, { foldAccents: !keepAccents, encoding, columns }));
  }
  const outcome = await align(corpora, flags);
  const [sourceWords, targetWords] = corpora.map(({ words }) => words.length);
  const report = { method, sourceWords, targetWords, ...outcome };
  console.log(flags.json ? JSON.stringify(report) : describe(outcome).join("\n"));
}
