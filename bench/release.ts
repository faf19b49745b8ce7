// Time and result of each main call, beside another checkout's, in turns.
//   --checkout DIR  a checkout of a release, with its node_modules
//   --repeats N     default: 1
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { InputError } from "../lib/core/errors";
import { packageRoot } from "../lib/core/paths";
import { countOption, measureApart } from "./measuring";
import type { Timings } from "./release/measure";

export async function run(args: string[]): Promise<object> {
  const { values } = parseArgs({
    args,
    options: { checkout: { type: "string" }, repeats: { type: "string", default: "1" } },
  });
  if (!values.checkout) throw new InputError("Name a release's checkout: --checkout DIR.");
  const measure = (root: string): Promise<Timings> =>
    measureApart(join(__dirname, "release", "measure.ts"), [resolve(root)]);
  const turns = [];
  for (let left = countOption("repeats", values.repeats); left > 0; left--) {
    turns.push({ release: await measure(values.checkout), today: await measure(packageRoot) });
  }
  return { turns };
}
