import { startEngine } from "../../lib/engine/backend";
import { openWithReranking } from "./reranking";
import { Mapping, type MappingParts } from "../../lib/words/mapping/mapping";
import { readMappingParts } from "../../lib/words/mapping/mapping-file";

/**
 * A mapping from its parts. With no transforms, it opens vectors that another tool has mapped.
 * `createMapping({ ...mapping, retrieval })` changes one part of an existing mapping.
 */
export async function createMapping(parts: MappingParts): Promise<Mapping> {
  await startEngine();
  return new Mapping(parts, openWithReranking);
}

/** Opens what `saveMapping` wrote. A damaged file, or one of a newer format, is refused. */
export async function loadMapping(path: string): Promise<Mapping> {
  return createMapping(await readMappingParts(path));
}
