// The recorded runs of the second paper's Table 1, scored on other dictionaries.
//   --dictionaries DIR  holds en-XX.test.txt; default: the bundled test parts
//   --large             the runs at 200,000 words
import { join } from "node:path";
import { parseArgs } from "node:util";
import {
  compare,
  lexiconLanguages,
  lexiconMethods,
  recordedLargeTable1,
  table1Runs,
} from "../entries/experiments";
import { loadDictionary } from "../entries/io";
import { evaluate, type LexiconEvaluation } from "../entries/words";

export async function run(args: string[]): Promise<object> {
  const { dictionaries, large } = parseArgs({
    args,
    options: { dictionaries: { type: "string" }, large: { type: "boolean" } },
  }).values;
  const rows = [];
  const tables = large
    ? recordedLargeTable1()
    : Promise.all(lexiconLanguages.map((one) => table1Runs(one)));
  for (const { setup, runs } of await tables) {
    const { language } = setup;
    const test = dictionaries
      ? await loadDictionary(join(dictionaries, `en-${language}.test.txt`))
      : setup.test;
    const scoresOf = (method: string): LexiconEvaluation[] =>
      runs.filter((one) => one.method === method).map((one) => evaluate(one, test));
    const baseline = scoresOf("baseline");
    const identicalWords = baseline[0].identical.words;
    for (const method of Object.keys(lexiconMethods)) {
      const scores = scoresOf(method);
      const { words, after: accuracy, difference: gain, interval } = compare(baseline, scores);
      const byRun = scores.map((one) => one.accuracy);
      rows.push({ language, method, words, identicalWords, accuracy, byRun, gain, interval });
    }
  }
  return { rows };
}
