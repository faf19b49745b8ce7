// Whether the fast step learns what plain tfjs does: the quick preset eagerly, as a graph, and in 16 bits.
import { bertSetup, bertTrial, type BertTrial } from "../entries/experiments";

const STEPS = { plain: { graph: false }, graph: {}, mixed: { mixedPrecision: true } };

function summary({ correct, heldOut, predictions, model }: BertTrial, plain: BertTrial): object {
  const gaps = model.curve.map(({ loss }, at) => Math.abs(loss - plain.model.curve[at].loss));
  return {
    precision: model.provenance?.options.precision,
    correct,
    heldOut,
    letters: predictions.map(({ predicted }) => predicted).join(""),
    sameLetters: predictions.filter(
      ({ predicted }, at) => predicted === plain.predictions[at].predicted,
    ).length,
    largestLossGap: Math.max(...gaps),
  };
}

export async function run(): Promise<object> {
  const results: Record<string, object> = {};
  for (const name of ["EngFake", "EngDeu"] as const) {
    const setup = await bertSetup(name);
    let plain: BertTrial | undefined;
    for (const [step, options] of Object.entries(STEPS)) {
      const trial = await bertTrial(setup, { seed: 1, ...options });
      results[`${name}, ${step}`] = summary(trial, (plain ??= trial));
    }
  }
  return results;
}
