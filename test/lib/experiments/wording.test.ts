import assert from "node:assert/strict";
import { test } from "node:test";
import { againstPaper, describeEstimate } from "../../../lib/experiments/wording";

const from = (low: number, high: number) => ({
  mean: 4,
  interval: [low, high] as [number, number],
});

test("only an interval wholly on one side of a claim decides it", () => {
  const said = (bounds: object, one = from(2, 6)) => againstPaper(one, bounds).split(" ")[0];
  const claims = [{ above: 1 }, { below: 7 }, { above: 1, below: 7 }];
  for (const bounds of claims) assert.equal(said(bounds), "agrees");
  for (const bounds of claims) assert.equal(said(bounds, from(-Infinity, Infinity)), "is");
  for (const bounds of [{ above: 6 }, { below: 1 }]) assert.equal(said(bounds), "disagrees");
  for (const bounds of [{ above: 2 }, { above: 3, below: 5 }]) assert.equal(said(bounds), "is");
});

test("an estimate is written with its interval, if it has one", () => {
  assert.equal(describeEstimate(from(2.14, 6.26)), "4.0 (95% interval 2.1 to 6.3)");
  assert.equal(describeEstimate(from(-Infinity, Infinity), 2), "4.00 (no interval)");
});
