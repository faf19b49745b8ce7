import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Matrix, SVD } from "ml-matrix";
import { createRandom } from "../../../lib/core/random";
import { startEngine } from "../../../lib/engine/backend";
import { loadDictionary } from "../../../extras/readers/load-dictionary";
import { loadEmbeddings } from "../../../extras/readers/load-embeddings";
import type { Dictionary, Embeddings } from "../../../lib/core/language-data";
import { fitMaps, type WhitenedFit } from "../../../extras/lexicons/linear-maps";
import { induceLexicon, type InducedMapping } from "../../../extras/lexicons/induce-lexicon";
import { differInScript, cognateSeeds } from "../../../extras/lexicons/initial-dictionary";
import { fitLogit } from "../../../extras/lexicons/conditional-logit";
import { folded } from "../../../extras/respelling/translation-spelling";
import type { PairFeatures, Reranker } from "../../../extras/lexicons/reranker";
import type { InduceLexiconOptions } from "../../../extras/lexicons/induction-options";
import { rerankerCandidates, tuneReranker, type Candidate } from "../../../extras/lexicons/tuning";
import type { MatchRule } from "../../../extras/lexicons/csls-matching";
import type { Mapping } from "../../../extras/lexicons/mapping/mapping";
import { evaluate } from "../../../extras/lexicons/mapping/evaluation";
import { saveMapping } from "../../../extras/lexicons/mapping/mapping-file";
import { createMapping } from "../../../extras/lexicons/mapping/mapping";
import { loadMapping } from "../../../extras/lexicons/mapping/mapping-file";
import { applyTransform } from "../../../lib/words/mapping/transform";
import { scratchFolder } from "../../helpers";
import { dot, makeLanguages, vectorOf, warningsOf } from "../../lib/words/languages";

const { source, target, gold } = makeLanguages({ size: 300, noise: 0.9 });
const induce = (options: InduceLexiconOptions = {}, from = source, to = target) =>
  induceLexicon(from, to, { cache: false, letters: false, ...options });
const best = induce();
const accuracy = async (options: InduceLexiconOptions): Promise<number> =>
  evaluate(await induce(options), gold).accuracy;
const mean = (values: number[]): number =>
  values.reduce((sum, value) => sum + value) / values.length;
const respelled = (
  side: Embeddings,
  change: (word: string, row: number) => string,
): Embeddings => ({
  ...side,
  words: side.words.map(change),
});

test("spelling at retrieval corrects translations that the vectors alone get wrong", async () => {
  assert.ok(evaluate(await best, gold).accuracy > (await accuracy({ rerank: false })) + 0.1);
});

test("a common word is not translated by its untranslated copy far down the target", async () => {
  const [common, rare] = [2, 291];
  const from = respelled(source, (word, row) => (row === common ? "the" : word));
  const to = respelled(target, (word, row) => ({ [common]: "il", [rare]: "the" })[row] ?? word);
  const vectors = target.vectors.slice();
  vectors.set(vectorOf(to, "il"), rare * target.width);
  const mapping = await induce({ weights: { identical: 20 } }, from, { ...to, vectors });
  assert.equal(mapping.translate("the")[0].word, "il");
  assert.equal(mapping.translate("the", { k: 300 }).length, 300);
  assert.equal(mapping.translate(gold[100][0])[0].word, gold[100][0]);

  const retrieval = { ...(mapping.retrieval as Reranker), untranslated: [] };
  assert.equal((await createMapping({ ...mapping, retrieval })).translate("the")[0].word, "the");
});

test("a similarly spelled word whose vector is far off is found only as a spelling candidate", async () => {
  const row = gold.findIndex(
    ([from, to], at) => at >= 200 && from.length > 5 && to !== from && to.startsWith(from),
  );
  const vectors = target.vectors.map((value, at) =>
    Math.floor(at / target.width) === row ? -value : value,
  );
  for (const spellingCandidates of [true, false]) {
    const mapping = await induce(
      { spellingCandidates, feedback: false, weights: { related: 30 } },
      source,
      { ...target, vectors },
    );
    assert.equal(mapping.translate(gold[row][0])[0].word === gold[row][1], spellingCandidates);
  }
});

test("without the reranker, the score is CSLS as computed by brute force", async () => {
  const mapping = await induce({ rerank: false });
  const [x, z] = [mapping.mapped("source"), mapping.mapped("target")];
  const [{ word, score }] = mapping.translate(x.words[77]);
  const csls = (other: string): number => {
    const cosines = x.words.map((from) => dot(vectorOf(x, from), vectorOf(z, other)));
    return 2 * cosines[77] - mean(cosines.sort((a, b) => b - a).slice(0, 10));
  };
  assert.ok(Math.abs(score - csls(word)) < 1e-5);
  assert.ok(z.words.every((other) => csls(other) < score + 1e-5));
});

