// The word aligner beside IBM Model 1, on the words of a dictionary that occur three times or more.
// Options: --source FILE --target FILE --dictionary FILE;
// --scale N also times N made-up pairs, in a process of its own.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { loadDictionary, loadParallel } from "../entries/io";
import { evaluate, induceFromParallel } from "../entries/words";
import { calibrationOf } from "./calibration";
import { countOption, measureApart, percent, requiredPath, timed } from "./measuring";
import type { ParallelText, Sentences } from "../extras/parallel/parallel-text";

const MODEL_1_ROUNDS = 5;

const sentence = ({ tokens, starts }: Sentences, line: number): Int32Array =>
  tokens.subarray(starts[line], starts[line + 1]);

/** Each source word's likeliest target under P(target | source), as in Brown et al. 1993. */
function model1({ source, target }: ParallelText): Map<string, string> {
  const empty = source.words.length;
  let table: Map<number, number>[] | undefined;
  for (let round = 0; round < MODEL_1_ROUNDS; round++) {
    const counts = Array.from({ length: empty + 1 }, () => new Map<number, number>());
    for (let line = 0; line + 1 < source.starts.length; line++) {
      const words = [...sentence(source, line), empty];
      for (const other of sentence(target, line)) {
        const weights = words.map((word) => table?.[word].get(other) ?? 1);
        const total = weights.reduce((a, b) => a + b);
        words.forEach((word, n) =>
          counts[word].set(other, (counts[word].get(other) ?? 0) + weights[n] / total),
        );
      }
    }
    for (const row of counts) {
      const total = [...row.values()].reduce((a, b) => a + b, 0);
      for (const [other, count] of row) row.set(other, count / total);
    }
    table = counts;
  }
  const best = (row: Map<number, number>): number =>
    [...row].reduce((a, b) => (b[1] > a[1] ? b : a))[0];
  return new Map(source.words.map((word, n) => [word, target.words[best(table![n])]]));
}

export async function run(args: string[]): Promise<object> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({
    args,
    options: { source: text, target: text, dictionary: text, scale: text },
  });
  const files = (["source", "target"] as const).map((side) => requiredPath(side, values[side]));
  const parallel = await loadParallel(files);
  const { words, counts } = parallel.source;
  const common = new Set(words.filter((_, n) => counts[n] >= 3));
  const all = await loadDictionary(requiredPath("dictionary", values.dictionary));
  const dictionary = all.filter(([word]) => common.has(word));

  const [mapping, seconds] = await timed(() => induceFromParallel(parallel, { cache: false }));
  const { accuracy, predictions } = evaluate(mapping, dictionary);
  const plain = await induceFromParallel(parallel, { cache: false, spelling: false });
  const peer = model1(parallel);
  const peerRight = predictions.filter(({ source, gold }) => gold.includes(peer.get(source)!));
  const scale = values.scale && `${countOption("scale", values.scale)}`;
  return {
    words: predictions.length,
    accuracy: percent(accuracy, 1),
    withoutSpelling: percent(evaluate(plain, dictionary).accuracy, 1),
    model1: percent(peerRight.length, predictions.length),
    ...calibrationOf(evaluate(mapping, all).predictions),
    seconds,
    scale:
      scale && (await measureApart(join(__dirname, "parallel", "measure.ts"), [...files, scale])),
  };
}
