// Whether a run found anything. Self-learning makes any two sets of vectors look alike, the more so
// if they are few or narrow, so a mapping is measured against a run that cannot have found anything.
import { resultCache } from "../../core/cache";
import { asMatrix, commonest, selectWords } from "../../core/embeddings";
import { fingerprint } from "../../core/fingerprint";
import type { Embeddings } from "../../core/language-data";
import type { FloatMatrix } from "../../core/matrix";
import { createRandom } from "../../core/random";
import { allRows, crossProduct, multiply, takeRows, zeroMatrix } from "../../engine/algebra";
import { runningBuild } from "../../engine/backend";
import { searchOnce } from "../../engine/neighbours";
import { svd, turnToward } from "../../engine/svd";
import type { SharedSpace } from "./mapping";
import { meanDirection } from "./normalisation";
import { applyTransform, toUnitLength } from "./transform";

/** The shares are of the words with letters among the 2,000 commonest of each side. */
export interface Diagnosis {
  /** The share of source words that are their translation's translation. */
  mutual: number;
  /**
   * The share of links, from a source word to its five nearest, for which that holds and the two
   * translations are linked too. Links come from the vectors as given, which no mapping can bend.
   */
  linksKept: number;
  /** The share that is kept by a run from random seeds. */
  chance: number;
  /** From 0 to 1: what is left of `linksKept` after chance and its sampling error. */
  excess: number;
  collapsed: boolean;
}

/** Some words' vectors, of length 1, and the rows of each one's nearest. */
type Space = { vectors: FloatMatrix; links: number[][] };
/** `translations` holds each source row's target, or -1 where that is not mutual. */
type Outcome = { translations: Int32Array; linksKept: number };

const cached = resultCache("diagnosis", module);

const WORDS = 2000;
const LINKS = 5;
const CHANCE_ROUNDS = 6;
/** A real run is longer than the one from random seeds, and bends the spaces more. */
const HEAD_START = 1.2;
const STANDARD_ERRORS = 3;
/** With less, runs on the bundled vectors translate about a tenth of the words at most. */
const LEAST_EXCESS = 0.01;

/** Numerals and punctuation are seeds in most runs, and keep their links when all else has failed. */
function judgedWords(embeddings: Embeddings): Embeddings {
  const common = commonest(embeddings, WORDS);
  const lettered = common.words.filter((word) => /\p{L}/u.test(word));
  return 2 * lettered.length > common.words.length ? selectWords(common, lettered) : common;
}

function linked(vectors: FloatMatrix): Space {
  const { indices, k } = searchOnce(vectors, vectors, LINKS + 1);
  const links = Array.from({ length: vectors.rows }, (_, row) =>
    [...indices.subarray(row * k, (row + 1) * k)].filter((other) => other !== row),
  );
  return { vectors, links };
}

/** Each side's own space, with zeros to widen the narrower, and its words in the shared one. */
function spacesOf(mapping: SharedSpace): { own: Space; mapped: Space }[] {
  const width = Math.max(mapping.source.width, mapping.target.width);
  const unit = { kind: "unit" } as const;
  return (["source", "target"] as const).map((side) => {
    const words = judgedWords(mapping[side]);
    const centre = { kind: "centre", mean: meanDirection(words) } as const;
    const normalised = asMatrix(applyTransform(words, [unit, centre, unit]));
    const own = linked(takeRows(normalised, allRows(normalised.rows), width));
    const vectors = asMatrix(applyTransform(words, [...mapping.transforms[side], unit]));
    return { own, mapped: { ...own, vectors } };
  });
}

function outcomeOf(x: Space, z: Space): Outcome {
  const forward = searchOnce(x.vectors, z.vectors, 1).indices;
  const backward = searchOnce(z.vectors, x.vectors, 1).indices;
  const translations = forward.map((target, row) => (backward[target] === row ? target : -1));
  const kept = [...translations].flatMap((target, row) =>
    x.links[row].filter((other) => z.links[target]?.includes(forward[other])),
  );
  const size = Math.min(x.vectors.rows, z.vectors.rows);
  return { translations, linksKept: kept.length / (LINKS * size) };
}

