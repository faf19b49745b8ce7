import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import {
  contextualVectors,
  letterVectors,
} from "../../../../lib/letters/similarity/letter-vectors";
import { characterSimilarity, cosineMatrix } from "../../../../lib/letters/similarity/cosines";
import { trainSkipGram } from "../../../../lib/letters/similarity/skip-gram";
import { loadCharBert } from "../../../../lib/letters/bert/checkpoint";
import { weightsOf } from "../../../../lib/letters/bert/parameters";
import { tokenVectors } from "../../../../lib/letters/bert/inference";
import { FIXTURES, greek, largestGap } from "../bert/helpers";

const load = () => loadCharBert(join(FIXTURES, "model-v1"));
const midway = (a: number[], b: number[]) => a.map((value, at) => (value + b[at]) / 2);

test("cosines ignore length, and a zero vector gives 0", () => {
  const source = {
    labels: ["a", "b"],
    vectors: [
      [3, 4],
      [0, 0],
    ],
  };
  const target = {
    labels: ["x", "y"],
    vectors: [
      [10, 0],
      [-3, -4],
    ],
  };
  assert.ok(largestGap(cosineMatrix(source, target).values.flat(), [0.6, -1, 0, 0]) < 1e-12);
});

test("centring undoes a shift of one language", () => {
  const source = {
    labels: ["a", "b", "c"],
    vectors: [
      [1, 0],
      [0, 2],
      [-1, 1],
    ],
  };
  const shifted = { ...source, vectors: source.vectors.map(([x, y]) => [x + 9, y - 4]) };
  const { values } = cosineMatrix(source, shifted, { centre: true });
  assert.ok(
    largestGap(
      values.map((row, at) => row[at]),
      [1, 1, 1],
    ) < 1e-12,
  );
});

test("the table layer is the embedding table", async () => {
  const model = await load();
  const table = weightsOf(model).get("bert.embeddings.word_embeddings.weight")!.values;
  const { vectors } = letterVectors(model, "source", { layer: "table" });
  assert.ok(largestGap(vectors.flat(), table.subarray(4 * 8, 8 * 8)) < 1e-7);
});

test("a letter of two tokens gets their joint vector, and its parts on request", async () => {
  const model = await load();
  model.languages[1].spelling.set("ψ", ["α", "β"]);
  const read = letterVectors(model, "target", { letters: ["ψ", "α"], parts: true });
  assert.deepEqual(read.labels, ["ψ", "ψ1", "ψ2", "α"]);
  const [, first, second] = tokenVectors(model, [["α", "β"]], 1)[0];
  assert.ok(largestGap(read.vectors[0], midway(first, second)) < 1e-5);
  assert.ok(largestGap(read.vectors[1], read.vectors[3]) < 1e-5);
});

test("contextual vectors depend on place, and their mean is over the layers", async () => {
  const model = await load();
  const at = (layer: number | "mean") =>
    contextualVectors(model, "source", "dad", { layer }).vectors;
  assert.ok(largestGap(at(1)[0], at(1)[2]) > 0.01);
  assert.ok(largestGap(at("mean")[1], midway(at(1)[1], at(2)[1])) < 1e-5);
  assert.throws(() => characterSimilarity(model, { layer: 3 }), /layer must be 0 to 2/);
});

test("skip-gram brings together letters that stand in the same contexts", async () => {
  const words = ["pap", "pep", "tot", "tut"];
  const corpus = { name: "x", words, counts: words.map(() => 500) };
  const options = { width: 16, tokens: 40_000, subsampling: 1, cache: false };
  const model = await trainSkipGram([corpus, greek], options);
  const vowels = letterVectors(model, "source", { letters: [..."aeou"] });
  const [[, ae, ao], , [, oe, , ou]] = cosineMatrix(vowels, vowels).values;
  assert.ok(ae > 0.9 && ou > 0.9 && ao < 0.75 && oe < 0.75, String([ae, ou, ao, oe]));
});
