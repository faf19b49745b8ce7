import type { Command } from "commander";
import { wholeNumber } from "./arguments";
import {
  checkFiles,
  encodingOf,
  encodingOption,
  isStandardOutput,
  type EncodingFlags,
} from "./files";

interface Flags extends EncodingFlags {
  out: string;
  json?: boolean;
}

async function runVectors(text: string, { out, json, ...options }: Flags): Promise<void> {
  const { trainVectors } = await import("../../extras/lexicons/train-vectors.js");
  const { saveEmbeddings, VECTOR_FORM } = await import("../../lib/io/formats/vector-writer.js");
  await checkFiles([text], [[out, VECTOR_FORM]], options);
  const vectors = await trainVectors(text, { ...options, encoding: encodingOf(text, options) });
  await saveEmbeddings(out, vectors);
  const [words, width] = [vectors.words.length, vectors.width];
  const print = isStandardOutput(out) ? console.error : console.log;
  print(
    json
      ? JSON.stringify({ words, width, out })
      : `Wrote ${words} vectors of width ${width} to ${out}.`,
  );
}

export function addVectors(program: Command): void {
  program
    .command("vectors")
    .description("Train word vectors with subwords on a text, by fastText.")
    .argument("<text>", "running text, best a million words or more")
    .requiredOption("--out <file>", "write the vectors as word2vec text")
    .option("--width <numbers>", "of each vector (default: 100)", wholeNumber)
    .option(
      "--epochs <count>",
      "passes over the text (default: 5 to 25, by its length)",
      wholeNumber,
    )
    .option("--min-count <uses>", "rarer words get no vector (default: 5)", wholeNumber)
    .option("--threads <count>", "1 makes a run repeatable (default: all cores)", wholeNumber)
    .option("--seed <number>", "of the random choices (default: 0)", wholeNumber)
    .addOption(encodingOption())
    .option("--no-cache", "do not reuse an earlier run")
    .option("--json", "print one JSON object")
    .action(runVectors);
}
