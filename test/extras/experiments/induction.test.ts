import assert from "node:assert/strict";
import { test } from "node:test";
import { inductionPreset } from "../../../extras/experiments/induction-presets";
import { inductionSteps } from "../../../extras/experiments/induction-setups";
import { greekSetup } from "../../../lib/experiments/lexicon-setups";
import { lexiconPreset } from "../../../lib/experiments/lexicon-presets";
import { PRESET_NAMES, presetName } from "../../../lib/experiments/preset";
import { loadEmbeddings } from "../../../extras/readers/load-embeddings";
import { parseSettings } from "../../../extras/lexicons/induction-options";

test("the preset is the one named, or else the environment's, or else quick", () => {
  delete process.env.ORTHOLAB_PRESET;
  assert.equal(presetName(), "quick");
  process.env.ORTHOLAB_PRESET = "smoke";
  assert.deepEqual([inductionPreset().name, inductionPreset("paper").name], ["smoke", "paper"]);
  assert.throws(() => presetName("huge"), /Unknown preset "huge": use smoke, quick, paper/);
});

test("every preset has valid options, and changing one's copy changes no other", () => {
  for (const name of PRESET_NAMES) {
    const preset = inductionPreset(name);
    assert.doesNotThrow(() => parseSettings(preset.induction));
    preset.languages.length = 0;
    assert.equal(inductionPreset(name).languages[0], "el");
  }
  assert.deepEqual(parseSettings(inductionPreset("quick").induction), parseSettings({}));
});

test("each step of the ablation turns on the one part that it names, up to the default", () => {
  const parts = ["selfLearning", "mutual", "csls", "whiten", "rerank", "feedback"] as const;
  const turnedOn = inductionSteps.map(({ options }) => {
    const { selfLearning, mutual, rerank, feedback, ...rest } = parseSettings(options);
    // Matching needs rounds to act in, and feedback needs a reranker.
    const acting = {
      ...rest,
      selfLearning,
      rerank,
      mutual: mutual && selfLearning,
      feedback: feedback && rerank,
    };
    return parts.filter((part) => acting[part]);
  });
  assert.deepEqual(
    turnedOn,
    inductionSteps.map((_, step) => parts.slice(0, step)),
  );
  assert.equal(turnedOn.at(-1)!.length, parts.length);
});

test("the Greek set-up is the bundled vectors at the preset's size, with a test that they cover", async () => {
  process.env.ORTHOLAB_PRESET = "smoke";
  const { words, width } = lexiconPreset();
  const { source, target, test: pairs } = await greekSetup();
  const whole = await loadEmbeddings("el", { limit: words });
  assert.deepEqual([source.words.length, source.width, target.words], [words, width, whole.words]);
  assert.deepEqual(
    target.vectors.slice(width, 2 * width!),
    whole.vectors.slice(whole.width, whole.width + width!),
  );
  assert.ok(pairs.some(([from, to]) => source.words.includes(from) && target.words.includes(to)));
});
