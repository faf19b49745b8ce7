import type { Provenance } from "../../../lib/core/provenance";
import type { Diagnosis } from "../../../lib/words/mapping/collapse";
import type * as plain from "../../../lib/words/mapping/mapping";

/** How far a run rose above chance, as `diagnose` judges it. */
export type Health = Pick<Diagnosis, "linksKept" | "chance" | "excess">;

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
