// The first paper's three main set-ups, trained for far longer than a notebook can.
import type { LabelledMatrix } from "../../lib/core/matrix";
import { homePath } from "../../lib/core/paths";
import {
  bertPreset,
  bertSetup,
  publishedBert,
  type BertSetupName,
} from "../../entries/experiments";
import {
  characterSimilarity,
  contextualVectors,
  cosineMatrix,
  trainCharBert,
  type CharBert,
  type Layer,
} from "../../entries/letters";

const EVALUATIONS = 20;

const rounded = ({ rows, columns, values }: LabelledMatrix): LabelledMatrix => ({
  rows,
  columns,
  values: values.map((row) => row.map((cosine) => Number(cosine.toFixed(4)))),
});

const table2 = (model: CharBert): LabelledMatrix[] =>
  publishedBert.table2.map(({ english, greek }) => {
    const source = contextualVectors(model, "source", english);
    return rounded(cosineMatrix(source, contextualVectors(model, "target", greek)));
  });

/** Keeps cosines rather than counts, so that a notebook can align them in its own way. */
export async function recordBert(
  size: "quick" | "paper",
  tokens: number,
  { setup, seed }: { setup: BertSetupName; seed: number },
): Promise<object> {
  const preset = bertPreset(size);
  const { text, letters } = await bertSetup(setup, preset);
  const model = await trainCharBert(text, {
    ...preset.model,
    epochs: undefined,
    tokens,
    seed,
    evaluations: EVALUATIONS,
    measure: (sofar) => ({ similarity: rounded(characterSimilarity(sofar, letters)) }),
    checkpoint: homePath("checkpoints"),
  });
  const layers: Layer[] = ["table", ...Array(model.config.layers + 1).keys(), "mean"];
  return {
    provenance: model.provenance,
    evaluations: model.evaluations.map(({ measured, ...losses }) => ({ ...losses, ...measured })),
    layers: layers.map((layer) => ({
      layer,
      similarity: rounded(characterSimilarity(model, { ...letters, layer })),
    })),
    context: setup === "EngEll" ? table2(model) : [],
  };
}
