// Rerankers as files of formats 1 and 2 hold them. Each still answers as it did.
import type { Calibration, PairFeatures, Reranker } from "../reranker";

interface OlderReranker extends Omit<Reranker, "weights" | "calibration" | "untranslated"> {
  weights: Omit<PairFeatures, "tooRare" | "endings" | "baseForm">;
  calibration: Pick<Calibration, "bias" | "logShare" | "related"> & { csls: number };
  strays?: number[];
  /** Missing from format 1. */
  exclusive?: true;
}

export function upgradeReranker({ strays = [], exclusive, ...older }: OlderReranker): Reranker {
  const { csls, ...calibration } = older.calibration;
  return {
    ...older,
    weights: { tooRare: 0, endings: 0, baseForm: 0, ...older.weights },
    calibration: { ...calibration, cosine: 2 * csls, hubness: -csls, formDoubt: 0 },
    untranslated: strays,
    ...(!exclusive && { format1: true }),
  };
}
