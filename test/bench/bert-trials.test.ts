// The choice among PyTorch's variants, on processors that are made up.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import type { Turn, Variant } from "../../bench/bert/peer";
import { finalists, nameOf, tryVariants, type Trial } from "../../bench/bert/trials";

function trialsOn(t: TestContext, bfloat16Gain: number, hasCompiler: boolean): Promise<Trial[]> {
  t.mock.method(console, "error", () => {});
  async function turn({ model, mode, precision, attention, batches }: Variant): Promise<Turn> {
    if (mode === "compiled" && !hasCompiler) return { tokensPerSecond: 0, failure: "No compiler." };
    const gains = [model === "minimal", attention === "sdpa", batches === "packed"];
    const eager = gains.reduce((sum, has, at) => sum + (has ? 4 >> at : 0), 100);
    const factor = (precision === "bfloat16" ? bfloat16Gain : 1) * (mode === "compiled" ? 1.2 : 1);
    return { tokensPerSecond: eager * factor };
  }
  return tryVariants({ turn }, { seconds: 1, compile: "all" });
}

test("where bfloat16 is fast, it is compiled too, and the best float32 is still timed", async (t) => {
  const trials = await trialsOn(t, 2, true);
  assert.equal(trials.length, 20);
  assert.deepEqual(finalists(trials).map(nameOf), [
    "minimal, compiled, bfloat16, sdpa, packed",
    "Hugging Face, compiled, bfloat16, sdpa, packed",
    "minimal, compiled, float32, sdpa, packed",
  ]);
});

test("emulated bfloat16 gets one trial, and a variant that fails is kept but not timed", async (t) => {
  const trials = await trialsOn(t, 0.1, false);
  assert.equal(trials.filter(({ variant }) => variant.precision === "bfloat16").length, 1);
  assert.equal(trials.filter(({ failure }) => failure).length, 2);
  assert.deepEqual(finalists(trials).map(nameOf), [
    "minimal, eager, float32, sdpa, packed",
    "minimal, eager, float32, sdpa, bucketed",
  ]);
});
