// Tables 1 and 2 of the first paper from the paper preset's model, at a budget of --tokens.
import { parseArgs } from "node:util";
import {
  bertPreset,
  bertSetup,
  characterSimilarity,
  contextualVectors,
  cosineMatrix,
  maxAlignment,
  publishedBert,
  scoreAlignment,
  trainCharBert,
  type CharBert,
  type LetterPair,
} from "../lib";

const spelt = (pairs: LetterPair[]): string =>
  pairs.map(({ source, target, score }) => `${source} ${target} ${score.toFixed(2)}`).join(", ");

function table2(model: CharBert): string[] {
  return publishedBert.table2.map(({ english, greek }) => {
    const source = contextualVectors(model, "source", english);
    return spelt(maxAlignment(cosineMatrix(source, contextualVectors(model, "target", greek))));
  });
}

export async function run(args: string[]): Promise<object> {
  const { values } = parseArgs({ args, options: { tokens: { type: "string", default: "4e6" } } });
  const preset = bertPreset("paper");
  const tokens = Number(values.tokens);
  const results: Record<string, object> = {};
  for (const name of ["EngFake", "EngDeu", "EngEll"] as const) {
    const { text, letters, gold } = await bertSetup(name, preset);
    const model = await trainCharBert(text, { ...preset.model, epochs: undefined, tokens });
    const pairs = maxAlignment(characterSimilarity(model, letters));
    results[name] = {
      correct: scoreAlignment(pairs, gold).correct,
      loss: model.evaluations.at(-1),
      table1: spelt(pairs),
      ...(name === "EngEll" && { table2: table2(model) }),
    };
  }
  return { tokens, ...results };
}
