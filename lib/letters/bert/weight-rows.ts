// Options such as `learn` speak of a weight's rows, and the model lies in one flat vector.
import { OUTPUT_BIAS, WORD_EMBEDDINGS, type BertConfig } from "./model";
import { parameterCount, slotsOf } from "./parameters";
import { SIDES, tokensOf, type Language, type Side } from "./vocabulary";

/** One row of a weight, or one number of a weight that has a single axis. */
export interface WeightRow {
  /** As `weightsOf` lists it. */
  name: string;
  row: number;
  /** In the embedding table and the output's bias, the token that the row stands for. */
  token?: string;
  /** The language of that token. A special token has none, and a shared one is the source's. */
  side?: Side;
}

interface Described {
  config: BertConfig;
  languages: Language[];
  vocabulary: string[];
}

/** A flat vector like the parameters, in which each row is filled with what `value` gives for it. */
export function fillRows(
  { config, languages, vocabulary }: Described,
  value: (row: WeightRow) => number,
): Float32Array {
  const spelt = languages.map(tokensOf);
  const flat = new Float32Array(parameterCount(config));
  for (const { name, shape, start, size } of slotsOf(config)) {
    const [rows = 1] = shape;
    for (let row = 0; row < rows; row++) {
      const token = [WORD_EMBEDDINGS, OUTPUT_BIAS].includes(name) ? vocabulary[row] : undefined;
      const side = SIDES[spelt.findIndex((tokens) => tokens.has(token!))];
      const at = start + (row * size) / rows;
      flat.fill(value({ name, row, token, side }), at, at + size / rows);
    }
  }
  return flat;
}
