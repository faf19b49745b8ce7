// Time and peak memory of each reader, at the usual size and at ten times it.
// Options: --scale X multiplies every size.
import { mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { InputError } from "../lib/core/errors";
import { writeAtomically } from "../lib/core/files";
import { measureApart } from "./measuring";
import {
  binaryVectors,
  frequencyList,
  runningText,
  textVectors,
  wordPairs,
} from "./readers/inputs";
import type { Loader, Reading } from "./readers/measure";

interface Case {
  reader: string;
  loader: Loader;
  /** The usual number of words or pairs. */
  size: number;
  content: (size: number) => Iterable<string | Uint8Array>;
  /** The same at both sizes, so the reading should cost the same too. */
  limit?: number;
}

const CASES: Case[] = [
  { reader: ".vec", loader: "loadEmbeddings", size: 20_000, content: textVectors },
  {
    reader: ".vec with a limit",
    loader: "loadEmbeddings",
    size: 20_000,
    content: textVectors,
    limit: 10_000,
  },
  { reader: "word2vec binary", loader: "loadEmbeddings", size: 20_000, content: binaryVectors },
  { reader: "dictionary", loader: "loadDictionary", size: 100_000, content: wordPairs },
  { reader: "running text", loader: "loadCorpus", size: 5_000_000, content: runningText },
  { reader: "frequency list", loader: "loadCorpus", size: 100_000, content: frequencyList },
];

function measure(loader: Loader, path: string, limit?: number): Promise<Reading> {
  const script = join(__dirname, "readers", "measure.ts");
  return measureApart(script, [loader, path, JSON.stringify({ limit })]);
}

export async function run(args: string[]): Promise<object> {
  const { values } = parseArgs({
    args,
    options: { scale: { type: "string", default: "1" } },
  });
  const scale = Number(values.scale);
  if (!(scale > 0)) throw new InputError(`Expected a --scale above 0, got ${values.scale}.`);
  const scaled = (size: number): number => Math.ceil(size * scale);

  const folder = await mkdtemp(join(tmpdir(), "ortholab-readers-"));
  const path = join(folder, "input");
  const readings: object[] = [];
  try {
    for (const { reader, loader, size: usual, content, limit } of CASES) {
      for (const times of [1, 10]) {
        const size = scaled(usual * times);
        console.error(`${reader}: ${size}`);
        await writeAtomically(path, content(size));
        const ours = await measure(loader, path, limit && scaled(limit));
        readings.push({ reader, size, fileMB: Math.round((await stat(path)).size / 1e6), ...ours });
      }
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  return { readings };
}
