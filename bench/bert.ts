// Training speed on English and German Europarl, beside PyTorch at its best on the same cores.
// Words with nothing to predict are withheld from both sides, and count for neither.
// --repeats N turns of --seconds S each; --size 3x64; --compile minimal, all or none;
// --as-presets takes each preset's own dropout and masking, in place of Hugging Face's.
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { InputError } from "../lib/core/errors";
import { createRandom } from "../lib/core/random";
import { startEngine } from "../lib/engine/backend";
import { fastestPrecision } from "../lib/engine/mixed-precision";
import { bertPreset } from "../lib/experiments/bert-presets";
import { bertSetup } from "../lib/experiments/bert-setups";
import { batchSampler, usefulShare } from "../lib/letters/bert/batches";
import { BERT_MASKING } from "../lib/letters/bert/masking";
import { planRun, type Run } from "../lib/letters/bert/train";
import { operationsPerToken, warmTrainer } from "./bert/ours";
import { startPeer } from "./bert/peer";
import { COMPILE, finalists, nameOf, tryVariants } from "./bert/trials";
import { productLimit } from "./limit";
import { countOption, median, peakMB } from "./measuring";

const PRESETS = { "3x64": "quick", "6x192": "paper" } as const;
const AS_HUGGING_FACE = { dropout: 0.1, masking: { ...BERT_MASKING, atLeastOne: false } };
/** Enough for the peer to fill a bucket of most lengths. */
const SAMPLE_BATCHES = 200;
/** Idle threads spin for a while, and would take the cores from the next turn. */
const REST_MILLISECONDS = 300;

type Size = keyof typeof PRESETS;

interface Settings {
  repeats: number;
  seconds: number;
  compile: keyof typeof COMPILE;
}

interface Side {
  name: string;
  precision: string;
  turn(): Promise<number>;
  speeds: number[];
}

/** The one with the best median. */
const fastest = (sides: Side[]): Side =>
  sides.toSorted((a, b) => median(b.speeds) - median(a.speeds))[0];

async function takeTurns(sides: Side[], repeats: number): Promise<void> {
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const side of sides) {
      await setTimeout(REST_MILLISECONDS);
      side.speeds.push(await side.turn());
    }
  }
}

async function compare(
  { text, plan, rule }: Run,
  { repeats, seconds, compile }: Settings,
): Promise<{ speedup: number; shareOfLimit: number } & Record<string, unknown>> {
  const batchPlan = { ...text, ...plan, rule };
  const draw = batchSampler(text.training, batchPlan);
  const batches = Array.from({ length: SAMPLE_BATCHES }, (_, step) => draw(createRandom(3, step)));
  const peer = await startPeer(plan, batches);
  const endings = [peer.close];
  try {
    const trials = await tryVariants(peer, { seconds: seconds / 3, compile });
    const theirs = finalists(trials).map((variant): Side => ({
      name: nameOf(variant),
      precision: variant.precision,
      async turn() {
        const { tokensPerSecond, failure } = await peer.turn(variant, seconds);
        if (failure) throw new InputError(`PyTorch failed after its trial. ${failure}`);
        return tokensPerSecond;
      },
      speeds: [],
    }));
    const theirFloats = theirs.filter(({ precision }) => precision === "float32");
    if (theirFloats.length === 0) throw new InputError("No variant of PyTorch ran in float32.");
    const ours: Side[] = [];
    const mixed = fastestPrecision(plan.config.width * plan.config.innerWidth);
    for (const precision of new Set([plan.precision, "float32", mixed] as const)) {
      const { turn, dispose } = await warmTrainer({ ...plan, precision }, draw);
      endings.push(dispose);
      ours.push({
        name: `ortholab, ${precision}`,
        precision,
        turn: () => turn(seconds),
        speeds: [],
      });
    }
    const limitBefore = await productLimit();
    await takeTurns([...ours, ...theirs], repeats);
    const limit = Math.max(limitBefore, await productLimit());

    const speedIn = (precision: string): number =>
      median(ours.find((side) => side.precision === precision)!.speeds);
    const speed = speedIn(plan.precision);
    return {
      speedup: speed / median(fastest(theirs).speeds),
      against: fastest(theirs).name,
      speedupInFloat32: speedIn("float32") / median(fastest(theirFloats).speeds),
      speedupInMixedPrecision: speedIn(mixed) / median(fastest(theirs).speeds),
      shareOfLimit: (speed * operationsPerToken(batches, plan.config)) / limit,
      limitGigaflops: Math.round(limit / 1e9),
      precision: plan.precision,
      dropout: plan.config.dropout,
      corpusTokensPerSecond: Math.round(speed / usefulShare(text.training, batchPlan)),
      tokensPerSecond: Object.fromEntries(
        [...ours, ...theirs].map((one) => [one.name, one.speeds]),
      ),
      trials: Object.fromEntries(
        trials.map((trial) => [nameOf(trial.variant), trial.failure ?? trial.tokensPerSecond]),
      ),
      peer: peer.about,
    };
  } finally {
    for (const end of endings) end();
  }
}

function oneOf<Choice extends string>(
  name: string,
  choices: Record<Choice, unknown>,
  text: string,
): Choice {
  if (Object.hasOwn(choices, text)) return text as Choice;
  throw new InputError(
    `Expected one of ${Object.keys(choices).join(", ")} for --${name}, got ${text}.`,
  );
}

export async function run(args: string[]): Promise<object> {
  const { values } = parseArgs({
    args,
    options: {
      repeats: { type: "string", default: "5" },
      seconds: { type: "string", default: "2" },
      size: { type: "string", multiple: true, default: Object.keys(PRESETS) },
      compile: { type: "string", default: "minimal" },
      "as-presets": { type: "boolean" },
    },
  });
  const settings = {
    repeats: countOption("repeats", values.repeats),
    seconds: countOption("seconds", values.seconds),
    compile: oneOf("compile", COMPILE, values.compile),
  };
  const sizes = values.size.map((size) => oneOf("size", PRESETS, size));
  const engine = await startEngine();
  const { text } = await bertSetup("EngDeu", bertPreset("quick"));
  const models: Partial<Record<Size, Awaited<ReturnType<typeof compare>>>> = {};
  for (const size of sizes) {
    console.error(`Trying PyTorch's variants of ${size}, in tokens a second:`);
    const options = {
      ...bertPreset(PRESETS[size]).model,
      ...(!values["as-presets"] && AS_HUGGING_FACE),
    };
    models[size] = await compare(planRun(text, options), settings);
  }
  return {
    speedup: Math.min(...Object.values(models).map(({ speedup }) => speedup)),
    smallShare: models["3x64"]?.shareOfLimit,
    engine,
    peakMegabytes: peakMB(),
    models,
  };
}
