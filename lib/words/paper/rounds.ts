import type { FloatMatrix } from "../../core/matrix";
import type { Scanner } from "./scanner";

/** One new W, and the dictionary induced from it. */
export interface Round {
  /**
   * "full": every source word got its best target of all, so the objective is the paper's.
   * "sample": so did a random sample of source words, and the objective is theirs.
   * "shortlist": source words chose among their candidates, so the objective is a lower bound.
   * "frequent": only the commonest words of each side took part, as in `induceLexicon`.
   */
  kind: "full" | "sample" | "shortlist" | "frequent";
  objective: number;
  /** Source words that were scored against the whole target vocabulary. */
  scanned: number;
  /** Since the run began. */
  seconds: number;
}

/** What a solver is given. */
export interface Run {
  scanner: Scanner;
  /** The first W: from the seeds, or from where a stopped run left off. */
  start: FloatMatrix;
  /** The rounds so far, those of a stopped run included. */
  history: readonly Round[];
  threshold: number;
  seed: number;
  /** Whether a cap makes the coming round the last. It must then be a full one. */
  mustEnd(): boolean;
  /** Await it between blocks of work. It throws if the run is to stop. */
  pause(scannedRows?: number): Promise<void>;
  record(w: FloatMatrix, kind: Round["kind"], objective: number): Promise<void>;
}

/** Records rounds until it is done, and says whether the stopping rule was met. */
export type Solver = (run: Run) => Promise<boolean>;
