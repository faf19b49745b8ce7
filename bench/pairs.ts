// induceLexicon on any pairs of languages, with no dictionary and with seeds. Russian needs: fetch ru-full
//   --dictionaries DIR  holds en-XX.train.txt and en-XX.test.txt; other pairs are joined through English
//   --pairs en-de,fi-el; --seeds 0,1000,5000 (training pairs, commonest first); --words N (default: 20,000)
//   --tuning            scores the rarest training words, and never the test
//   --checkout DIR      measures the library of that built checkout in place of this one
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import * as today from "../entries/words";
import { calibrationOf } from "./calibration";
import { countOption, percent, requiredPath } from "./measuring";
import { loadLanguagePair } from "./pairs/data";
import { functionWords } from "./pairs/function-words";
import { heldOutCalibration, type Run } from "./pairs/held-out-calibration";

export async function run(args: string[]): Promise<object> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({
    args,
    options: {
      dictionaries: text,
      pairs: { ...text, default: "en-de,en-it,en-fi,en-el,fi-el" },
      seeds: { ...text, default: "0,1000,5000" },
      words: { ...text, default: "20000" },
      tuning: { type: "boolean" },
      checkout: text,
    },
  });
  const { checkout, tuning } = values;
  const setting = {
    folder: requiredPath("dictionaries", values.dictionaries),
    words: countOption("words", values.words),
    tuning,
  };
  const library: typeof today = checkout ? module.require(join(resolve(checkout), "dist")) : today;
  const [rows, unseeded] = [[] as object[], [] as Run[]];
  for (const pair of values.pairs.split(",")) {
    const data = await loadLanguagePair(pair, setting);
    const common = pair.startsWith("en-") ? functionWords(pair.slice(3)) : [];
    for (const count of values.seeds.split(",").map(Number)) {
      const seeds = count > 0 ? data.training.slice(0, count) : undefined;
      const mapping = await library.induceLexicon(data.source, data.target, { seeds });
      const { accuracy, nonIdentical, predictions, words } = library.evaluate(mapping, data.test);
      const { collapsed, estimatedAccuracy = NaN } = mapping.training;
      rows.push({
        ...{ pair, seeds: seeds?.length ?? 0, words, collapsed },
        accuracy: percent(accuracy, 1),
        nonIdentical: percent(nonIdentical.accuracy, 1),
        estimated: percent(estimatedAccuracy, 1),
        ...calibrationOf(predictions),
        ...(common.length > 0 && {
          functionWords: percent(library.evaluate(mapping, common).accuracy, 1),
        }),
      });
      console.error(JSON.stringify(rows.at(-1)));
      if (!seeds && !checkout && pair.startsWith("en-")) unseeded.push({ pair, mapping, ...data });
    }
  }
  return { rows, heldOut: await heldOutCalibration(unseeded) };
}
