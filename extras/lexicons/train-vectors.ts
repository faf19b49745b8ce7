// Word vectors from raw text, by the fastText program itself (Bojanowski et al. 2017).
import { createHash } from "node:crypto";
import { appendFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { z } from "zod";
import { resultCache, type CacheOptions } from "../../lib/core/cache";
import { selectWords } from "../../lib/core/embeddings";
import { InputError } from "../../lib/core/errors";
import { warn, type TaskOptions } from "../../lib/core/host";
import type { Embeddings } from "../../lib/core/language-data";
import { parseOptions, taskOptions } from "../../lib/core/options";
import { locate } from "../readers/locate";
import { LIMITS } from "../readers/limits";
import { readRecords } from "../readers/records";
import { textRecords } from "../readers/text-records";
import { readVectors } from "../readers/vector-file";
import { afterSample } from "../text/text-sample";
import { wordSplitter } from "../text/word-splitting";
import { runFastText } from "./fasttext";

/** Options of `trainVectors`. */
export interface VectorOptions extends TaskOptions, CacheOptions {
  /** Default: "utf-8". */
  encoding?: string;
  /** Default: 100. */
  width?: number;
  /** Passes over the text. Default: from 5 to 25, so that about 20 million words are read. */
  epochs?: number;
  /** Rarer words get no vector. Default: 5. */
  minCount?: number;
  /** Only with 1 does a `seed` give the same vectors again. Default: all cores. */
  threads?: number;
  /** From 0 to 2,000,000,000. Default: 0. */
  seed?: number;
}

const count = z.int().min(1);
const schema = taskOptions.extend({
  encoding: z.string().optional(),
  width: count.min(2).max(1000).default(100),
  epochs: count.optional(),
  minCount: count.default(5),
  threads: count.default(availableParallelism),
  seed: z.int().min(0).max(2e9).default(0),
  cache: z.boolean().optional(),
  cacheKey: z.string().optional(),
});
const cached = resultCache("vectors", module);

/** A third of this gave no usable lexicon: see docs/results.md. */
const ENOUGH_WORDS = 1_000_000;
const LEAST_VOCABULARY = 10;

/** Copies a text as fastText reads one, with spaces between its words. */
async function tokenise(
  path: string,
  copy: string,
  options: VectorOptions,
): Promise<{ words: number; counts: number[]; hash: string }> {
  const [hash, counts] = [createHash("sha256"), new Map<string, number>()];
  let [words, sentences] = [0, ""];
  function flush(): void {
    appendFileSync(copy, sentences);
    hash.update(sentences);
    sentences = "";
  }
  function add(tokens: string[]): void {
    words += tokens.length;
    if (counts.size < LIMITS.entries)
      for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
    if (tokens.length > 0) sentences += `${tokens.join(" ")}\n`;
    if (sentences.length > 1_000_000) flush();
  }
  const texts = afterSample<number>((sample) => {
    const { tokensOf } = wordSplitter(sample);
    return (text) => add(tokensOf(text));
  });
  await readRecords(path, options, LIMITS.corpusLine, (lines) =>
    textRecords(path, lines, texts.add),
  );
  texts.end();
  flush();
  return { words, counts: [...counts.values()], hash: hash.digest("hex") };
}

/**
 * Trains skip-gram vectors with subwords on a file of running text, read in lower case. The first call
 * installs fastText from conda-forge into the private folder. A text of under a million words is warned of.
 */
export async function trainVectors(
  source: string,
  options: VectorOptions = {},
): Promise<Embeddings> {
  const { width, minCount, threads, seed, ...given } = parseOptions(
    "trainVectors",
    schema,
    options,
  );
  const [path, name] = [locate("text", source), basename(source)];
  const folder = await mkdtemp(join(tmpdir(), "ortholab-vectors-"));
  try {
    const [input, output] = [join(folder, "text"), join(folder, "model")];
    const { words, counts, hash } = await tokenise(path, input, options);
    const vocabulary = counts.filter((uses) => uses >= minCount).length;
    const advice =
      "With a translation of the text, a far shorter one will do: use induce --parallel.";
    if (vocabulary < LEAST_VOCABULARY) {
      throw new InputError(
        `${name} is too little text for vectors: of its ${words} words, ${vocabulary} occur ${minCount} times or more. ${advice}`,
      );
    }
    if (words < ENOUGH_WORDS) {
      warn(
        `${name} has ${words} words, which is too little text for good vectors: expect a lexicon to need millions. ${advice}`,
      );
    }
    const epoch = given.epochs ?? Math.min(25, Math.max(5, Math.round(2e7 / words)));
    const flags = {
      dim: width,
      epoch,
      minCount,
      thread: threads,
      // Its generator, minstd_rand, reads a seed of 0 as 1.
      seed: seed + 1,
      bucket: Math.min(2e6, 20 * vocabulary),
    };
    const trained = await cached({ hash, flags }, options, async () => {
      const args = Object.entries({ input, output, ...flags }).flatMap(([flag, value]) => [
        `-${flag}`,
        `${value}`,
      ]);
      const label = `Training vectors on ${name}`;
      await runFastText(["skipgram", ...args], { label, scratch: folder }, options);
      const all = { name, ...(await readVectors(`${output}.vec`, { signal: options.signal })) };
      return selectWords(
        all,
        all.words.filter((word) => word !== "</s>"),
      );
    });
    return { ...trained, name };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