test("whitening leaves each side uncorrelated, and the two correlated along one diagonal", async () => {
  await startEngine();
  const pairs = gold.map((_, row): [number, number] => [row, row]);
  const maps = fitMaps(source, target, pairs, {
    ridge: 0,
    reweight: 0,
    restore: 0,
  });
  const [x, z] = [
    applyTransform(source, maps.source.slice(0, 1)),
    applyTransform(target, maps.target.slice(0, 1)),
  ].map(({ words, width, vectors }) => Matrix.from1DArray(words.length, width, vectors));
  for (const side of [x, z])
    assert.ok(side.transpose().mmul(side).sub(Matrix.eye(16)).norm() < 1e-3);
  const cross = x.transpose().mmul(z);
  assert.ok(Matrix.diag(cross.diag()).sub(cross).norm() < 1e-3);
  assert.ok(cross.diag().every((value) => value > 0 && value < 1));
});

test("the logit fit recovers the weights that choices were drawn with", () => {
  const random = createRandom(1);
  const gumbel = (): number => -Math.log(-Math.log(random.uniform()));
  const choices = Array.from({ length: 3000 }, () => {
    const options = Array.from({ length: 4 }, () => ({ a: random.normal(), b: random.normal() }));
    const worth = options.map(({ a, b }) => 2 * a - b + gumbel());
    return { options, right: worth.map((value) => value === Math.max(...worth)) };
  });
  const { a, b } = fitLogit(choices, { a: -5, b: 5 });
  assert.ok(Math.abs(a - 2) < 0.15 && Math.abs(b + 1) < 0.15, `${a} ${b}`);
});

test("sure translations are right more often", async () => {
  const sorted = evaluate(await best, gold).predictions.sort(
    (a, b) => b.confidence! - a.confidence!,
  );
  const [sure, unsure] = [sorted.slice(0, 100), sorted.slice(-100)].map((part) =>
    mean(part.map(({ correct }) => Number(correct))),
  );
  assert.ok(sure > 0.95 && unsure < sure - 0.2);
});

test("tuning on some words calibrates the confidence of others", async () => {
  const noisy = makeLanguages({ size: 800, noise: 0.9 });
  const mapping = await induce({}, noisy.source, noisy.target);
  const [development, heldOut] = [0, 1].map((half) =>
    noisy.gold.filter((_, row) => row % 2 === half),
  );
  const tuned = tuneReranker(mapping, development);
  const errors = (one: Mapping, words: Dictionary): number[] =>
    evaluate(one, words).predictions.map(
      ({ confidence, correct }) => confidence! - Number(correct),
    );
  const brier = (one: Mapping): number => mean(errors(one, heldOut).map((error) => error ** 2));
  assert.ok(brier(tuned) < 0.9 * brier(mapping), `${brier(mapping)}, then ${brier(tuned)}`);
  // Three standard errors of the difference between two samples of this size.
  const bound = 3 * Math.sqrt((2 * brier(tuned)) / heldOut.length);
  assert.ok(
    Math.abs(mean(errors(tuned, heldOut))) < bound,
    `${mean(errors(tuned, heldOut))} ${bound}`,
  );
  // On its own words, a logistic regression with a bias is right on average.
  assert.ok(Math.abs(mean(errors(tuned, development))) < 0.01);
});

test("with no dictionary, it translates most test words of the bundled English and Italian", async () => {
  const [english, italian] = await Promise.all(
    ["en", "it"].map((name) => loadEmbeddings(name, { limit: 3000 })),
  );
  const mapping = await induce({}, english, italian);
  const { accuracy, words } = evaluate(mapping, await loadDictionary("en-it", "test"));
  // It reaches 61%. The margin is for another machine's rounding.
  assert.ok(words > 300 && accuracy > 0.55, `${accuracy} of ${words}`);
  assert.ok(Math.abs(mapping.training.estimatedAccuracy! - accuracy) < 0.1);
  assert.deepEqual([mapping.training.converged, mapping.training.collapsed], [true, false]);
});

test("a translation is the candidate with the highest weighted sum", async () => {
  const mapping = await best;
  const weights = Object.entries((mapping.retrieval as Reranker).weights) as [
    keyof PairFeatures,
    number,
  ][];
  const sum = (candidate: Candidate): number =>
    weights.reduce((total, [name, weight]) => total + weight * candidate[name], 0);
  const [unknown, ...lists] = rerankerCandidates(mapping, ["no such word", ...source.words]);
  assert.deepEqual(unknown, []);
  assert.deepEqual(
    lists.map((list) => list.reduce((a, b) => (sum(b) > sum(a) ? b : a)).word),
    mapping.translateAll(source.words).map(([{ word }]) => word),
  );
});

