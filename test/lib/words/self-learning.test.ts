import assert from "node:assert/strict";
import { test } from "node:test";
import { orthographicSimilarity, similarityAdjustment } from "../../../lib/words/paper/adjustment";
import { evaluate } from "../../../lib/words/mapping/evaluation";
import { extend } from "../../../lib/words/paper/extension";
import { normalise } from "../../../lib/words/mapping/normalisation";
import { numerals } from "../../../lib/words/mapping/seeds";
import { selfLearn, type SelfLearnOptions } from "../../../lib/words/self-learning";
import { induce, procrustes } from "../../../lib/words/procrustes-and-induction";
import { commonest } from "../../../lib/core/embeddings";
import authors from "../../fixtures/words/authors.json";
import { scratchFolder } from "../../helpers";
import { dot, makeLanguages, vectorOf, warningsOf } from "./languages";

process.env.ORTHOLAB_CACHE = scratchFolder();

const { source, target, gold } = makeLanguages({ noise: 0.7, numerals: 60 });
const METHODS = {
  baseline: {},
  extension: { extension: 1 / 8 },
  similarity: { similarity: 1 },
  combined: { extension: 1 / 8, similarity: 1 },
};

function assertNear(actual: number, expected: number, tolerance: number): void {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);
}

for (const [name, method] of Object.entries(METHODS)) {
  test(`the exact solver gives what the authors' code gives: ${name}`, async () => {
    const expected = authors[name as keyof typeof METHODS];
    const isUnique = !("extension" in method);
    const mapping = await selfLearn(source, target, { ...method, solver: "exact" });
    const theirs = expected.translations.split(" ");
    const same = (await mapping.lexicon()).filter(({ target }, row) => target === theirs[row]);
    assert.ok(same.length / theirs.length >= (isUnique ? 0.99 : 0.95), `${same.length} agree`);
    assertNear(mapping.training.objective, expected.objective, isUnique ? 1e-6 : 5e-4);
    if (!isUnique) return;
    assert.equal(mapping.training.history.length, expected.rounds);
    assertNear(evaluate(mapping, gold).accuracy, expected.accuracy, 1e-4);
    assertNear(evaluate(mapping, gold, { identity: true }).accuracy, expected.withIdentity, 1e-4);
  });
}

for (const name of ["baseline", "combined"] as const) {
  test(`the shortlist solver ends where a true scan gains nothing: ${name}`, async () => {
    const { source, target, gold } = makeLanguages({ size: 4200, width: 24, noise: 0.6 });
    const mapping = await selfLearn(source, target, METHODS[name]);
    const { history, objective, converged } = mapping.training;
    assert.ok(converged);
    assert.deepEqual(
      history.slice(-2).map(({ kind }) => kind),
      ["full", "full"],
    );
    assert.ok(objective - history.at(-2)!.objective < 1e-6);
    assert.ok(history.some(({ kind }) => kind === "sample"));

    const plain = { source: normalise(source), target: normalise(target) };
    const { source: x, target: z } =
      name === "combined" ? extend(plain.source, plain.target) : plain;
    const adjustment = name === "combined" ? await similarityAdjustment(x, z) : undefined;
    assertNear((await induce(x, z, mapping.w, { adjustment })).objective, objective, 2e-7);

    const exact = await selfLearn(source, target, { ...METHODS[name], solver: "exact" });
    assert.ok(objective > exact.training.objective - 1e-3);
    assert.ok(evaluate(mapping, gold).accuracy > evaluate(exact, gold).accuracy - 0.005);
  });
}

test("the public steps, looped by hand, are the exact solver", async () => {
  const [x, z] = [normalise(source), normalise(target)];
  const { history } = (await selfLearn(source, target, { solver: "exact" })).training;
  let dictionary = numerals(x, z);
  for (const { objective } of history) {
    const induced = await induce(x, z, await procrustes(x, z, dictionary));
    assertNear(induced.objective, objective, 1e-7);
    dictionary = induced.dictionary;
  }
});

