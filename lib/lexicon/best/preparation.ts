import type { Embeddings } from "../../io/types";
import { normalisation } from "../normalisation";
import type { Transform } from "../transform";

/** Unit length, centring on these words, and unit length again. */
export function preparation(embeddings: Embeddings): Transform {
  return [...normalisation(embeddings), { kind: "unit" }];
}