const mutualByCosine: MatchRule = (forward, backward) =>
  forward
    .map(([pair]) => pair)
    .filter(({ source, target }) => backward[target][0].source === source);

test("a rule of one's own pairs the words off", async () => {
  const options = { csls: false, rerank: false };
  const own = await induce({ ...options, mutual: false, match: mutualByCosine });
  assert.deepEqual(await own.lexicon(), await (await induce(options)).lexicon());
  for (const pairs of [[], [{ source: 0, target: 300 }], [[0, 0]], undefined]) {
    await assert.rejects(
      induce({ match: () => pairs as never }),
      /"match" should return one or more/,
    );
  }
  await assert.rejects(induce({ match: mutualByCosine, selfLearning: false }), /no effect/);
});

test("a fit of one's own is given the pairs' vectors, and its matrices are the map", async () => {
  const options = { seeds: gold.slice(0, 100), selfLearning: false, rerank: false, csls: false };
  const procrustes: WhitenedFit = (X, Z) => {
    const svd = new SVD(X.transpose().mmul(Z));
    return [svd.leftSingularVectors, svd.rightSingularVectors];
  };
  const own = await (await induce({ ...options, whitenedFit: procrustes })).lexicon();
  const usual = await (await induce({ ...options, whiten: false })).lexicon();
  assert.ok(own.every(({ score }, at) => Math.abs(score - usual[at].score) < 1e-4));
  const eye = Matrix.eye(16);
  for (const matrices of [[eye], [eye, Matrix.eye(16, 8)], [eye, Matrix.mul(eye, NaN)]]) {
    await assert.rejects(induce({ whitenedFit: () => matrices }), /"whitenedFit"/);
  }
  await assert.rejects(induce({ whitenedFit: procrustes, whiten: false }), /never be called/);
});

test("a stopped run goes on from its last round, and ends as an unbroken one", async () => {
  process.env.ORTHOLAB_CACHE = scratchFolder();
  let [rounds, stopAt] = [0, 2];
  const match: MatchRule = (forward, backward) => {
    if (++rounds === stopAt) throw new Error("stopped");
    return mutualByCosine(forward, backward);
  };
  const options = { match, stems: false, cache: true, cacheKey: "counts its rounds" };
  await assert.rejects(induce(options), /stopped/);
  [rounds, stopAt] = [0, Infinity];
  const resumed = await induce(options);
  const redone = rounds;
  assert.equal(
    readdirSync(process.env.ORTHOLAB_CACHE, { recursive: true }).filter((file) =>
      file.includes("stopped"),
    ).length,
    0,
  );

  const unbroken = await induce({ ...options, cache: false });
  // One round with the rule was done before the stop.
  assert.equal(rounds - redone, redone + 1);
  assert.deepEqual(await resumed.lexicon(), await unbroken.lexicon());
  const untimed = ({ training }: InducedMapping) => ({
    ...training,
    // Only one was cached.
    provenance: undefined,
    history: training.history.map((round) => ({ ...round, seconds: 0 })),
  });
  assert.deepEqual(untimed(resumed), untimed(unbroken));
});

test("a run has converged only if its last round kept the pairs, and is not warned of otherwise", async () => {
  let round = 0;
  // All words are paired, and those before `moving` take another target in each round.
  const shifting =
    (moving: number): MatchRule =>
    (forward) => {
      round++;
      return forward.map((_, source) => ({
        source,
        target: source < moving ? source + (round % 2) : source,
      }));
    };
  const clean = makeLanguages({ size: 300, noise: 0.3 });
  const converged = async (options: InduceLexiconOptions): Promise<boolean> =>
    (await induce({ rerank: false, ...options }, clean.source, clean.target)).training.converged;
  const warnings = await warningsOf(async () => {
    assert.equal(await converged({}), true);
    assert.equal(await converged({ selfLearning: false }), true);
    assert.equal(await converged({ match: shifting(27) }), true);
    assert.equal(await converged({ match: shifting(33) }), false);
  });
  assert.equal(warnings, "");
});

test("weights can be set by name, or fitted to induced pairs", async () => {
  const weightsOf = async (weights: InduceLexiconOptions["weights"]) =>
    ((await induce({ weights, feedback: false })).retrieval as Reranker).weights;
  const usual = ((await best).retrieval as Reranker).weights;
  assert.deepEqual(await weightsOf({ identical: 0, cosine: undefined }), {
    ...usual,
    identical: 0,
  });
  const induced = await weightsOf("induced");
  assert.ok(induced.cosine > 0 && induced.cosine !== usual.cosine);
  await assert.rejects(induce({ weights: { spelling: 1 } as object }), /"weights".*spelling/);
});

