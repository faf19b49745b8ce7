// Ten seeds of the small model in one sweep, against ten times one seed on all the cores.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { bertPreset, bertSetup, sweep } from "../entries/experiments";
import { trainCharBert, type CharBert } from "../entries/letters";
import { ownCores } from "../lib/core/processes";
import { startEngine } from "../lib/engine/backend";
import { countOption, median, timed } from "./measuring";

const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

export async function run(args: string[]): Promise<object> {
  const preset = bertPreset("quick");
  const options = { tokens: { type: "string", default: `${preset.model.tokens}` } } as const;
  const tokens = countOption("tokens", parseArgs({ args, options }).values.tokens);
  const engine = await startEngine();
  const { text } = await bertSetup("EngDeu", preset);
  const train = (seed: number, cache: boolean): Promise<CharBert> =>
    trainCharBert(text, { ...preset.model, tokens, seed, cache });
  // The processes of a sweep hand their models over through the cache, which must start empty.
  const folder = await mkdtemp(join(tmpdir(), "ortholab-bench-"));
  process.env.ORTHOLAB_CACHE = folder;
  try {
    // One seed is timed before the sweep and twice after it, in case the machine's speed drifts.
    const alone = [await timed(() => train(SEEDS[0], false))];
    const [rows, tenSeconds] = await timed(() =>
      sweep(({ seed }: { seed: number }) => train(seed, true), { seed: SEEDS }),
    );
    for (const seed of SEEDS.slice(1, 3)) alone.push(await timed(() => train(seed, false)));
    const oneSeconds = alone.map(([, seconds]) => seconds);
    return {
      speedup: (SEEDS.length * median(oneSeconds)) / tenSeconds,
      oneSeconds,
      tenSeconds,
      sameModels: alone.every(([{ parameters }], at) =>
        parameters.every((value, index) => value === rows[at].result.parameters[index]),
      ),
      tokens,
      cores: ownCores(),
      engine,
    };
  } finally {
    await rm(folder, { recursive: true });
  }
}
