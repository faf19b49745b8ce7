// A file holds no code to run. So for each feature of the user's it keeps what lets them give it again.
import { InputError } from "../../../lib/core/errors";
import { warn } from "../../../lib/core/host";
import { spread } from "../../respelling/edit-context";
import type { OwnFeatures } from "../reranker";
import { rerankerCandidates } from "../tuning";
import type { Mapping } from "./mapping";

/** By name: the function's text, for people to read, and its mean over some candidates. */
export type SavedFeatures = Record<string, { text: string; mean: number }>;

const SAMPLED_WORDS = 100;
/** Another engine may break a tie between two candidates the other way. */
const TOLERANCE = 0.02;

export function describeFeatures(mapping: Mapping): SavedFeatures | undefined {
  const { retrieval, source } = mapping;
  const features = Object.entries((retrieval.kind === "rerank" && retrieval.features) || {});
  if (features.length === 0) return undefined;
  const sample = rerankerCandidates(mapping, spread(source.words, SAMPLED_WORDS)).flat();
  const meanOf = (name: string): number =>
    sample.reduce((sum, candidate) => sum + candidate[name], 0) / sample.length;
  return Object.fromEntries(
    features.map(([name, feature]) => [name, { text: String(feature), mean: meanOf(name) }]),
  );
}

export function checkGiven(path: string, saved: SavedFeatures, given: OwnFeatures): void {
  const missing = Object.entries(saved).filter(([name]) => !Object.hasOwn(given, name));
  if (missing.length > 0) {
    throw new InputError(
      `The mapping ${path} has features that are functions, which a file cannot hold. Open it with ` +
        `loadMapping(path, { features }), from a notebook or a script. They were:\n` +
        missing.map(([name, { text }]) => `  ${name}: ${text}`).join("\n"),
    );
  }
  const stray = Object.keys(given).find((name) => !Object.hasOwn(saved, name));
  if (stray !== undefined) {
    throw new InputError(
      `The mapping ${path} has no feature "${stray}". tuneReranker can add one.`,
    );
  }
}

export function warnOfChanges(saved: SavedFeatures, opened: Mapping): void {
  for (const [name, { mean }] of Object.entries(describeFeatures(opened) ?? {})) {
    if (Math.abs(mean - saved[name].mean) <= TOLERANCE * Math.abs(saved[name].mean)) continue;
    warn(
      `The feature "${name}" gives other values than the one that was saved: ${saved[name].text}`,
    );
  }
}