test("a dictionary serves where no string is shared, with or without self-learning", async () => {
  const clean = makeLanguages({ size: 300, noise: 0.3 });
  const apart = respelled(clean.target, (_, row) => `#${row}`);
  const pairs: Dictionary = clean.source.words.map((word, row) => [word, `#${row}`]);
  for (const selfLearning of [true, false]) {
    const mapping = await induce({ seeds: pairs.slice(0, 60), selfLearning }, clean.source, apart);
    assert.ok(evaluate(mapping, pairs.slice(60)).accuracy > 0.9);
  }
});

test("with no shared string and no dictionary, it warns and starts unsupervised", async () => {
  const clean = makeLanguages({ size: 300, noise: 0.02 });
  const order = createRandom(1).shuffle([...clean.target.words.keys()]);
  const apart = {
    ...clean.target,
    words: order.map((row) => `#${row}`),
    vectors: Float32Array.from(
      order.flatMap((row) => vectorOf(clean.target, clean.target.words[row])),
    ),
  };
  const pairs: Dictionary = clean.source.words.map((word, row) => [word, `#${row}`]);
  const warnings = await warningsOf(async () =>
    assert.ok(evaluate(await induce({}, clean.source, apart), pairs).accuracy > 0.95),
  );
  assert.match(warnings, /share only 0 strings/);
});

test("the learned letters pair English words with their Greek translations", async () => {
  const [english, greek] = await Promise.all(
    ["en", "el"].map((name) => loadEmbeddings(name, { limit: 10_000 })),
  );
  assert.deepEqual(
    [differInScript(english, greek), differInScript(english, source)],
    [true, false],
  );
  const dictionary = await loadDictionary("en-el", "dev");
  // The dictionary lists lemmas only, and a cognate may be any inflection.
  const stem = (word: string): string => folded(word).slice(0, 4);
  const listed = new Set(dictionary.map(([word]) => word));
  const seeds = (await cognateSeeds(english, greek, { seed: 0, cache: false })).filter(([word]) =>
    listed.has(word),
  );
  const right = seeds.filter(([word, found]) =>
    dictionary.some(([from, to]) => from === word && stem(to) === stem(found)),
  );
  assert.ok(
    right.length > 15 && right.length > seeds.length / 2,
    `${right.length} of ${seeds.length}`,
  );
});

test("each step can be switched off", async () => {
  for (const options of [
    { csls: false },
    { mutual: false },
    { whiten: false },
    { feedback: false },
    { cutoff: 150 },
  ]) {
    const mapping = await induce(options);
    assert.ok(evaluate(mapping, gold).accuracy > 0.5);
    assert.notDeepEqual(mapping.translate(gold[99][0]), (await best).translate(gold[99][0]));
  }
});

test("three odd words, one with a zero vector, give finite confidences", async () => {
  const words = ["__proto__", "<b>", "𝒜".repeat(500)];
  const tiny = { ...source, words, vectors: source.vectors.slice(0, 48).fill(0, 32) };
  await warningsOf(async () => {
    for (const seeds of [undefined, "identical"] as const) {
      const found = (await induce({ seeds }, tiny, tiny)).translateAll(words, { k: 50 }).flat();
      assert.equal(found.length, 9);
      assert.ok(found.every(({ confidence }) => confidence! >= 0 && confidence! <= 1));
    }
  });
});

test("it stops when asked", async () => {
  const stop = new AbortController();
  await assert.rejects(induce({ signal: stop.signal, onProgress: () => stop.abort() }), /abort/i);
});

test("a saved reranker translates as before, and one saved in format 1 still opens", async () => {
  const path = join(scratchFolder(), "mapping");
  await saveMapping(path, await best);
  assert.deepEqual(await (await loadMapping(path)).lexicon(), await (await best).lexicon());
  const old = await loadMapping(join(__dirname, "../../fixtures/words", "reranker-1.safetensors"));
  const [{ word, confidence }] = old.translate("acal");
  assert.equal(word, "acali");
  assert.ok(Math.abs(confidence! - 0.904) < 1e-3);
});

test("few seeds are warned of, unless warnings are off", async () => {
  const options = { seeds: gold.slice(0, 5), selfLearning: false, rerank: false };
  assert.match(await warningsOf(() => induce(options)), /Only 5 seed pairs/);
  assert.equal(await warningsOf(() => induce({ ...options, warnings: false })), "");
});
