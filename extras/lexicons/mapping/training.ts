import type { Provenance } from "../../../lib/core/provenance";
import type * as plain from "../../../lib/words/mapping/mapping";

/** How far a run rose above chance, judged with no gold data. */
export interface Health {
  /** As in `diagnose`. */
  linksKept: number;
  /** The most that was kept by runs from random seeds, on the same vectors and on shuffled ones. */
  chance: number;
  /** From 0 to 1: what is left of `linksKept` after chance and its sampling error. */
  excess: number;
}

/** One new map, and the dictionary induced from it. */
export interface Round extends Omit<plain.Round, "kind"> {
  /** One of `selfLearn`'s kinds, or "frequent": only the commonest words of each side took part. */
  kind: plain.Round["kind"] | "frequent";
}

/** How a mapping was learned. */
export interface Training extends Omit<plain.Training, "solver" | "history" | "provenance"> {
  history: Round[];
  /** Of `selfLearn`: which of its solvers ran. */
  solver?: plain.Training["solver"];
  /** Of `induceLexicon`: the start that won, and how far the run rose above chance. */
  start?: "seeds" | "identical" | "unsupervised";
  health?: Health;
  /** With no gold data: the mean confidence of a sample of the 10,000 commonest source words. */
  estimatedAccuracy?: number;
  /** A file of format 1 may have none. */
  provenance?: Provenance;
}