/** A few rounds of the paper's loop, from a random dictionary. */
function runFromRandomSeeds(x: Space, z: Space): Outcome {
  const { rows, columns } = x.vectors;
  const random = createRandom(0);
  let targets: Int32Array = random.shuffle(allRows(rows)).map((row) => row % z.vectors.rows);
  let w = zeroMatrix(columns, columns);
  for (let axis = 0; axis < columns; axis++) w.data[axis * (columns + 1)] = 1;
  for (let round = 1; ; round++) {
    w = turnToward(crossProduct(x.vectors, z.vectors, allRows(rows), targets), w);
    const vectors = multiply(x.vectors, w);
    if (round === CHANCE_ROUNDS) return outcomeOf({ ...x, vectors }, z);
    targets = searchOnce(vectors, z.vectors, 1).indices;
  }
}

let lastRun: { key: string; outcome: Outcome } | undefined;

/** It depends on the vectors alone, so runs that follow each other on the same ones share it. */
function chanceRun(x: Space, z: Space): Outcome {
  const key = fingerprint([x.vectors, z.vectors]);
  if (lastRun?.key !== key) lastRun = { key, outcome: runFromRandomSeeds(x, z) };
  return lastRun.outcome;
}

/** The same spread along every principal axis, but each axis dealt to the words anew. */
function shuffled({ vectors }: Space): Space {
  const { rows, columns } = vectors;
  const { data } = multiply(vectors, svd(crossProduct(vectors, vectors)).u);
  const [dealt, random] = [zeroMatrix(rows, columns), createRandom(1)];
  for (let axis = 0; axis < columns; axis++) {
    random.shuffle(allRows(rows)).forEach((from, to) => {
      dealt.data[to * columns + axis] = data[from * columns + axis];
    });
  }
  return linked(toUnitLength(dealt));
}

/** The `linksKept` of `diagnose`, without the time that the rest takes. */
export function linksKeptBy(mapping: SharedSpace): number {
  const [x, z] = spacesOf(mapping);
  return outcomeOf(x.mapped, z.mapped).linksKept;
}

/** Judges a mapping without gold data: true translations keep more of their neighbours than chance does. */
export function diagnose(mapping: SharedSpace): Diagnosis {
  const [source, target] = [mapping.source, mapping.target].map((side) => commonest(side, WORDS));
  const judged = { source, target, transforms: mapping.transforms };
  return cached.short({ judged, engine: runningBuild() }, () => diagnosisOf(judged));
}

function diagnosisOf(mapping: SharedSpace): Diagnosis {
  const [x, z] = spacesOf(mapping);
  const { translations, linksKept } = outcomeOf(x.mapped, z.mapped);
  const byChance = chanceRun(x.own, z.own);
  const mutual = translations.filter((target) => target >= 0);
  const agreed = translations.filter((to, row) => to >= 0 && to === byChance.translations[row]);
  // In an easy case even random seeds find the answer, so chance needs a target that has none.
  const isEasy = 4 * agreed.length > mutual.length;
  const chance = (isEasy ? runFromRandomSeeds(x.own, shuffled(z.own)) : byChance).linksKept;
  const size = Math.min(x.own.links.length, z.own.links.length);
  const error = Math.sqrt((chance * (1 - chance) + 1 / size) / size);
  const bar = HEAD_START * chance + STANDARD_ERRORS * error;
  const excess = linksKept > bar ? (linksKept - bar) / (1 - bar) : 0;
  return {
    mutual: mutual.length / size,
    linksKept,
    chance,
    excess,
    collapsed: excess < LEAST_EXCESS,
  };
}

export function collapseMessage(
  { linksKept, chance }: Pick<Diagnosis, "linksKept" | "chance">,
  advice: string,
): string {
  const [ours, theirs] = [linksKept, chance].map((share) => `${(100 * share).toFixed(1)}%`);
  return (
    `The mapping has collapsed, or cannot be told from chance: its translations keep ${ours} of ` +
    `common words' neighbours, and a run from random seeds keeps ${theirs}. ${advice}`
  );
}
