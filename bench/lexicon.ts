// Self-learning on English and German beside vecmap, and beside the code of the paper's authors.
//   --vecmap DIR   a checkout of artetxem/vecmap, for convergence, round, large and reader
//   --authors DIR  a checkout of Luminite2/vecmap, for the parts pairs and agreement
//   --parts a,b    default: every part whose peer was given
//   --words N (50,000: convergence), --large N (200,000), --small N (10,000: agreement)
//   --test FILE    the dictionary for accuracy; default: the bundled test part
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { InputError } from "../lib/core/errors";
import { loadDictionary } from "../extras/readers/load-dictionary";
import { PARTS, type Setting } from "./lexicon/parts";
import { countOption } from "./measuring";

export async function run(args: string[]): Promise<object> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({
    args,
    options: {
      vecmap: text,
      authors: text,
      parts: text,
      test: text,
      words: { ...text, default: "50000" },
      large: { ...text, default: "200000" },
      small: { ...text, default: "10000" },
    },
  });
  const known = [...PARTS.keys()];
  const names = values.parts?.split(",") ?? known.filter((name) => values[PARTS.get(name)!.peer]);
  if (names.length === 0) throw new InputError("Name a peer: --vecmap DIR, --authors DIR or both.");
  const chosen = names.map((name) => {
    const part = PARTS.get(name);
    if (!part) throw new InputError(`Expected parts among ${known.join(", ")}, got ${name}.`);
    const peer = values[part.peer];
    if (!peer) throw new InputError(`The part ${name} needs --${part.peer} DIR.`);
    const words = countOption(part.size, values[part.size]);
    return { name, measure: part.measure, peer: resolve(peer), words };
  });

  const test = await (values.test ? loadDictionary(values.test) : loadDictionary("en-de", "test"));
  const folder = await mkdtemp(join(tmpdir(), "ortholab-lexicon-"));
  const results: Record<string, { speedup?: number }> = {};
  try {
    for (const { name, measure, peer, words } of chosen) {
      const setting: Setting = { peer, words, folder, test };
      results[name] = { words, ...(await measure(setting)) } as object;
      // A later part may fail or be stopped, and this one took minutes.
      console.error(name, JSON.stringify(results[name]));
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  return { speedup: results.convergence?.speedup, ...results };
}
