import assert from "node:assert/strict";
import { test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import { Matrix } from "ml-matrix";
import { selectWords, vectorOf } from "../../../lib/core/embeddings";
import { startEngine } from "../../../lib/engine/backend";
import { toFloatMatrix, toMatrix, toTensor, withVectors } from "../../../lib/engine/conversions";

const values = [
  [1, 2],
  [3, 4],
  [5, 6],
];
const words = {
  name: "en",
  words: ["a", "b", "c"],
  width: 2,
  vectors: new Float32Array(values.flat()),
};

test("every form of a matrix gives the same numbers in every other", async () => {
  await startEngine();
  const flat = { rows: 3, columns: 2, data: words.vectors };
  const labelled = { rows: words.words, columns: ["x", "y"], values };
  for (const form of [
    values,
    words,
    flat,
    labelled,
    new Matrix(values),
    tf.tensor2d(values, [3, 2], "int32"),
  ]) {
    assert.deepEqual(toMatrix(form).to2DArray(), values);
    assert.deepEqual(toTensor(form).arraySync(), values);
    assert.deepEqual(toFloatMatrix(form), flat);
    assert.deepEqual(withVectors(words, form), words);
  }
  assert.throws(() => toMatrix(tf.ones([3])), /shape \[3\]/);
  assert.throws(() => toMatrix([[1], [2, 3]]), /equal length/);
  assert.throws(() => withVectors(words, [[1, 2]]), /3 words, but got 1 rows/);
});

test("words are picked in the order given, and a missing one is named", () => {
  assert.deepEqual([...vectorOf(words, "b")], [3, 4]);
  assert.deepEqual(toMatrix(selectWords(words, new Set("ca"))).to2DArray(), [values[2], values[0]]);
  assert.throws(() => vectorOf(words, "B"), /no vector for "B". It has "b"/);
  assert.throws(() => selectWords(words, ["d"]), /no vector for "d"/);
});

test("changing a result leaves the embeddings alone", () => {
  vectorOf(words, "a").fill(0);
  toFloatMatrix(words).data.fill(0);
  withVectors(words, words).vectors.fill(0);
  assert.deepEqual([...words.vectors], values.flat());
});
