import assert from "node:assert/strict";
import { test } from "node:test";
import { Matrix, SVD } from "ml-matrix";
import { commonest } from "../../../lib/core/embeddings";
import { createRandom } from "../../../lib/core/random";
import { toMatrix } from "../../../lib/engine/conversions";
import {
  evaluate,
  induce,
  normalise,
  numerals,
  procrustes,
  selfLearn,
  similarityAdjustment,
  type InductionRule,
  type PairScores,
  type SelfLearnOptions,
} from "../../../entries/words";
import { scratchFolder } from "../../helpers";
import { makeLanguages, warningsOf } from "./languages";

process.env.ORTHOLAB_CACHE = scratchFolder();

const { source, target, gold } = makeLanguages({ noise: 0.7, numerals: 60 });
const [x, z] = [normalise(source), normalise(target)];
const learn = (options: SelfLearnOptions) =>
  selfLearn(source, target, { warnings: false, ...options });
const near = (a: number, b: number) => assert.ok(Math.abs(a - b) < 1e-5, `${a} is not ${b}`);

function fit(X: Matrix, Z: Matrix) {
  const { leftSingularVectors: U, rightSingularVectors: V } = new SVD(X.transpose().mmul(Z));
  return U.mmul(V.transpose());
}
const best: InductionRule = async (scores) => (await scores.bestTargets(1)).flat();

test("the paper's steps, given as hooks, are the exact solver, with the adjustment too", async () => {
  for (const similarity of [0, 1]) {
    const exact = await learn({ solver: "exact", similarity });
    for (const hooks of [{ fit }, { induction: best }, { fit, induction: best }]) {
      const { training, w } = await learn({ ...hooks, similarity });
      assert.equal(training.solver, "exact");
      assert.equal(training.history.length, exact.training.history.length);
      near(training.objective, exact.training.objective);
      near(toMatrix(w).sub(toMatrix(exact.w)).abs().max(), 0);
    }
  }
});

test("a rule sees X W Zᵀ + S′, by rows, by columns and whole", async () => {
  const fewer = commonest(z, 300);
  const adjustment = await similarityAdjustment(x, fewer);
  const w = await procrustes(x, fewer, numerals(x, fewer));
  const expected = toMatrix(x).mmul(toMatrix(w)).mmul(toMatrix(fewer).transpose());
  x.words.forEach((_, row) => {
    for (let pair = adjustment.offsets[row]; pair < adjustment.offsets[row + 1]; pair++) {
      const column = adjustment.targets[pair];
      expected.set(row, column, expected.get(row, column) + adjustment.values[pair]);
    }
  });
  const top = (values: number[]) => values.sort((a, b) => b - a).slice(0, 3);
  async function induction(scores: PairScores) {
    near(toMatrix(scores.tensor()).sub(expected).abs().max(), 0);
    const [rows, columns] = [await scores.bestTargets(3), await scores.bestSources(3)];
    assert.deepEqual([rows.length, columns.length], [400, 300]);
    rows.forEach((list, i) =>
      top(expected.getRow(i)).forEach((value, n) => near(list[n].score, value)),
    );
    columns.forEach((list, j) =>
      top(expected.getColumn(j)).forEach((value, n) => near(list[n].score, value)),
    );
    for (const pair of [...rows, ...columns].flat())
      near(pair.score, expected.get(pair.source, pair.target));
    return [
      { source: 1, target: 1 },
      { source: 1, target: 7 },
    ];
  }
  const { dictionary, objective } = await induce(x, fewer, w, { adjustment, induction });
  assert.deepEqual(dictionary, [
    ["1", "1"],
    ["1", "7"],
  ]);
  near(objective, (expected.get(1, 1) + expected.get(1, 7)) / 400);
});

test("mutual neighbours learn another mapping, which is a good one", async () => {
  const mutual = await learn({
    async induction(scores) {
      const back = await scores.bestSources(1);
      return (await best(scores)).filter((pair) => back[pair.target][0].source === pair.source);
    },
  });
  const exact = await learn({ solver: "exact" });
  assert.ok(mutual.training.converged && mutual.training.objective < exact.training.objective);
  assert.ok(evaluate(mutual, gold).accuracy > evaluate(exact, gold).accuracy - 0.03);
});

