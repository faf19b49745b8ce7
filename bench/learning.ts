// Whether the fast step learns what plain tfjs does: the quick preset, as a graph and eagerly.
import { bertSetup, bertTrial, type BertTrial } from "../lib/experiments";

const summary = ({ correct, heldOut, predictions }: BertTrial): object => ({
  correct,
  heldOut,
  letters: predictions.map(({ predicted }) => predicted).join(""),
});

export async function run(): Promise<object> {
  const results: Record<string, object> = {};
  for (const name of ["EngFake", "EngDeu"] as const) {
    const setup = await bertSetup(name);
    const fast = await bertTrial(setup, { seed: 1 });
    const plain = await bertTrial(setup, { seed: 1, graph: false });
    const gaps = fast.model.curve.map(({ loss }, at) =>
      Math.abs(loss - plain.model.curve[at].loss),
    );
    results[name] = {
      fast: summary(fast),
      plain: summary(plain),
      largestLossGap: Math.max(...gaps),
    };
  }
  return results;
}