test("a cap is reported, and the last round is a full one", async () => {
  for (const solver of ["exact", "shortlist"] as const) {
    for (const cap of [{ maxRounds: 1 }, { maxRounds: 3 }, { maxSeconds: 1e-9 }]) {
      const warning = await warningsOf(async () => {
        const { training, w } = await selfLearn(source, target, { solver, ...cap });
        assert.equal(training.history.length, cap.maxRounds ?? 1);
        assert.equal(training.converged, false);
        const induced = await induce(normalise(source), normalise(target), w);
        assertNear(induced.objective, training.objective, 2e-7);
      });
      assert.match(warning, /reached its cap/);
    }
  }
});

test("the sample solver comes near the exact one, and never scans every source word", async () => {
  const large = makeLanguages({ size: 5000, noise: 0.7, numerals: 60 });
  const learn = (options: SelfLearnOptions) => selfLearn(large.source, large.target, options);
  const [exact, sampled] = [await learn({ solver: "exact" }), await learn({ solver: "sample" })];
  const { history, converged, solver } = sampled.training;
  assert.deepEqual([solver, converged], ["sample", true]);
  assert.ok(history.every(({ kind, scanned }) => kind === "sample" && scanned === 2048));
  const induced = await induce(normalise(large.source), normalise(large.target), sampled.w);
  assertNear(induced.objective, exact.training.objective, 2e-3);
  assertNear(evaluate(sampled, large.gold).accuracy, evaluate(exact, large.gold).accuracy, 0.02);

  const longer = await learn({ solver: "sample", minRounds: history.length + 10 });
  assert.ok(longer.training.history.length >= history.length + 10);
  await assert.rejects(learn({ minRounds: 20 }), /"minRounds" is only for/);

  const warning = await warningsOf(async () => {
    const { training } = await learn({ solver: "sample", maxRounds: 3, threshold: 1e-3 });
    assert.equal(training.converged, false);
    assert.equal(training.history.length, 3);
    assert.equal(training.history[1].objective, history[1].objective);
  });
  assert.match(warning, /"threshold" has no effect[^]*reached its cap/);
});

test("a user's own seeds, features and similarity are used, and cached by their values", async () => {
  const given = await selfLearn(source, target, { seeds: gold.slice(100, 200) });
  assert.equal(given.training.seeds, 100);

  const measured = await selfLearn(source, target, {
    extension: 0.1,
    features: (word) => ({ length: word.length }),
  });
  assert.equal(measured.w.rows, source.width + 1);

  const objectiveWith = async (bonus: number): Promise<number> =>
    (await selfLearn(source, target, { similarity: 1, stringSimilarity: () => bonus })).training
      .objective;
  assert.equal(await objectiveWith(0), (await selfLearn(source, target)).training.objective);
  assert.ok((await objectiveWith(1)) > (await objectiveWith(0)) + 0.1);
  await assert.rejects(objectiveWith(-1), /0 or more, but is -1/);
});

test("the extension appends scaled counts of code points, then restores unit length", () => {
  const one = (word: string) => ({
    name: word,
    words: [word],
    width: 1,
    vectors: Float32Array.of(2),
  });
  const extended = extend(one("a𐐀a"), one("Aa"), { scale: 0.5 });
  assert.deepEqual(extended.columns, ["a", "𐐀", "A"]);
  const expected = [2, 1, 0.5, 0].map((value) => value / Math.hypot(2, 1, 0.5));
  assertNear(dot(vectorOf(extended.source, "a𐐀a"), expected), 1, 1e-6);
});

test("the adjustment is c_s × log(2 − NL) on the pairs within k deletions", async () => {
  const [italian, english] = [
    { words: ["moderno", "tollerante"] },
    { words: ["tolerant", "modern"] },
  ];
  const near = await similarityAdjustment(italian, english, { scale: 2 });
  assert.deepEqual([...near.offsets, ...near.targets], [0, 1, 1, 1]);
  assertNear(near.values[0], 2 * Math.log(2 - 1 / 7), 1e-6);
  const far = await similarityAdjustment(italian, english, { k: 2 });
  assertNear(far.values[1], Math.log(1.8), 1e-6);
  assert.equal(orthographicSimilarity("tollerante", "tolerant"), Math.log(1.8));
});

