// Training speed on English and German Europarl, beside PyTorch with Hugging Face's BERT.
// Words with nothing to predict are withheld from both sides, and count for neither.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { batchSampler, usefulShare, type Batch } from "../lib/letters/bert/batches";
import { huggingFaceConfig } from "../lib/letters/bert/hugging-face";
import type { BertConfig } from "../lib/letters/bert/model";
import { BERT_MASKING, maskingRule } from "../lib/letters/bert/masking";
import { freshState } from "../lib/letters/bert/optimizer";
import { initialParameters } from "../lib/letters/bert/parameters";
import {
  planTraining,
  type BertSettings,
  type TrainingPlan,
} from "../lib/letters/bert/training-plan";
import { createLearner } from "../lib/letters/bert/training-step";
import type { TrainingText } from "../lib/letters/bert/training-text";
import { createRandom, type Random } from "../lib/core/random";
import { startEngine } from "../lib/engine/backend";
import { bertPreset } from "../lib/experiments/bert-presets";
import { bertSetup } from "../lib/experiments/bert-setups";
import { productLimit } from "./limit";
import { countOption, median, percent } from "./measuring";
import { runPeer } from "./peer";

const LARGE = { layers: 6, width: 192, heads: 3, batchTokens: 2048, steps: 30 };
// The first two are as the presets train them. The peer is always in float32.
const MODELS: Record<string, BertSettings & { steps: number }> = {
  "3x64": { layers: 3, width: 64, heads: 2, batchTokens: 1024, steps: 400 },
  "6x192": { ...LARGE, mixedPrecision: true },
  "6x192 in float32": LARGE,
};
const SHARED: BertSettings = { dropout: 0.1, learningRate: 1e-4 };
const AS_THE_PEER_MASKS = { ...BERT_MASKING, atLeastOne: false };
const WARM_UP_STEPS = 10;
const IGNORED_LABEL = -100;

type Draw = (random: Random) => Batch;

const realTokens = ({ segments }: Batch): number => segments.filter(Boolean).length;

/** The matrix products of a step, forward and back. Padding counts for nothing. */
function operationsOf(batch: Batch, config: BertConfig): number {
  const { layers, width, innerWidth, vocabularySize } = config;
  const [tokens, targets] = [realTokens(batch), batch.shares.filter(Boolean).length];
  const pairs = batch.placed.reduce((sum, { word }) => sum + (word.length + 2) ** 2, 0);
  const attention = layers * (3 * width * tokens + 2 * pairs);
  // After the last layer's attention, only the targets go on.
  const feedForward = ((layers - 1) * tokens + targets) * (width + 2 * innerWidth);
  const head = targets * (width + vocabularySize);
  return 6 * width * (attention + feedForward + head);
}

/** Our clock also runs while batches are drawn, masked and packed. */
async function ourSpeed(plan: TrainingPlan, draw: Draw, steps: number): Promise<number> {
  const parameters = initialParameters(plan.config, createRandom(1));
  const learner = createLearner(plan.config, freshState(parameters), plan, createRandom(2));
  let [started, tokens] = [0, 0];
  for (let step = 0; step < WARM_UP_STEPS + steps; step++) {
    if (step === WARM_UP_STEPS) [started, tokens] = [performance.now(), 0];
    const random = createRandom(3, step);
    const batch = draw(random);
    await learner.step(step, batch, random);
    tokens += realTokens(batch);
  }
  const seconds = (performance.now() - started) / 1000;
  learner.dispose();
  return tokens / seconds;
}

/** The masked words of a batch, each as Hugging Face takes it: ids, and a label for each. */
function examplesOf(batch: Batch): [ids: number[], labels: number[]][] {
  const labels = batch.ids.map(() => IGNORED_LABEL);
  batch.shares.forEach((share, slot) => {
    if (share > 0) labels[batch.targets[slot]] = batch.labels[slot];
  });
  return batch.placed.map(({ word, at }) => {
    const cut = (values: Int32Array): number[] => [...values.slice(at - 1, at + word.length + 1)];
    return [cut(batch.ids), cut(labels)];
  });
}

async function compare(
  text: TrainingText,
  { steps, ...settings }: BertSettings & { steps: number },
  { job, repeats, limit }: { job: string; repeats: number; limit: number },
): Promise<{ speedup: number } & Record<string, unknown>> {
  const plan = planTraining(text, { ...SHARED, ...settings });
  const batchPlan = { ...text, ...plan, rule: maskingRule(AS_THE_PEER_MASKS) };
  const draw = batchSampler(text.training, batchPlan);
  // More than it needs, so that the peer can fill a bucket for most lengths.
  const batches = Array.from({ length: steps + 200 }, (_, step) => draw(createRandom(3, step)));
  const description = {
    config: huggingFaceConfig(plan.config),
    lines: batches.flatMap(examplesOf),
    batchTokens: batches[0].ids.length,
    learningRate: plan.learningRate,
    warmUpSteps: WARM_UP_STEPS,
    steps,
  };
  await writeFile(job, JSON.stringify(description));

  const [ours, theirs]: number[][] = [[], []];
  let peer = "";
  for (let repeat = 0; repeat < repeats; repeat++) {
    ours.push(Math.round(await ourSpeed(plan, draw, steps)));
    const script = join(__dirname, "bert_peer.py");
    const result = await runPeer<{ tokensPerSecond: number; peer: string }>(script, [job]);
    theirs.push(Math.round(result.tokensPerSecond));
    peer = result.peer;
  }
  const total = (count: (batch: Batch) => number): number =>
    batches.reduce((sum, batch) => sum + count(batch), 0);
  const perToken = total((batch) => operationsOf(batch, plan.config)) / total(realTokens);
  return {
    speedup: median(ours) / median(theirs),
    precision: plan.precision,
    percentOfLimit: percent(median(ours) * perToken, limit),
    tokensPerSecond: ours,
    peerTokensPerSecond: theirs,
    corpusTokensPerSecond: Math.round(median(ours) / usefulShare(text.training, batchPlan)),
    peer,
  };
}

export async function run(args: string[]): Promise<object> {
  const { values } = parseArgs({ args, options: { repeats: { type: "string", default: "3" } } });
  const repeats = countOption("repeats", values.repeats);
  const engine = await startEngine();
  const { text } = await bertSetup("EngDeu", bertPreset("quick"));
  const folder = await mkdtemp(join(tmpdir(), "ortholab-bench-"));
  const setting = { job: join(folder, "job.json"), repeats, limit: await productLimit() };
  try {
    const models: Record<string, { speedup: number }> = {};
    for (const [name, model] of Object.entries(MODELS)) {
      models[name] = await compare(text, model, setting);
    }
    const speedup = Math.min(models["3x64"].speedup, models["6x192"].speedup);
    const peakMegabytes = Math.round(process.resourceUsage().maxRSS / 1024);
    const limitGigaflops = Math.round(setting.limit / 1e9);
    return { speedup, engine, limitGigaflops, peakMegabytes, models };
  } finally {
    await rm(folder, { recursive: true });
  }
}
