import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { editDistance } from "../../../lib/spelling/edit-distance";
import { similarPairs, type SimilarPairsOptions } from "../../../lib/spelling/symmetric-delete";

const word = fc.string({ unit: fc.constantFrom("a", "b", "c", "ß", "𐌰", "\0"), maxLength: 7 });

function distanceByDefinition([a, ...restA]: string[], [b, ...restB]: string[]): number {
  if (a === undefined) return b === undefined ? 0 : 1 + restB.length;
  if (b === undefined) return 1 + restA.length;
  if (a === b) return distanceByDefinition(restA, restB);
  const inserted = distanceByDefinition([a, ...restA], restB);
  const deleted = distanceByDefinition(restA, [b, ...restB]);
  return 1 + Math.min(inserted, deleted, distanceByDefinition(restA, restB));
}

function deletions(text: string, k: number): string[] {
  const letters = [...text];
  if (k === 0) return [text];
  return [text, ...letters.flatMap((_, at) => deletions(letters.toSpliced(at, 1).join(""), k - 1))];
}

async function listed(sources: string[], words: string[], options?: SimilarPairsOptions) {
  const { offsets, targets, distances } = await similarPairs(sources, words, options);
  assert.equal(targets.length, offsets[sources.length]);
  return sources.map((_, source) =>
    [...targets.subarray(offsets[source], offsets[source + 1])].map((target, n) => [
      target,
      distances[offsets[source] + n],
    ]),
  );
}

function bruteForce(sources: string[], targets: string[], k: number, maxLength: number) {
  const left = targets.map((target) => [...new Set(deletions(target, k))]);
  return sources.map((source) => {
    const own = new Set([...source].length > maxLength ? [] : deletions(source, k));
    return [...targets.keys()]
      .filter((target) => left[target].some((rest) => own.has(rest)))
      .map((target) => [target, editDistance(source, targets[target])]);
  });
}

test("edit distance follows its recursive definition, over code points", () => {
  fc.assert(
    fc.property(word, word, (a, b) => editDistance(a, b) === distanceByDefinition([...a], [...b])),
    { seed: 1, numRuns: 500 },
  );
  assert.equal(editDistance("ab".repeat(100), "ba".repeat(100)), 2);
});

test("symmetric delete finds exactly the pairs of brute force, for k = 1 to 3", async () => {
  const words = fc.array(word, { maxLength: 15 });
  const [k, cap] = [fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 8 })];
  await fc.assert(
    fc.asyncProperty(words, words, k, cap, async (sources, targets, k, maxLength) => {
      const expected = bruteForce(sources, targets, k, maxLength);
      assert.deepEqual(await listed(sources, targets, { k, maxLength }), expected);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("among enough words for hashes to collide, no pair is added or lost", async () => {
  const long = fc.string({ unit: fc.constantFrom(..."abcde"), minLength: 4, maxLength: 8 });
  const [sources, targets] = [1, 2].map((seed) => fc.sample(long, { seed, numRuns: 1100 }));
  assert.deepEqual(await listed(sources, targets), bruteForce(sources, targets, 1, 30));
});

test("words on either side of 32 letters, where the check changes, agree with brute force", async () => {
  const stem = "abcab".repeat(6);
  const long = fc
    .tuple(word, word)
    .map(([a, b]) => [...a].slice(0, 2).join("") + stem + [...b].slice(0, 3).join(""));
  const [sources, targets] = [1, 2].map((seed) => fc.sample(long, { seed, numRuns: 40 }));
  const found = await listed(sources, targets, { k: 2, maxLength: 40 });
  assert.deepEqual(found, bruteForce(sources, targets, 2, 40));
  assert.ok(found.flat().length > 100);
});

test("pairs that the sizing sample missed are kept", async () => {
  const sources = Array.from({ length: 1000 }, (_, n) => (n % 2 ? "cat" : "unrelated"));
  assert.equal((await similarPairs(sources, ["cut", "cart"])).targets.length, 1000);
});

test("moderno meets modern at k = 1, and tollerante meets tolerant only at k = 2", async () => {
  const words: [string[], string[]] = [
    ["moderno", "tollerante"],
    ["modern", "tolerant"],
  ];
  assert.deepEqual(await listed(...words), [[[0, 1]], []]);
  assert.deepEqual(await listed(...words, { k: 2 }), [[[0, 1]], [[1, 2]]]);
});

test("the 30-letter cap is on source words only", async () => {
  const [thirty, longer] = ["a".repeat(30), "a".repeat(31)];
  assert.deepEqual(await listed([thirty, longer], [longer]), [[[0, 1]], []]);
});

test("a job too large for memory, or a bad k, is refused with the cause", async () => {
  const short = ["ab", "cd", "ef"];
  await assert.rejects(similarPairs(short, short, { k: 2, maxPairs: 8 }), /9 pairs.*smaller k/);
  const long = new Array<string>(40_000).fill("a".repeat(30));
  await assert.rejects(similarPairs(short, long, { k: 3 }), /deletions, over the limit/);
  await assert.rejects(similarPairs(short, short, { k: 4 }), /option "k".*got 4/);
});
