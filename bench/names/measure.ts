// One part of the names benchmark in a process of its own, so that the peak memory is its alone.
// Arguments: the part, the files' path before ".train.tsv.gz", "dev" or "tuning", and the forms
// and the size of the lists that overlap.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import type { WordPair } from "../../lib/core/language-data";
import { createRandom } from "../../lib/core/random";
import { matchWords } from "../../extras/names/match-words";
import { transliterations } from "../../extras/respelling/transliteration";
import { trainTransliterator } from "../../extras/respelling/transliterator";
import { peakMB, percent, timed } from "../measuring";
import { errorsOf, overlapping } from "./lists";

const [MATCHED, TUNING, LARGE] = [1000, 2000, 100_000];
const SHARES = [0, 0.2, 0.5];
const SURE = 0.9;
const random = createRandom(1);

const readPairs = (path: string): WordPair[] =>
  gunzipSync(readFileSync(path))
    .toString()
    .trim()
    .split("\n")
    .map((line) => line.split("\t") as WordPair);

/** Only the first `shared` pairs are in both lists. Each list then gets half of the rest. */
async function match(pairs: WordPair[], blind = false, shared = pairs.length): Promise<object> {
  const [sources, targets] = [0, 1].map((side) =>
    random.shuffle(pairs.filter((_, n) => n < shared || n % 2 === side).map((pair) => pair[side])),
  );
  const [{ matches }, seconds] = await timed(() =>
    matchWords(sources, targets, { blind, cache: false }),
  );
  const known = new Set(pairs.map((pair) => pair.join("\t")));
  const paired = new Set(pairs.slice(0, shared).map(([source]) => source));
  const accuracyOf = (some: typeof matches): number => {
    const right = some.filter(({ source, target }) =>
      target === null ? !paired.has(source) : known.has(`${source}\t${target}`),
    );
    return percent(right.length, some.length);
  };
  const sure = matches.filter(({ target, score }) => target !== null && score >= SURE);
  return {
    accuracy: accuracyOf(matches.filter(({ source }) => paired.has(source))),
    ...(shared < pairs.length && {
      rightlyNone: accuracyOf(matches.filter(({ source }) => !paired.has(source))),
    }),
    sure: percent(sure.length, matches.length),
    accuracyOfSure: accuracyOf(sure),
    seconds,
  };
}

/** For each form and share: the percent of true pairs found, and of the list matched falsely, and surely. */
async function overlap(pairs: WordPair[], forms: string[], size: number): Promise<object> {
  const rows: Record<string, object> = {};
  for (const form of forms) {
    for (const share of SHARES) {
      const lists = overlapping(pairs, { size, share, form }, createRandom(1, 100 * share));
      const { matches } = await matchWords(lists.sources, lists.targets, { cache: false });
      const errors = Object.entries(errorsOf(matches, lists));
      rows[`${form} ${share}`] = Object.fromEntries(
        errors.map(([name, part]) => [name, percent(part, 1)]),
      );
    }
  }
  return rows;
}

/** The training pairs, and then names joined two by two. */
function enlarged(pairs: WordPair[]): WordPair[] {
  const pick = (): WordPair => pairs[Math.floor(random.uniform() * pairs.length)];
  const joined = Array.from({ length: LARGE - pairs.length }, (): WordPair => {
    const [first, second] = [pick(), pick()];
    return [first[0] + second[0], first[1] + second[1]];
  });
  return [...pairs, ...joined];
}

async function transliterate(
  train: WordPair[],
  test: WordPair[],
  reverse: boolean,
): Promise<object> {
  const networks = [reverse ? ("target" as const) : ("source" as const)];
  const [model, trainingSeconds] = await timed(() => trainTransliterator(train, { networks }));
  const [ranks, seconds] = await timed(async () =>
    test.map((pair) => {
      const [word, answer] = reverse ? pair.toReversed() : pair;
      return transliterations(model, word, { reverse }).findIndex((one) => one.target === answer);
    }),
  );
  const top = (k: number): number =>
    percent(ranks.filter((rank) => rank >= 0 && rank < k).length, test.length);
  return { top1: top(1), top3: top(3), trainingSeconds, seconds };
}

function measure([part, stem, split, forms, size]: string[]): Promise<object> {
  const train = readPairs(`${stem}.train.tsv.gz`);
  const test = split === "dev" ? readPairs(`${stem}.dev.tsv.gz`) : train.splice(-TUNING);
  if (part === "match" || part === "blind") return match(test.slice(0, MATCHED), part === "blind");
  if (part === "partial") return match(test.slice(0, 1.5 * MATCHED), false, MATCHED / 2);
  if (part === "overlap") return overlap(test, forms.split(","), Number(size));
  if (part === "scale") return match(enlarged(train));
  return transliterate(train, test, part === "reverse");
}

void measure(process.argv.slice(2)).then((result) =>
  console.log(JSON.stringify({ ...result, peakMB: peakMB() })),
);
