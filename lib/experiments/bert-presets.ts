import type { TrainOptions } from "../letters/bert/training-plan";
import { tokenCount, type TrainingText } from "../letters/bert/training-text";
import { trainCharBert } from "../letters/bert/train";
import type { Progress } from "../core/host";
import { homePath } from "../core/paths";
import { presetName, type PresetName } from "./preset";

/** The size of the first paper's experiments. */
export interface BertPreset {
  name: PresetName;
  lowerCase: boolean;
  /** Options for `trainCharBert`. */
  model: TrainOptions & { layers: number; width: number };
  /** For an experiment that trains several seeds. */
  seeds: number[];
  /** The numbers of layers to compare. */
  depths: number[];
  /** The budget of `trainSkipGram`. */
  skipGramTokens: number;
  /** How many pairs of unrelated words are the control for contextual alignment. */
  unrelatedPairs: number;
}

const PRESETS: Record<PresetName, Omit<BertPreset, "name">> = {
  smoke: {
    lowerCase: true,
    model: { layers: 2, width: 16, tokens: 512, batchTokens: 256, evaluations: 2, graph: false },
    seeds: [1, 2],
    depths: [1, 2],
    skipGramTokens: 2000,
    unrelatedPairs: 3,
  },
  quick: {
    lowerCase: true,
    model: { layers: 3, width: 64, heads: 2, tokens: 2_000_000 },
    seeds: [1, 2, 3],
    depths: [2, 3, 10],
    skipGramTokens: 20_000_000,
    unrelatedPairs: 40,
  },
  paper: {
    lowerCase: false,
    model: {
      layers: 6,
      width: 192,
      heads: 3,
      dropout: 0.1,
      epochs: 50,
      batchTokens: 2048,
      learningRate: 1e-3,
      mixedPrecision: true,
      checkpoint: homePath("checkpoints"),
    },
    seeds: [1, 2, 3],
    depths: [1, 2, 3, 6, 9, 12],
    skipGramTokens: 20_000_000,
    unrelatedPairs: 40,
  },
};

/** By default, the preset that `--preset` or ORTHOLAB_PRESET names. */
export function bertPreset(name?: PresetName): BertPreset {
  const chosen = presetName(name);
  return { name: chosen, ...structuredClone(PRESETS[chosen]) };
}

const TRIAL_STEPS = 20;

/** Times a few steps after the first, which compiles the graph. */
async function secondsPerToken({ model }: BertPreset, text: TrainingText): Promise<number> {
  const { batchTokens = 1024 } = model;
  const reports: Progress[] = [];
  await trainCharBert(text, {
    ...model,
    epochs: undefined,
    tokens: TRIAL_STEPS * batchTokens,
    evaluations: 1,
    checkpoint: undefined,
    cache: false,
    onProgress: (report) => void reports.push(report),
  });
  const first = reports[0];
  const last = reports.findLast(({ done }) => done < TRIAL_STEPS && done > first.done);
  const { elapsedSeconds, done } = last ?? reports.at(-1)!;
  return (elapsedSeconds - first.elapsedSeconds) / ((done - first.done) * batchTokens);
}

/** A sentence on what a preset trains. For "paper", it times a few steps to estimate `runs` runs. */
export async function describeBertPreset(
  preset: BertPreset,
  text: TrainingText,
  { runs = 1 }: { runs?: number } = {},
): Promise<string> {
  const { layers, width, epochs = 1, tokens = epochs * tokenCount(text.training) } = preset.model;
  const budget = tokens.toLocaleString("en");
  const size = `The ${preset.name} preset trains ${layers} layers of width ${width} on ${budget} tokens.`;
  if (preset.name !== "paper") return size;
  const hours = (tokens * (await secondsPerToken(preset, text))) / 3600;
  const all = runs > 1 ? `, and ${runs} will take ${(runs * hours).toFixed(0)}` : "";
  return `${size} On this machine a run will take about ${hours.toFixed(1)} hours${all}. A stopped run resumes.`;
}
