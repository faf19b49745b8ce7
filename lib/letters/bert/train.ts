import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { resultCache } from "../../core/cache";
import { InputError } from "../../core/errors";
import { fingerprint } from "../../core/fingerprint";
import { warn, type TaskOptions } from "../../core/host";
import { provenanceOf } from "../../core/provenance";
import { createRandom } from "../../core/random";
import { runTask } from "../../core/task";
import { engineBuild, startEngine } from "../../engine/backend";
import { batchSampler, type Batch } from "./batches";
import { withArchitecture, type CharBert, type Evaluation } from "./char-bert";
import { MODEL_FILE, readCheckpoint, writeCheckpoint, type Checkpoint } from "./checkpoint";
import { firstParameters } from "./first-weights";
import { BERT_MASKING, maskingRule, type MaskingRule, type MaskingSplit } from "./masking";
import { freshState } from "./optimizer";
import { scopeOf } from "./scope";
import { planTraining, type TrainingPlan, type TrainOptions } from "./training-plan";
import { createLearner, type Learner } from "./training-step";
import {
  occurringIds,
  oneSideOf,
  prepareText,
  type Corpora,
  type Lines,
  type TrainingText,
} from "./training-text";

const cached = resultCache("bert", module);

const CURVE_POINTS = 100;
const EVALUATION_TOKENS = 24_576;
// Independent streams of one seed.
const [START, DROPOUT, STEPS] = [0, 1, 2];

export interface Run extends TaskOptions {
  text: TrainingText;
  plan: TrainingPlan;
  masking: MaskingSplit | MaskingRule;
  rule: MaskingRule;
  /** With `read`, the ids of that language. */
  alphabet?: number[];
  folder?: string;
  /** Why a checkpoint saved now would not resume to the same result. */
  mayNotResume?(): string | undefined;
  checkpointSeconds: number;
}

/** Every run on a text is measured on the same batches, masked by the original BERT's rule. */
function createEvaluator({
  text,
  plan,
  alphabet,
}: Run): (learner: Learner, step: number) => Promise<Omit<Evaluation, "tokens">> {
  // Measuring must not outlast a very short run.
  const count = Math.ceil(Math.min(EVALUATION_TOKENS / plan.batchTokens, plan.steps / 10));
  const rule = maskingRule();
  const batchesOf = (parts: Lines[]): Batch[] | undefined => {
    if (parts.every(({ ids }) => ids.length === 0)) return undefined;
    const draw = batchSampler(parts, { ...text, ...plan, rule, alphabet });
    return Array.from({ length: count }, (_, index) => draw(createRandom(0, index)));
  };
  const [training, heldOut, unseen] = [text.training, text.heldOut, text.unseen].map(batchesOf);
  return async (learner, step) => ({
    training: await learner.loss(training!, step),
    ...(heldOut && { heldOut: await learner.loss(heldOut, step) }),
    ...(unseen && { unseen: await learner.loss(unseen, step) }),
  });
}

export function untrainedModel({ text: { languages, vocabulary }, plan, alphabet }: Run): CharBert {
  const described = { config: plan.config, languages, vocabulary };
  const parameters = firstParameters(described, plan, createRandom(plan.seed, START));
  return { ...described, ...(alphabet && { apart: true }), parameters, curve: [], evaluations: [] };
}

async function startingPoint(
  run: Run,
): Promise<Required<Pick<Checkpoint, "model" | "unfinished">>> {
  if (run.folder && existsSync(join(run.folder, MODEL_FILE))) {
    const saved = await readCheckpoint(run.folder).catch((error: Error) =>
      warn(`${error.message} Training starts over.`),
    );
    if (saved?.unfinished) return { model: saved.model, unfinished: saved.unfinished };
  }
  const model = untrainedModel(run);
  const { mean, square } = freshState(model.parameters);
  return { model, unfinished: { step: 0, losses: [], mean, square } };
}

