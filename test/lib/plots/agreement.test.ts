import assert from "node:assert/strict";
import { test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import { Matrix } from "ml-matrix";
import { startEngine } from "../../../lib/engine/backend";
import { checkAgreement } from "../../../lib/plots/agreement";

const agrees = (mine: unknown, library: unknown) => checkAgreement("x", mine, library).agrees;

test("the same numbers agree, whatever holds them", async () => {
  await startEngine();
  const data = Float32Array.of(1, 0, 0, 1.00001);
  for (const mine of [tf.eye(2), Matrix.eye(2), { rows: 2, columns: 2, data }]) {
    assert.ok(agrees(mine, [1, 0, 0, 1]));
    assert.ok(!agrees(mine, [1, 0, 0, 1.001]));
  }
  assert.ok(agrees([{ word: "a", score: 1 }], [{ score: 1.00001, word: "a" }]));
});

test("another word, length or key differs, and so do NaN and nothing at all", () => {
  assert.ok(!agrees(["a"], ["b"]));
  assert.ok(!agrees([1], [1, 2]));
  assert.ok(!agrees({ a: 1 }, { b: 1 }));
  assert.ok(!agrees({ a: undefined }, { b: 1 }));
  assert.ok(!agrees([NaN], [NaN]));
  assert.ok(!agrees(Promise.resolve(1), Promise.resolve(2)));
  assert.ok(!agrees(new Map([["a", 1]]), new Map([["a", 2]])));
});
