import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import { createRandom } from "../../../../lib/core/random";
import {
  bertExample,
  characterSimilarity,
  fillMask,
  loadCharBert,
  prepareText,
  saveCharBert,
  standardBert,
  tokenCount,
  trainCharBert,
  weightsOf,
  wordTypes,
  type CharBert,
  type TrainOptions,
} from "../../../../lib/letters";
import { batchSampler } from "../../../../lib/letters/bert/batches";
import { planRun } from "../../../../lib/letters/bert/train";
import { scratchFolder } from "../../../helpers";
import { greek, largestGap, latin, tiny, warningsOf } from "./helpers";

const TABLE = "bert.embeddings.word_embeddings.weight";
const BIAS = "cls.predictions.bias";
const small = { ...tiny, layers: 1, tokens: 512, evaluations: 1, graph: false };
const both = prepareText([latin, greek], { heldOut: 0 });

const valuesOf = (model: CharBert, name: string) => weightsOf(model).get(name)!.values;
function rowOf(model: CharBert, token: string) {
  const [id, { width }] = [model.vocabulary.indexOf(token), model.config];
  return valuesOf(model, TABLE).slice(id * width, (id + 1) * width);
}

test("a model of one corpus learns it, reopens, and says that it has no target", async () => {
  const model = await trainCharBert(latin, {
    ...small,
    tokens: 12_000,
    learningRate: 0.02,
    graph: true,
  });
  assert.equal(fillMask(model, "c_b")[0].token, "a");
  assert.throws(() => characterSimilarity(model), /no target language, only latin/);
  const folder = scratchFolder();
  await saveCharBert(folder, model);
  assert.deepEqual(await loadCharBert(folder), model);
});

test("a run from a model keeps its weights, and starts a new letter at the mean letter", async () => {
  const from = await trainCharBert(latin, small);
  // The same letters in the second language are other letters.
  const { model } = await bertExample(prepareText([latin, latin], { maxLength: 6 }), {
    from,
    initialScale: 0,
  });
  const letters = [..."abcd"].map((letter) => rowOf(from, letter));
  [..."abcd"].forEach((letter, at) => assert.deepEqual(rowOf(model, letter), letters[at]));
  const mean = letters[0].map((_, at) => letters.reduce((sum, row) => sum + row[at], 0) / 4);
  for (const token of ["100", "103"]) assert.ok(largestGap(rowOf(model, token), mean) < 1e-7);
  const inner = "bert.encoder.layer.0.output.dense.weight";
  assert.deepEqual(valuesOf(model, inner), valuesOf(from, inner));
  await assert.rejects(trainCharBert(both, { from, width: 16 }), /width is 16, but .* has 8/);
  await assert.rejects(trainCharBert(both, { from: both as never }), /from must be a model/);
});

test("a letter keeps its embedding when the new text numbers it otherwise", async () => {
  const withWord = (word: string) => ({ name: "other", words: [word], counts: [9] });
  const from = await trainCharBert([latin, withWord("äö")], small);
  const { model } = await bertExample(prepareText([latin, withWord("öü")]), { from });
  const rowOfLetter = (one: CharBert) => rowOf(one, one.languages[1].spelling.get("ö")![0]);
  assert.deepEqual(rowOfLetter(model), rowOfLetter(from));
});

test("a language is known by its name, on either side, and lends no letter to another", async (t) => {
  const from = await trainCharBert([latin, { ...latin, name: "twin" }], small);
  const rowOfA = (model: CharBert, side: number) =>
    rowOf(model, model.languages[side].spelling.get("a")![0]);
  const start = async (...names: string[]) => {
    const text = prepareText(names.map((name) => ({ ...latin, name })));
    return (await bertExample(text, { from, initialScale: 0 })).model;
  };
  t.mock.method(console, "warn", () => {});
  const [swapped, third] = [await start("twin", "latin"), await start("latin", "third")];
  assert.deepEqual([rowOfA(swapped, 0), rowOfA(swapped, 1)], [rowOfA(from, 1), rowOfA(from, 0)]);
  assert.deepEqual(rowOfA(third, 1), rowOf(third, "103"));
  await assert.rejects(start("renamed"), /knows "latin" and "twin", and this text has "renamed"/);
});

