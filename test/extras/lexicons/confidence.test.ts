import assert from "node:assert/strict";
import { test } from "node:test";
import type { Embeddings } from "../../../lib/core/language-data";
import { startEngine } from "../../../lib/engine/backend";
import { normalise } from "../../../lib/words/mapping/normalisation";
import { healthPenalty } from "../../../extras/lexicons/reranker";
import { spellingPenalty } from "../../../extras/lexicons/spelling-bias";
import { loadEmbeddings } from "../../../extras/readers/load-embeddings";

test("vectors that only spell their words cost confidence, and good ones cost none", async () => {
  await startEngine();
  const english = await loadEmbeddings("en-fasttext", { limit: 1000 });
  assert.equal(spellingPenalty([normalise(english)]), 0);

  // Eleven words to a family, each with its family's vector: all ten neighbours are spelled alike.
  const words = english.words.map((_, row) => `${String(Math.floor(row / 11)).repeat(4)}-${row}`);
  const { width } = english;
  const vectors = english.vectors.map(
    (_, at) => english.vectors[Math.floor(at / width / 11) * width + (at % width)],
  );
  const spelled: Embeddings = { ...english, words, vectors };
  const penalty = spellingPenalty([english, spelled].map(normalise));
  assert.ok(Math.abs(penalty - 3.4 * (1 - 0.25)) < 0.05, `${penalty}`);
});

test("confidence falls with a run's health, with no leap where it counts as collapsed", () => {
  const penalty = (excess: number): number =>
    healthPenalty({ linksKept: 0, chance: 0, excess }, 0.02);
  const penalties = [0.3, 0.1, 0.0201, 0.0199, 0.01, 0].map(penalty);
  assert.deepEqual(
    penalties,
    penalties.toSorted((a, b) => a - b),
  );
  assert.equal(penalties[0], 0);
  assert.ok(penalties[3] - penalties[2] < 0.01 && penalties[5] > 6);
});
