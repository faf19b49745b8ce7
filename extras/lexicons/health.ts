// Whether a run found anything. Self-learning makes any two sets of vectors look alike, the more so
// if they are few or narrow, so a run is measured against runs that cannot have found anything.
import { asMatrix, commonest } from "../../lib/core/embeddings";
import type { TaskOptions } from "../../lib/core/host";
import type { Embeddings } from "../../lib/core/language-data";
import { createRandom, type Random } from "../../lib/core/random";
import { runTask } from "../../lib/core/task";
import { crossProduct, multiply } from "../../lib/engine/algebra";
import { svd } from "../../lib/engine/svd";
import { diagnose, DIAGNOSED_WORDS } from "../../lib/words/mapping/collapse";
import type { Health } from "./mapping/training";
import { applyTransform } from "../../lib/words/mapping/transform";
import type { Pairs } from "./csls-matching";
import { learnGradually } from "./gradual-learning";
import { fitMaps, type Maps } from "./linear-maps";

const NULL_ROUNDS = 6;
/** The real run is longer than the null runs, and bends the spaces more. */
const HEAD_START = 1.2;
const STANDARD_ERRORS = 3;

const linksKeptUnder = ([source, target]: Embeddings[], transforms: Maps): number =>
  diagnose({ source, target, transforms }).linksKept;

export const linksKeptBy = (sides: Embeddings[], pairs: Pairs): number =>
  linksKeptUnder(sides, fitMaps(sides[0], sides[1], pairs));

/** The same spread along every principal axis, but each axis dealt to the words anew. */
function shuffled(embeddings: Embeddings, random: Random): Embeddings {
  const { words, width } = embeddings;
  const given = asMatrix(embeddings);
  const { data } = multiply(given, svd(crossProduct(given, given)).u);
  const vectors = new Float32Array(data.length);
  for (let axis = 0; axis < width; axis++) {
    random.shuffle([...words.keys()]).forEach((from, to) => {
      vectors[to * width + axis] = data[from * width + axis];
    });
  }
  return applyTransform({ ...embeddings, vectors }, [{ kind: "unit" }]);
}

/** `sides` are normalised, and `maps` and `pairs` are where the run ended. */
export function judgeHealth(
  sides: Embeddings[],
  { maps, pairs }: { maps: Maps; pairs: Pairs },
  { seed, ...task }: TaskOptions & { seed: number },
): Promise<Health> {
  const [x, z] = sides.map((side) => commonest(side, DIAGNOSED_WORDS));
  const [random, found] = [createRandom(seed, 1), new Map(pairs)];
  const size = Math.min(x.words.length, z.words.length);
  return runTask({ label: "Comparing with chance", total: 2 }, task, async (advance) => {
    let chance = 0;
    for (const [done, target] of [z, shuffled(z, random)].entries()) {
      const seeds: Pairs = random.shuffle([...Array(size).keys()]).map((to, from) => [from, to]);
      const plan = { words: DIAGNOSED_WORDS, maxRounds: NULL_ROUNDS, pause: () => advance(done) };
      const { pairs: theirs } = await learnGradually([x, target], seeds, plan);
      // In an easy case even random seeds find the answer, and such a run is no null.
      const agreed = theirs.filter(([from, to]) => found.get(from) === to).length;
      if (target === z && 4 * agreed > theirs.length) continue;
      chance = Math.max(chance, linksKeptBy([x, target], theirs));
    }
    const linksKept = linksKeptUnder([x, z], maps);
    const error = Math.sqrt((chance * (1 - chance) + 1 / size) / size);
    const bar = HEAD_START * chance + STANDARD_ERRORS * error;
    return { linksKept, chance, excess: linksKept > bar ? (linksKept - bar) / (1 - bar) : 0 };
  });
}

export function failureMessage({ linksKept, chance }: Health): string {
  const [ours, theirs] = [linksKept, chance].map((share) => `${(100 * share).toFixed(1)}%`);
  return (
    `The mapping has collapsed, or cannot be told from chance: its translations keep ${ours} of ` +
    `common words' neighbours, and a run from random seeds keeps ${theirs}. Its confidences are ` +
    "lowered to match. Try a seed dictionary, more words or vectors from more text, and check that " +
    "each file lists its commonest words first."
  );
}