test("a choice that would learn nothing, or derive twice, does not pass in silence", async (t) => {
  const warnings = warningsOf(t);
  const learn: TrainOptions["learn"] = ({ side }) => side === "target";
  await assert.rejects(trainCharBert(both, { ...small, learn, read: "source" }), /does not read/);
  const deriveWeights: TrainOptions["deriveWeights"] = (all) => ({
    [TABLE]: all[TABLE].mul(all.gain),
  });
  const from = await trainCharBert(both, { ...small, learn, deriveWeights, weights: { gain: 2 } });
  assert.match(warnings.join(), /"gain" keeps its first value/);
  await assert.rejects(trainCharBert(both, { ...small, from, deriveWeights }), /already holds/);
});

test("only the chosen rows move, under any optimiser, and the graph agrees with eager", async () => {
  const from = await trainCharBert(latin, small);
  const options: TrainOptions = {
    ...small,
    from,
    read: "target",
    learn: ({ side }) => side === "target",
  };
  const { model: start } = await bertExample(both, options);
  const drift: TrainOptions["optimizer"] = (state) => ({
    ...state,
    parameters: state.parameters.add(1),
  });
  const models = [];
  for (const more of [{}, { graph: true }, { optimizer: drift }]) {
    const model = await trainCharBert(both, { ...options, ...more });
    const moved = model.parameters.filter((value, at) => value !== start.parameters[at]);
    assert.equal(moved.length, 4 * (8 + 1));
    for (const letter of "αβγδ") assert.notDeepEqual(rowOf(model, letter), rowOf(start, letter));
    models.push(model);
  }
  assert.ok(largestGap(models[0].parameters, models[1].parameters) < 1e-4);
  await assert.rejects(trainCharBert(both, { ...small, learn: () => false }), /chose no row/);
});

test("a run that reads one language neither meets nor predicts the other", async () => {
  const masking = { mask: 0, keep: 0, random: 1 };
  const run = planRun(both, { read: "target", masking });
  const { ids } = batchSampler(run.text.training, { ...both, ...run.plan, ...run })(
    createRandom(1),
  );
  assert.ok([...ids].every((id) => !/^[a-d]$/.test(both.vocabulary[id])));
  const model = await trainCharBert(both, {
    ...small,
    read: "target",
    tokens: 128,
    initialScale: 0,
    learningRate: 1e-9,
  });
  assert.ok(Math.abs(model.curve[0].loss - Math.log(4)) < 1e-4);
  assert.ok(Math.abs(model.evaluations[0].training - Math.log(4)) < 1e-4);
  const folder = scratchFolder();
  await saveCharBert(folder, model);
  const guesses = fillMask(await loadCharBert(folder), "α_", { side: "target" });
  assert.deepEqual(guesses.map(({ token }) => token).sort(), [..."αβγδ"]);
});

test("a weight of one's own is trained from the hidden states, and saved", async () => {
  // Its best value is known: the states leave a layer norm, so their mean square is about 1.
  const loss: TrainOptions["loss"] = (logits, labels, shares, { states, weights }) =>
    standardBert
      .loss(logits, labels, shares)
      .add(weights.power.sub(states[1].square().mean()).square());
  const learn = ({ name }: { name: string }) => name === "power";
  const options = {
    ...small,
    loss,
    learn,
    weights: { power: 0 },
    learningRate: 0.1,
    tokens: 10_000,
    graph: true,
  };
  const folder = scratchFolder();
  await saveCharBert(folder, await trainCharBert(both, options));
  assert.ok(Math.abs(valuesOf(await loadCharBert(folder), "power")[0] - 1) < 0.05);
  await assert.rejects(trainCharBert(both, { ...small, weights: { spare: [1, 2] } }), /"spare"/);
  await assert.rejects(
    trainCharBert(both, { ...small, weights: { [BIAS]: [1] } }),
    /expected \[12\]/,
  );
});

