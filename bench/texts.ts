// How much unrelated text a lexicon needs: vectors from the start of one text and the end of the other.
// Options: --source FILE --target FILE --dictionary FILE; --words 100000,300000 of each text.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { loadDictionary } from "../entries/io";
import { wordSplitter } from "../extras/text/word-splitting";
import { evaluate, induceLexicon, trainVectors } from "../entries/words";
import { countOption, percent, requiredPath } from "./measuring";

function firstWords(lines: string[], words: number): string {
  const { tokensOf } = wordSplitter(lines.slice(0, 1000));
  let taken = 0;
  return lines.filter((line) => taken < words && (taken += tokensOf(line).length)).join("\n");
}

export async function run(args: string[]): Promise<object> {
  const text = { type: "string" } as const;
  const options = {
    source: text,
    target: text,
    dictionary: text,
    words: { ...text, default: "100000,300000" },
  };
  const { values } = parseArgs({ args, options });
  const [sources, targets] = (["source", "target"] as const).map((side) =>
    readFileSync(requiredPath(side, values[side]), "utf8").split("\n"),
  );
  const dictionary = await loadDictionary(requiredPath("dictionary", values.dictionary));
  const folder = mkdtempSync(join(tmpdir(), "ortholab-texts-"));
  const rows = [];
  try {
    for (const words of values.words.split(",").map((size) => countOption("words", size))) {
      const vectors = [];
      for (const lines of [sources, targets.toReversed()]) {
        writeFileSync(join(folder, "text"), firstWords(lines, words));
        vectors.push(await trainVectors(join(folder, "text"), { threads: 1 }));
      }
      const mapping = await induceLexicon(vectors[0], vectors[1]);
      const { accuracy, nonIdentical, words: tested } = evaluate(mapping, dictionary);
      const { collapsed, estimatedAccuracy } = mapping.training;
      const scores = {
        accuracy: percent(accuracy, 1),
        nonIdentical: percent(nonIdentical.accuracy, 1),
      };
      rows.push({ words, tested, ...scores, estimated: percent(estimatedAccuracy!, 1), collapsed });
      console.error(JSON.stringify(rows.at(-1)));
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return { rows };
}
