import assert from "node:assert/strict";
import { test } from "node:test";
import { createRandom } from "../../../lib/core/random";

const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;

test("neighbouring seeds and streams start at unrelated, uniform numbers", () => {
  const firsts = Array.from({ length: 10_000 }, (_, at) => createRandom(at % 100, at).uniform());
  assert.ok(Math.abs(mean(firsts) - 0.5) < 0.01);
  assert.ok(Math.abs(mean(firsts.slice(1).map((value, at) => value * firsts[at])) - 0.25) < 0.01);
});

test("normal numbers have mean 0 and variance 1", () => {
  const drawn = Array.from({ length: 20_000 }, createRandom(1).normal);
  assert.ok(Math.abs(mean(drawn)) < 0.03 && Math.abs(mean(drawn.map((x) => x * x)) - 1) < 0.03);
});

test("a shuffle reaches every order equally often", () => {
  const [random, tally] = [createRandom(1), new Map<string, number>()];
  for (let draw = 0; draw < 6000; draw++) {
    const order = random.shuffle([..."abc"]).join("");
    tally.set(order, (tally.get(order) ?? 0) + 1);
  }
  assert.ok(tally.size === 6 && [...tally.values()].every((count) => Math.abs(count - 1000) < 120));
});