test("a derived weight is trained through its source, and ends in the model", async () => {
  const deriveWeights: TrainOptions["deriveWeights"] = ({ half }, progress) => ({
    [BIAS]: tf.concat([tf.zeros([4]), half, half]).mul(progress.add(1)),
  });
  const options = { ...small, deriveWeights, weights: { half: [0, 0, 0, 0] } };
  const model = await trainCharBert(both, options);
  const doubled = [...valuesOf(model, "half")].map((value) => 2 * value);
  assert.ok(doubled.every((value) => value !== 0));
  assert.deepEqual([...valuesOf(model, BIAS)], [0, 0, 0, 0, ...doubled, ...doubled]);
  const traced = await trainCharBert(both, { ...options, graph: true });
  assert.ok(largestGap(valuesOf(traced, BIAS), valuesOf(model, BIAS)) < 1e-4);
  const misspelt = { ...small, deriveWeights: () => ({ bias: tf.zeros([12]) }) };
  await assert.rejects(trainCharBert(both, misspelt), /gave "bias"/);
});

test("a stopped run from a model, with frozen and derived weights, resumes to the same end", async () => {
  const deriveWeights: TrainOptions["deriveWeights"] = (weights, progress) => ({
    [BIAS]: weights[BIAS].add(weights.shift.mul(progress)),
  });
  const options: TrainOptions = {
    ...small,
    from: await trainCharBert(latin, small),
    read: "target",
    learn: ({ name, side }) => name === "shift" || side === "target",
    weights: { shift: Array(12).fill(1) },
    deriveWeights,
    checkpoint: scratchFolder(),
  };
  const stop = new AbortController();
  const measure = () => (stop.abort(), {});
  const halted = { ...options, evaluations: 2, measure, cacheKey: "resumed" };
  await assert.rejects(trainCharBert(both, { ...halted, signal: stop.signal }), {
    name: "AbortError",
  });
  assert.equal(readdirSync(options.checkpoint!).length, 1);
  const [resumed, unbroken] = [
    await trainCharBert(both, halted),
    await trainCharBert(both, options),
  ];
  assert.deepEqual(resumed.parameters, unbroken.parameters);
});

test("a variable, which would never be trained, is refused", async () => {
  const outside = tf.variable(tf.scalar(1));
  for (const gain of [() => outside, () => tf.variable(tf.scalar(1))]) {
    const forward: TrainOptions["forward"] = (tokens, bert) => {
      const { states, logits } = standardBert.forward(tokens, bert);
      return { states, logits: logits.mul(gain()) };
    };
    await assert.rejects(trainCharBert(both, { ...small, forward }), /would never be trained/);
  }
});

test("initialScale scales the same draws, for all matrices or for some rows", async () => {
  const start = async (initialScale?: TrainOptions["initialScale"]) =>
    (await bertExample(both, { ...small, initialScale })).model;
  const [usual, doubled, quiet] = [
    await start(),
    await start(0.04),
    await start(({ token }) => (token === "a" ? 0 : 0.02)),
  ];
  assert.deepEqual(
    rowOf(doubled, "b"),
    rowOf(usual, "b").map((value) => 2 * value),
  );
  assert.ok(rowOf(quiet, "a").every((value) => value === 0));
  assert.ok(largestGap(rowOf(quiet, "b"), rowOf(usual, "b")) < 1e-7);
});

test("wordTypes counts each word once", () => {
  assert.equal(tokenCount(prepareText(wordTypes(latin), { heldOut: 0 }).training), 11 + 2 * 4);
});
