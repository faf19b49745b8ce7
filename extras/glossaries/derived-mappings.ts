// Other mappings that follow from one with no new fit.
import { asMatrix, commonest, selectWords } from "../../lib/core/embeddings";
import { InputError } from "../../lib/core/errors";
import { warn, type TaskOptions } from "../../lib/core/host";
import type { Dictionary, Embeddings } from "../../lib/core/language-data";
import { crossProduct, multiply } from "../../lib/engine/algebra";
import { svd } from "../../lib/engine/svd";
import { quote } from "../readers/text-lines";
import { casedKey, wordFinder, wordKey } from "../text/normalisation";
import { reverseEditModel } from "../respelling/translation-spelling";
import { learnForms } from "../lexicons/base-form-preference";
import { meanConfidence } from "../lexicons/mapping/evaluation";
import { untranslatedRows } from "../lexicons/candidates";
import { findHubs, hubness, nearestScores } from "../lexicons/csls-matching";
import { power, preprocessing } from "../lexicons/linear-maps";
import { logSumExp, rank, type Reranker } from "../lexicons/reranker";
import { rerankerCandidates } from "../lexicons/tuning";
import { wrapMapping, type Mapping } from "../lexicons/mapping/mapping";
import type { Retrieval } from "../lexicons/mapping/retrieval";
import { applyTransform } from "../../lib/words/mapping/transform";

/** The words that a side is centred on, and that `intoTargetSpace` fits its way back on. */
const FITTED_WORDS = 20_000;
/** The source words whose candidates show what a word list leaves out. */
const SAMPLED_WORDS = 200;

const swapped = (pairs: Dictionary = []): Dictionary => pairs.map(([a, b]) => [b, a]);

async function reverseRetrieval(mapping: Mapping, task: TaskOptions): Promise<Retrieval> {
  const { retrieval, source, target, transforms } = mapping;
  if (retrieval.kind === "dot" || retrieval.kind === "rule") return retrieval;
  if (retrieval.kind === "links") {
    const { sources, targets, forward, backward, editModel } = retrieval;
    const turned = { sources: targets, targets: sources, forward: backward, backward: forward };
    return { kind: "links", ...turned, editModel: editModel && reverseEditModel(editModel) };
  }
  if (retrieval.kind === "rerank" && retrieval.ranks) {
    throw new InputError(
      "reverseMapping: this mapping is restricted to a word list, so it has lost the frequencies " +
        "that the way back needs. Reverse it first, and restrict it afterwards.",
    );
  }
  const nearest = await findHubs(
    [target, source],
    { source: transforms.target, target: transforms.source },
    task,
  );
  if (retrieval.kind === "csls") return { kind: "csls", hubness: hubness(nearest) };
  const reranker: Reranker = {
    ...retrieval,
    hubness: hubness(nearest),
    rival: nearestScores(nearest),
    editModel: retrieval.editModel && reverseEditModel(retrieval.editModel),
    untranslated: untranslatedRows(target.words, source.words),
    forms: undefined,
    endings: undefined,
  };
  if (retrieval.features) {
    const names = Object.keys(retrieval.features);
    reranker.turned = names.filter((name) => !retrieval.turned?.includes(name));
  }
  if (!retrieval.forms) return reranker;
  const turned = { source: transforms.target, target: transforms.source };
  const draft = wrapMapping({
    source: target,
    target: source,
    transforms: turned,
    retrieval: reranker,
  });
  const normalised = [target, source].map((side) =>
    applyTransform(side, preprocessing(commonest(side, FITTED_WORDS))),
  );
  return { ...reranker, forms: learnForms(draft, normalised) };
}

/** The same mapping from its target to its source, with its corrections turned round. */
export async function reverseMapping(
  mapping: Mapping,
  options: TaskOptions = {},
): Promise<Mapping> {
  const { source, target, transforms, training, corrections } = mapping;
  const parts = {
    source: target,
    target: source,
    transforms: { source: transforms.target, target: transforms.source },
    retrieval: await reverseRetrieval(mapping, options),
    training,
    corrections: {
      accepted: swapped(corrections?.accepted),
      rejected: swapped(corrections?.rejected),
    },
  };
  if (training?.estimatedAccuracy === undefined) return wrapMapping(parts);
  const estimatedAccuracy = meanConfidence(wrapMapping({ ...parts, corrections: undefined }));
  return wrapMapping({ ...parts, training: { ...training, estimatedAccuracy } });
}

/**
 * What a typical word's unlisted runners-up score together. With no such rival, the best word of a
 * short list would take the whole softmax, and look certain however ill it fits.
 */
