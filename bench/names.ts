// Matching and transliterating names. --data DIR holds SCRIPT.train.tsv.gz and SCRIPT.dev.tsv.gz.
// Options: --parts match,blind,partial,overlap,transliterate,reverse,scale; --scripts russian,korean;
// --forms words,full,reordered,initials,middle,unspaced and --size N choose the lists of "overlap";
// --tuning scores the last 2,000 training pairs in place of dev, and trains on the rest.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { InputError } from "../lib/core/errors";
import { countOption, measureApart, requiredPath } from "./measuring";
import { FORMS } from "./names/lists";

const PARTS = "match,blind,partial,overlap,transliterate,reverse,scale";

export async function run(args: string[]): Promise<object> {
  const { values } = parseArgs({
    args,
    options: {
      data: { type: "string" },
      parts: { type: "string", default: PARTS },
      scripts: { type: "string" },
      forms: { type: "string", default: "words,full,reordered,initials,middle" },
      size: { type: "string", default: "300" },
      tuning: { type: "boolean" },
    },
  });
  const folder = requiredPath("data", values.data);
  const scripts =
    values.scripts?.split(",") ??
    readdirSync(folder).flatMap((file) => /^(.+)\.dev\.tsv\.gz$/.exec(file)?.[1] ?? []);
  const parts = values.parts.split(",");
  const odd = parts.find((part) => !PARTS.split(",").includes(part));
  if (odd !== undefined) throw new InputError(`Expected parts among ${PARTS}, got "${odd}".`);
  const unknown = values.forms.split(",").find((form) => !(form in FORMS));
  if (unknown !== undefined) {
    throw new InputError(`Expected forms among ${Object.keys(FORMS)}, got "${unknown}".`);
  }
  const overlap = [values.forms, `${countOption("size", values.size)}`];

  const results: Record<string, object[]> = {};
  for (const part of parts) {
    results[part] = [];
    for (const script of scripts) {
      const options = [part, join(folder, script), values.tuning ? "tuning" : "dev", ...overlap];
      const row = await measureApart<object>(join(__dirname, "names", "measure.ts"), options);
      console.error(part, script, JSON.stringify(row));
      results[part].push({ script, ...row });
    }
  }
  return results;
}
