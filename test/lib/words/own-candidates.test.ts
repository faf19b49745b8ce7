import assert from "node:assert/strict";
import { test } from "node:test";
import { setHost } from "../../../lib/core/host";
import type { Dictionary, Embeddings } from "../../../lib/core/language-data";
import { createRandom } from "../../../lib/core/random";
import {
  evaluate,
  orthographicSimilarity,
  selfLearn,
  similarityAdjustment,
  type AdjustmentOptions,
  type SelfLearnOptions,
} from "../../../entries/words";
import { scratchFolder } from "../../helpers";
import { makeLanguages, warningsOf } from "./languages";

process.env.ORTHOLAB_CACHE = scratchFolder();

const { source, target, gold } = makeLanguages({ noise: 1.1, numerals: 40 });
const learn = (options: SelfLearnOptions) =>
  selfLearn(source, target, { warnings: false, similarity: 1, ...options });

async function entries(options: AdjustmentOptions): Promise<[string, number][]> {
  const { offsets, targets, values } = await similarityAdjustment(source, target, options);
  return source.words.flatMap((word, row) =>
    Array.from(targets.subarray(offsets[row], offsets[row + 1]), (column, at): [string, number] => [
      `${word} ${target.words[column]}`,
      values[offsets[row] + at],
    ]),
  );
}

/** By a look at every pair of words. */
function expected(isCandidate: (pair: string) => boolean, similarity = orthographicSimilarity) {
  return source.words.flatMap((a) =>
    target.words
      .filter((b) => isCandidate(`${a} ${b}`))
      .map((b) => [`${a} ${b}`, Math.fround(2 * similarity(a, b))]),
  );
}

const random = createRandom(1);
const any = ({ words }: Embeddings) => words[random.integer(words.length)];
const drawn = Array.from({ length: 3000 }, (): Dictionary[0] => [any(source), any(target)]);
const own = random.shuffle([...drawn, ...gold, ...gold, ["unknown", "0"], ["0", "unknown"]]);
const isOwn = new Set(own.map((pair) => pair.join(" ")));

test("one's own pairs replace or join those of symmetric delete, each once", async () => {
  const builtIn = new Map(await entries({}));
  const stringSimilarity = (a: string, b: string) => a.length / b.length;
  await warningsOf(async () => {
    assert.deepEqual(
      await entries({ scale: 2, candidates: own }),
      expected((pair) => isOwn.has(pair)),
    );
    const isEither = (pair: string) => isOwn.has(pair) || builtIn.has(pair);
    assert.deepEqual(
      await entries({ scale: 2, extraCandidates: async () => own }),
      expected(isEither),
    );
    assert.deepEqual(
      await entries({ scale: 2, extraCandidates: own, stringSimilarity }),
      expected(isEither, stringSimilarity),
    );
  });
});

test("every solver learns from them, and the cache follows what the function gives", async () => {
  let count = gold.length;
  function* candidates(from: Embeddings, to: Embeddings) {
    assert.equal(from.vectors.length, source.vectors.length);
    for (let row = 0; row < count; row++) yield [from.words[row], to.words[row]];
  }
  const stringSimilarity = () => 2;
  const supervised = await learn({ seeds: gold, maxRounds: 1, solver: "exact", similarity: 0 });
  for (const solver of ["exact", "shortlist", "sample"] as const) {
    // A bonus of 2 outweighs any dot product, so the last dictionary is the gold one.
    const mapping = await learn({ solver, candidates, stringSimilarity });
    assert.ok(
      mapping.w.data.every((value, at) => Math.abs(value - supervised.w.data[at]) < 0.02),
      solver,
    );
  }
  const builtIn = evaluate(await learn({}), gold).accuracy;
  assert.ok(evaluate(supervised, gold).accuracy > builtIn);

  const notices: string[] = [];
  setHost({ onNotice: (message) => notices.push(message) });
  const again = await learn({ candidates, stringSimilarity });
  count = 200;
  const fewer = await learn({ candidates, stringSimilarity });
  await learn({ candidates: [...gold, ["unknown", "0"]], stringSimilarity });
  setHost({});
  assert.ok(fewer.training.objective < again.training.objective - 0.5);
  assert.deepEqual(notices, [
    "From the cache: self-learning",
    '400 of the 401 pairs of "candidates" are in both vocabularies.',
    "From the cache: self-learning",
  ]);
});

test("pairs that cannot be meant are refused or warned of", async () => {
  const unlike = gold.filter(([a, b]) => a !== b);
  function* endless() {
    for (const pair = ["a", "b"]; ;) yield pair;
  }
  for (const [options, message] of [
    [{ candidates: gold, similarity: undefined }, /no effect without "similarity"/],
    [{ candidates: gold, k: 2 }, /"extraCandidates"/],
    [{ candidates: gold.values() }, /expected a list/],
    [{ extraCandidates: () => true }, /"extraCandidates" should be a list.*came to true/],
    [{ candidates: [gold[0], ["a", "b", 0.5]] }, /item 1 is \["a","b",0.5\]/],
    [{ candidates: [[1, 2]] }, /item 0 is \[1,2\]/],
    [{ candidates: unlike.map(([a, b]) => [b, a]) }, /None of the .* columns swapped/],
    [{ candidates: new Array(10e6 + 1) }, /over 10,000,000 pairs/],
    [{ candidates: endless }, /over 10,000,000 pairs/],
  ] as const) {
    await assert.rejects(learn(options as SelfLearnOptions), message);
  }
  const greek = () =>
    similarityAdjustment(
      { words: ["sea"] },
      { words: ["θάλασσα"] },
      { candidates: [["sea", "θάλασσα"]] },
    );
  assert.match(await warningsOf(greek), /no bonus.*stringSimilarity/);
  assert.match(await warningsOf(() => entries({ extraCandidates: [] })), /has no pairs/);
});
