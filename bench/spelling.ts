// Symmetric delete with its distances, at k = 1, on the 200,000 English and German words.
// Options: --vecmap DIR also times the authors' code; --limit N takes fewer words.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { loadEmbeddings } from "../lib/io/embeddings";
import { similarPairs } from "../lib/spelling/symmetric-delete";
import { runPeer } from "./peer";

export async function run(args: string[]): Promise<object> {
  const { values } = parseArgs({
    args,
    options: { vecmap: { type: "string" }, limit: { type: "string", default: "200000" } },
  });
  const lists: string[][] = [];
  for (const name of ["en-full", "de-full"]) {
    lists.push((await loadEmbeddings(name, { limit: Number(values.limit) })).words);
  }
  const started = performance.now();
  const { targets } = await similarPairs(lists[0], lists[1]);
  const ours = { pairs: targets.length, seconds: (performance.now() - started) / 1000 };
  const words = lists.map(({ length }) => length);
  if (!values.vecmap) return { words, ours };

  const folder = await mkdtemp(join(tmpdir(), "ortholab-spelling-"));
  try {
    const path = join(folder, "words.json");
    await writeFile(path, JSON.stringify(lists));
    const script = join(__dirname, "spelling", "peer.py");
    const authors = await runPeer<typeof ours>(script, [resolve(values.vecmap), path]);
    return { words, ours, authors, speedup: authors.seconds / ours.seconds };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
