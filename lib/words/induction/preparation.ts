import type { Embeddings } from "../../core/language-data";
import { normalisation } from "../mapping/normalisation";
import type { Transform } from "../mapping/transform";

/** Unit length, centring on these words, and unit length again. */
export function preparation(embeddings: Embeddings): Transform {
  return [...normalisation(embeddings), { kind: "unit" }];
}
