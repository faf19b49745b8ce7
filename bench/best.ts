// induceLexicon, with no dictionary, beside vecmap. Needs: ortholab fetch en-full de-full fi-full
//   --vecmap DIR        a checkout of artetxem/vecmap; without it, only our side is measured
//   --dictionaries DIR  holds en-XX.train.txt and en-XX.test.txt; default: the bundled dev and test
//   --parts a,b         accuracy, timing and scale (the default), or weights
//   --languages a,b     for accuracy and weights; default: de,it,fi,el
//   --words N           reads at most N words of each language; default: 200,000
//   --english NAME      en (the default) or en-fasttext, for accuracy and weights
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { InputError } from "../lib/core/errors";
import { PARTS } from "./best/parts";
import { countOption } from "./measuring";

export async function run(args: string[]): Promise<object> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({
    args,
    options: {
      vecmap: text,
      dictionaries: text,
      parts: { ...text, default: "accuracy,timing,scale" },
      languages: { ...text, default: "de,it,fi,el" },
      words: { ...text, default: "200000" },
      english: { ...text, default: "en" },
    },
  });
  const names = values.parts.split(",");
  const unknown = names.find((name) => !PARTS.has(name));
  if (unknown !== undefined) {
    throw new InputError(`Expected parts among ${[...PARTS.keys()].join(", ")}, got ${unknown}.`);
  }
  const setting = {
    words: countOption("words", values.words),
    vecmap: values.vecmap && resolve(values.vecmap),
    english: values.english,
    dictionaries: values.dictionaries,
    languages: values.languages.split(","),
    folder: await mkdtemp(join(tmpdir(), "ortholab-best-")),
  };
  const results: Record<string, object> = {};
  try {
    for (const name of names) {
      results[name] = await PARTS.get(name)!(setting);
      // A later part may fail or be stopped, and this one took minutes.
      console.error(name, JSON.stringify(results[name]));
    }
  } finally {
    await rm(setting.folder, { recursive: true, force: true });
  }
  return results;
}