function unlistedScore(mapping: Mapping, reranker: Reranker, rows: number[]): number | undefined {
  const listed = new Set(rows.map((row) => mapping.target.words[row]));
  const stride = Math.ceil(mapping.source.words.length / SAMPLED_WORDS);
  const sample = mapping.source.words.filter((_, row) => row % stride === 0);
  const totals = rerankerCandidates(mapping, sample).map((candidates) => {
    const runnersUp = rank(candidates, reranker.weights).slice(1);
    const scores = runnersUp.flatMap(({ at, score }) =>
      listed.has(candidates[at].word) ? [] : score,
    );
    if (reranker.unlisted !== undefined) scores.push(reranker.unlisted);
    return scores.length > 0 ? logSumExp(scores) : -Infinity;
  });
  const median = Float64Array.from(totals).sort()[totals.length >> 1];
  return Number.isFinite(median) ? median : undefined;
}

function restrictRetrieval(mapping: Mapping, rows: number[]): Retrieval {
  const { retrieval } = mapping;
  const take = (values: Float32Array, places = rows): Float32Array =>
    Float32Array.from(places, (at) => values[at]);
  const places = new Map(rows.map((row, place) => [row, place]));
  switch (retrieval.kind) {
    case "csls":
      return { ...retrieval, hubness: take(retrieval.hubness) };
    case "rerank":
      return {
        ...retrieval,
        hubness: take(retrieval.hubness),
        rival: take(retrieval.rival),
        untranslated: retrieval.untranslated.flatMap((row) => places.get(row) ?? []),
        forms: retrieval.forms && {
          ...retrieval.forms,
          stems: take(retrieval.forms.stems),
          markedness: take(retrieval.forms.markedness),
        },
        ranks: rows.map((row) => retrieval.ranks?.[row] ?? row),
        unlisted: unlistedScore(mapping, retrieval, rows),
      };
    case "links": {
      const { sources, targets, forward, backward } = retrieval;
      const kept = [...targets.keys()].filter((link) => places.has(targets[link]));
      const columns = {
        sources: take(sources, kept),
        forward: take(forward, kept),
        backward: take(backward, kept),
      };
      return {
        ...retrieval,
        ...columns,
        targets: take(targets, kept).map((row) => places.get(row)!),
      };
    }
    default:
      return retrieval;
  }
}

/**
 * The same mapping, choosing only among these target words, such as a list of lemmas or terms. A listed
 * word is found as by `lookUp`, and stands for its lower case too. Accepted pairs need not be listed.
 */
export function restrictTargets(mapping: Mapping, words: readonly string[]): Mapping {
  const { target } = mapping;
  const find = wordFinder(target.words);
  const listed = new Set(words.flatMap((word) => [casedKey(find(word) ?? word), wordKey(word)]));
  const rows = [...target.words.keys()].filter((row) => listed.has(casedKey(target.words[row])));
  if (rows.length === 0) {
    throw new InputError(
      `None of the ${words.length} listed words is in ${target.name}. Check that the list is in that language.`,
    );
  }
  const missing = words.filter((word) => find(word) === undefined);
  if (missing.length > 0) {
    warn(
      `${missing.length} of the ${words.length} listed words are not in ${target.name}, such as ${quote(missing[0])}.`,
    );
  }
  const restricted = selectWords(
    target,
    rows.map((row) => target.words[row]),
  );
  const retrieval = restrictRetrieval(mapping, rows);
  return wrapMapping({ ...mapping, target: restricted, retrieval });
}

/**
 * The source's vectors in the target's own space and width, so that the target's file can stay as it is.
 * The way back from the shared space is a ridge regression on the commonest target words.
 */
export function intoTargetSpace(mapping: Mapping): Embeddings {
  const own = commonest(mapping.target, FITTED_WORDS);
  if (own.width === 0) throw new InputError("A lexicon from parallel text has no vectors.");
  // A column of ones carries the mean that centring took off.
  const withOnes = ({ words, width, vectors }: Embeddings): ReturnType<typeof asMatrix> => {
    const data = new Float32Array(words.length * (width + 1)).fill(1);
    words.forEach((_, row) =>
      data.set(vectors.subarray(row * width, (row + 1) * width), row * (width + 1)),
    );
    return { rows: words.length, columns: width + 1, data };
  };
  const shared = withOnes(applyTransform(own, mapping.transforms.target));
  const spread = svd(crossProduct(shared, shared));
  const values = spread.values.map((value) => value + 1e-5 * spread.values[0]);
  const back = multiply(power({ ...spread, values }, -1), crossProduct(shared, asMatrix(own)));
  return {
    ...mapping.source,
    width: own.width,
    vectors: multiply(withOnes(mapping.mapped("source")), back).data,
  };
}
