import type { FloatMatrix } from "../../core/matrix";
import type { Round } from "../mapping/mapping";
import type { Scanner } from "./scanner";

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