async function train(run: Run): Promise<CharBert> {
  const { text, plan, folder } = run;
  const { steps, seed } = plan;
  const { model, unfinished } = await startingPoint(run);
  const { losses } = unfinished;
  let { step } = unfinished;
  const draw = batchSampler(text.training, { ...text, ...plan, ...run });
  const evaluate = createEvaluator(run);
  const start = { parameters: model.parameters, ...unfinished };
  const learner = createLearner(
    plan.config,
    start,
    plan,
    createRandom(seed, DROPOUT),
    scopeOf(model, plan, run.alphabet),
  );
  const endsOneOf = (parts: number): boolean =>
    Math.floor((step * parts) / steps) > Math.floor(((step - 1) * parts) / steps);

  async function takeStep(): Promise<void> {
    const random = createRandom(seed, STEPS, step);
    const loss = await learner.step(step, draw(random), random);
    if (!Number.isFinite(loss)) {
      throw new InputError(
        `The loss became ${loss} at step ${step}. Try a lower learningRate, and look for a log of 0 or a division by 0 in any function of your own.`,
      );
    }
    losses.push(loss);
    const tokens = ++step * plan.batchTokens;
    if (endsOneOf(CURVE_POINTS)) {
      model.curve.push({ tokens, loss: losses.reduce((a, b) => a + b) / losses.length });
      losses.length = 0;
    }
    if (!endsOneOf(plan.evaluations)) return;
    const parameters = await learner.derived(step);
    const measured = plan.measure?.(withArchitecture({ ...model, parameters }, plan));
    model.evaluations.push({
      tokens,
      ...(await evaluate(learner, step)),
      ...(measured && { measured }),
    });
  }

  let savedAt = performance.now();
  let hasWarned = false;
  async function save(): Promise<void> {
    savedAt = performance.now();
    if (!folder || run.mayNotResume?.()) return;
    const { parameters, ...moments } = await learner.state();
    const unfinished = { step, losses, ...moments };
    const saved = { model: withArchitecture({ ...model, parameters }, plan), unfinished };
    await writeCheckpoint(folder, saved).catch((error: Error) => {
      if (!hasWarned) warn(`Training goes on, but its checkpoint was not saved: ${error.message}`);
      hasWarned = true;
    });
  }

  const names = text.languages.map(({ name }) => name).join(" and ");
  const label = `BERT on ${names} (${plan.config.layers} × ${plan.config.width}, seed ${seed})`;
  try {
    await runTask({ label, total: steps, alreadyDone: step }, run, async (advance) => {
      while (step < steps) {
        await takeStep();
        if (performance.now() - savedAt >= run.checkpointSeconds * 1000) await save();
        const [x, y] = [model.curve.map((at) => at.tokens), model.curve.map((at) => at.loss)];
        const note = `loss ${(losses.at(-1) ?? y.at(-1)!).toFixed(2)}`;
        const curve = { name: "loss", xLabel: "tokens", x, y };
        await advance(step, { note, curve }).catch(async (stopped: unknown) => {
          await save();
          throw stopped;
        });
      }
    });
    return { ...model, parameters: await learner.derived(step) };
  } finally {
    learner.dispose();
  }
}

/** A folder for each run, so that none resumes from another's checkpoint, or from an edited model's. */
function runFolder(
  { plan }: Run,
  inputs: object,
  options: TrainOptions,
): Pick<Run, "folder" | "mayNotResume"> {
  if (!options.checkpoint) return {};
  // A run goes on where the processor has another precision.
  const asked = { ...plan, precision: options.mixedPrecision ?? false };
  const { hash, objection } = cached.key({ ...inputs, plan: asked }, options);
  if (!hash) warn(`No checkpoint is kept without a cacheKey: ${objection()}.`);
  const folder = hash && join(options.checkpoint, `run-${hash.slice(0, 16)}`);
  return { folder, mayNotResume: objection };
}

export function planRun(whole: TrainingText, options: TrainOptions): Run {
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- these are not settings
  const { signal, onProgress, cache, cacheKey, checkpoint, ...rest } = options;
  const { masking: given = BERT_MASKING, checkpointSeconds = 60, read, ...settings } = rest;
  const text = read === undefined ? whole : oneSideOf(whole, read);
  const alphabet = read && occurringIds(text);
  const plan = planTraining(text, settings);
  const { rate, atLeastOne } = BERT_MASKING;
  const masking = typeof given === "function" ? given : { rate, atLeastOne, ...given };
  const rule = typeof masking === "function" ? masking : maskingRule(masking);
  return { text, plan, masking, rule, alphabet, checkpointSeconds, signal, onProgress };
}

/**
 * Trains a masked language model on the letters of two languages (§3.2), or of one. Give it the
 * corpora, or the result of `prepareText` to choose how they are prepared.
 *
 * To change the method, pass your own `attention`, `forward`, `loss` or `optimizer`. They are traced
 * to a graph like the library's, and what a graph cannot hold gets an InputError (see `graph`).
 * Whatever reads the model then uses your `attention` and `forward` too.
 */
export async function trainCharBert(
  data: Corpora | TrainingText,
  options: TrainOptions = {},
): Promise<CharBert> {
  const engine = await startEngine();
  const text = "vocabulary" in data ? data : prepareText(data);
  const run = planRun(text, options);
  const [{ plan, masking }, { read }] = [run, options];
  const inputs = { text: fingerprint(text), read, plan, masking, engine: await engineBuild() };
  const { folder, mayNotResume } = runFolder(run, inputs, options);
  const call = { name: "trainCharBert", data: [text] };
  const model = await cached(inputs, options, () => train({ ...run, folder, mayNotResume }), call);
  // Only now, so that a kill while the result is being stored loses nothing. It fails harmlessly
  // if the folder could not be made, or if another run is writing there.
  if (folder) await rm(folder, { recursive: true, force: true }).catch(() => {});
  const { config, steps, ...settings } = plan;
  const from = plan.from && { parameters: plan.from.parameters, ...options.from?.provenance };
  const used = { ...config, ...settings, from, read, tokens: steps * plan.batchTokens, masking };
  return withArchitecture({ ...model, provenance: provenanceOf(used, text, engine) }, plan);
}
