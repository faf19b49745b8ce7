import { join } from "node:path";
import { writeAtomically } from "../../lib/core/files";
import type { Dictionary, Embeddings } from "../../lib/core/language-data";
import { coveredPairs } from "../../lib/words/mapping/coverage";
import type { Translator } from "../../extras/lexicons/mapping/evaluation";
import { rowsByWord } from "../../lib/core/embeddings";
import { runPeer } from "../peer";

export interface Peer {
  /** The checkout. */
  vecmap: string;
  /** For the files that it is handed. */
  folder: string;
}

async function runVecmap<Result>(
  task: string,
  { vecmap, folder }: Peer,
  [source, target]: Embeddings[],
  queries: number[] = [],
): Promise<Result> {
  for (const [name, { vectors }] of Object.entries({ source, target })) {
    const bytes = new Uint8Array(vectors.buffer, vectors.byteOffset, vectors.byteLength);
    await writeAtomically(join(folder, name), [bytes]);
  }
  const job = { source: source.words, target: target.words, queries };
  await writeAtomically(join(folder, "job.json"), JSON.stringify(job));
  return runPeer<Result>(join(__dirname, "peer.py"), [task, vecmap, folder]);
}

/** `vecmap --supervised` with CSLS, as a translator of the source words of `test`. */
export async function supervisedVecmap(
  peer: Peer,
  [source, target]: Embeddings[],
  { train, test }: Record<"train" | "test", Dictionary>,
): Promise<Translator> {
  const [sourceRows, targetRows] = [source, target].map(({ words }) => rowsByWord(words));
  const lines = coveredPairs(train, sourceRows, targetRows)
    .filter((pair) => !/\s/.test(pair.join("")))
    .map((pair) => `${pair.join(" ")}\n`);
  await writeAtomically(join(peer.folder, "train.txt"), lines.join(""));
  const words = [...new Set(coveredPairs(test, sourceRows, targetRows).map(([word]) => word))];
  const rows = words.map((word) => sourceRows.get(word)!);
  const { targets } = await runVecmap<{ targets: number[] }>(
    "supervised",
    peer,
    [source, target],
    rows,
  );
  const found = new Map(words.map((word, at) => [word, target.words[targets[at]]]));
  return {
    source,
    target,
    translateAll: (asked) => asked.map((word) => [{ word: found.get(word)!, score: 0 }]),
  };
}

/** The first five rounds of `vecmap --identical`. */
export function identicalVecmap(
  peer: Peer,
  pair: Embeddings[],
): Promise<{ roundSeconds: number[]; peakMB: number }> {
  return runVecmap("identical", peer, pair);
}