test("a rule that never settles ends five rounds after its best, and not at its first fall", async () => {
  const random = createRandom(1);
  const { history, converged } = (
    await learn({
      cache: false,
      induction: async (scores) => (await best(scores)).filter(() => random.uniform() < 0.5),
    })
  ).training;
  const objectives = history.map(({ objective }) => objective);
  assert.ok(converged);
  assert.equal(objectives.indexOf(Math.max(...objectives)), history.length - 6);
});

test("an unedited rule comes from the cache, and one whose helper changed does not", async () => {
  let keep = (row: number) => row % 2 === 0;
  const induction: InductionRule = async (scores) =>
    (await best(scores)).filter((pair) => keep(pair.source));
  async function computes() {
    let reports = 0;
    await learn({ induction, onProgress: () => reports++ });
    return reports > 0;
  }
  assert.deepEqual([await computes(), await computes()], [true, false]);
  keep = (row) => row % 2 === 1;
  assert.equal(await computes(), true);
});

test("a run starts from the W that it is given, and needs no seeds then", async () => {
  const start = await procrustes(x, z, gold);
  const unnumbered = { ...target, words: target.words.map((word) => `${word}!`) };
  for (const solver of ["exact", "shortlist"] as const) {
    for (const given of [start, toMatrix(start), () => start]) {
      const { training } = await selfLearn(source, unnumbered, { start: given, solver });
      assert.equal(training.seeds, 0);
      near(training.history[0].objective, (await induce(x, z, start)).objective);
    }
  }
  const wide = await learn({ extension: 1 / 8, start: (X) => Matrix.eye(X.width), maxRounds: 1 });
  assert.deepEqual(toMatrix(wide.w), Matrix.eye(wide.w.rows));
});

test("what a hook gets wrong is refused by name", async () => {
  const cases: [unknown, RegExp][] = [
    [{ fit, solver: "shortlist" }, /cannot run your own/],
    [{ induction: best, solver: "shortlist" }, /cannot run your own/],
    [{ induction: best, solver: "sample" }, /sample solver cannot run your own/],
    [{ fit: () => Matrix.eye(3) }, /"fit" returns should be 16 × 16.* is 3 × 3/],
    [{ fit: () => Matrix.eye(16).div(0) }, /"fit" returns holds Infinity/],
    [{ fit() {} }, /"fit" returns should be a Matrix.*got undefined/],
    [{ induction() {} }, /"induction" should return a list.*undefined/],
    [{ induction: () => [] }, /no pairs/],
    [{ induction: () => [{ source: 0, target: 400 }] }, /0 to 399, but item 0/],
    [{ induction: (scores: PairScores) => scores.bestTargets(1) }, /item 0 is \[/],
    [{ induction: (scores: PairScores) => scores.bestSources(0) }, /but got 0/],
    [{ start: Matrix.eye(15) }, /"start" should be 16 × 16/],
    [{ start: Matrix.eye(16).mul(2) }, /orthogonal/],
    [{ start: Matrix.eye(16), seeds: "identical" }, /only one/],
    [{ retrieval: "csls" }, /"retrieval"/],
  ];
  for (const [options, message] of cases)
    await assert.rejects(learn(options as SelfLearnOptions), message);
});

test("an adjustment must fit its vocabularies", async () => {
  const w = Matrix.eye(16);
  const adjustment = await similarityAdjustment(x, z);
  await assert.rejects(induce(commonest(x, 99), z, w, { adjustment }), /400 rows for 99/);
  await assert.rejects(induce(x, commonest(z, 99), w, { adjustment }), /beyond the 99/);
  const negative = { ...adjustment, values: adjustment.values.map((value) => -value) };
  await assert.rejects(induce(x, z, w, { adjustment: negative }), /0 or more/);
  assert.match(await warningsOf(() => induce(z, x, w, { adjustment })), /other words/);
  assert.equal(await warningsOf(() => induce(x, z, w, { adjustment })), "");
});
