import assert from "node:assert/strict";
import { test } from "node:test";
import { startEngine } from "../../../lib/engine/backend";
import { bertPreset, bertSetup } from "../../../entries/experiments";
import {
  bertExample,
  characterSimilarity,
  maxAlignment,
  prepareText,
  scoreAlignment,
  trainCharBert,
  type CharBert,
} from "../../../entries/letters";
import { warningsOf } from "../letters/bert/helpers";

test("BERT aligns English with Fake-English on the bundled text, and only after training", async (t) => {
  if ((await startEngine()) !== "native") return t.skip("too slow on WebAssembly");
  warningsOf(t);
  const { corpora, letters, gold } = await bertSetup("EngFake", bertPreset("quick"));
  // Short rows make attention cheap, and leave out under 1 word in 500.
  const text = prepareText(corpora, { maxLength: 14 });
  const options = { layers: 2, width: 32, tokens: 2e6, learningRate: 0.005, evaluations: 1 };
  const correct = (model: CharBert) =>
    scoreAlignment(maxAlignment(characterSimilarity(model, letters)), gold).correct;

  const before = correct((await bertExample(text, options)).model);
  const after = correct(await trainCharBert(text, { ...options, cache: false }));
  assert.ok(before <= 5, `${before} of 26 before training`);
  // Rounding differs between machines, as if the seed did, and the rarest letters come and go.
  assert.ok(after >= 21, `${after} of 26 after training`);
});
