import { createRandom, type Random } from "../../lib/core/random";
import type { Batch } from "../../lib/letters/bert/batches";
import type { BertConfig } from "../../lib/letters/bert/model";
import { freshState } from "../../lib/letters/bert/optimizer";
import { initialParameters } from "../../lib/letters/bert/parameters";
import type { TrainingPlan } from "../../lib/letters/bert/training-plan";
import { createLearner } from "../../lib/letters/bert/training-step";

const WARM_UP_STEPS = 10;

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

export function operationsPerToken(batches: Batch[], config: BertConfig): number {
  const total = (count: (batch: Batch) => number): number =>
    batches.reduce((sum, batch) => sum + count(batch), 0);
  return total((batch) => operationsOf(batch, config)) / total(realTokens);
}

export interface Trainer {
  /** Tokens a second. The clock also runs while batches are drawn, masked and packed. */
  turn(seconds: number): Promise<number>;
  dispose(): void;
}

export async function warmTrainer(
  plan: TrainingPlan,
  draw: (random: Random) => Batch,
): Promise<Trainer> {
  const parameters = initialParameters(plan.config, createRandom(1));
  const learner = createLearner(plan.config, freshState(parameters), plan, createRandom(2));
  let step = 0;

  async function takeStep(): Promise<number> {
    const random = createRandom(3, step);
    const batch = draw(random);
    await learner.step(step++ % plan.steps, batch, random);
    return realTokens(batch);
  }

  while (step < WARM_UP_STEPS) await takeStep();
  return {
    async turn(seconds) {
      const started = performance.now();
      const elapsed = (): number => (performance.now() - started) / 1000;
      let tokens = 0;
      while (elapsed() < seconds) tokens += await takeStep();
      return Math.round(tokens / elapsed());
    },
    dispose: () => learner.dispose(),
  };
}