test("different widths are refused with both", async () => {
  const narrow = makeLanguages({ width: 8 }).target;
  await assert.rejects(selfLearn(source, narrow), /aa have 16 .* bb have 8/);
});

test("no seeds are refused, and few are warned of, with what to try", async () => {
  const none = makeLanguages({ numerals: 0 });
  await assert.rejects(selfLearn(none.source, none.target), /no numerals.*--seeds identical/);
  assert.match(
    await warningsOf(() => selfLearn(source, target, { seeds: gold.slice(0, 3) })),
    /Only 3 seed pairs/,
  );
  const shouted = gold.slice(100).map(([from, to]): [string, string] => [from.toUpperCase(), to]);
  await assert.rejects(selfLearn(source, target, { seeds: shouted }), /letter case/);
});

test("a zero vector is warned of and gives no NaN, and a NaN is refused by word", async () => {
  const holed = { ...source, vectors: source.vectors.slice().fill(0, 1600, 1616) };
  const warning = await warningsOf(async () => {
    const lexicon = await (await selfLearn(holed, target, METHODS.combined)).lexicon();
    assert.ok(lexicon.every(({ score }) => Number.isFinite(score)));
  });
  assert.match(warning, /zero vector for 1 /);
  const huge = { ...source, vectors: source.vectors.map((value) => 1e30 * value) };
  await assert.rejects(procrustes(huge, huge, gold), /too large/);
  holed.vectors[16] = NaN;
  await assert.rejects(selfLearn(holed, target), /"1" in aa holds NaN/);
  await assert.rejects(procrustes(holed, target, gold), /"1" in aa holds NaN/);
});

test("vocabularies may differ in size, and be smaller than a shortlist", async () => {
  await warningsOf(async () => {
    for (const [from, to] of [
      [400, 5],
      [1, 400],
      [1, 1],
    ]) {
      const mapping = await selfLearn(
        commonest(source, from),
        commonest(target, to),
        METHODS.combined,
      );
      assert.equal(mapping.translate("0", { k: 10 }).length, Math.min(10, to));
      assert.ok(mapping.training.converged);
    }
  });
});

test("a wrong option is refused by name", async () => {
  await assert.rejects(selfLearn(source, target, { extension: -1 }), /"extension"/);
  await assert.rejects(selfLearn(source, target, { rounds: 3 } as SelfLearnOptions), /rounds/);
  await assert.rejects(selfLearn(source, target, { seeds: "digits" as "numerals" }), /"digits"/);
});

test("a scale that would overflow is refused, for such a run would never end", async () => {
  const options = { similarity: 1e300, maxRounds: 2 };
  await assert.rejects(selfLearn(source, target, options), /"similarity"/);
});

test("a function for a method that is off is refused", async () => {
  await assert.rejects(selfLearn(source, target, { features: (word) => word }), /"extension"/);
  await assert.rejects(selfLearn(source, target, { stringSimilarity: () => 1 }), /"similarity"/);
});

test("k or maxLength without a similarity is warned of", async () => {
  for (const options of [{ k: 2 }, { maxLength: 9 }]) {
    assert.match(
      await warningsOf(() => selfLearn(source, target, options)),
      /no effect without "similarity"/,
    );
    assert.equal(
      await warningsOf(() => selfLearn(source, target, { ...options, similarity: 1 })),
      "",
    );
  }
});

test("one number a word, as in a frequency list, is refused", async () => {
  const counts = { ...source, width: 1, vectors: source.vectors.slice(0, source.words.length) };
  await assert.rejects(selfLearn(counts, counts), /aa has one number for each word/);
});
