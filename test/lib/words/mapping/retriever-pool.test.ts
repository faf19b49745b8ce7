import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import * as tf from "@tensorflow/tfjs";
import { NeighbourIndex } from "../../../../lib/engine/neighbours";
import { createMapping } from "../../../../lib/words/mapping/mapping";
import { PooledRetriever } from "../../../../lib/words/mapping/retriever-pool";
import { makeLanguages } from "../languages";

setFlagsFromString("--expose-gc");
const collect: () => void = runInNewContext("gc");
const { source, target } = makeLanguages();

test("a mapping indexes its target once, past a tidy, and frees the index when it is dropped", async (t) => {
  const freed = t.mock.method(NeighbourIndex.prototype, "dispose");
  async function use() {
    const mapping = await createMapping({ source, target });
    const mapped = mock.method(mapping, "mapped");
    const first = tf.tidy(() => mapping.translate("7")[0].word);
    assert.equal(mapping.translate("7")[0].word, first);
    assert.equal((await mapping.lexicon())[7].target, first);
    assert.deepEqual([mapped.mock.callCount(), freed.mock.callCount()], [1, 0]);
    mapped.mock.resetCalls();
    mock.reset();
  }
  await use();
  for (let tries = 0; tries < 100 && freed.mock.callCount() === 0; tries++) {
    await setTimeout(10);
    collect();
  }
  assert.deepEqual([freed.mock.callCount(), tf.memory().numTensors], [1, 0]);
});

test("large indexes give way to the latest, but never while they are in use", () => {
  const open = new Set<string>();
  const pooled = (name: string) =>
    new PooledRetriever(
      () => (open.add(name), { translate: () => [], dispose: () => open.delete(name) }),
      2 ** 30,
    );
  const [a, b, c] = ["a", "b", "c"].map(pooled);
  const inUse = a.borrow();
  b.giveBack(b.borrow());
  c.giveBack(c.borrow());
  assert.deepEqual([...open], ["a", "c"]);
  a.giveBack(inUse);
  assert.deepEqual([...open], ["a"]);
});
