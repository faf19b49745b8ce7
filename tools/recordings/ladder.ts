// The ladder of notebook 06b. Its method is written only there, so this runs the cells tagged "method",
// less the calls that train each step.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import * as papers from "../../lib";
import { packageRoot } from "../../lib/core/paths";
import type { Notebook } from "../../workbench/runner/notebook";
import { rounded } from "./bert";

export const LADDER_NOTEBOOK: string = join("notebooks", "06b-when-bert-can-align.ipynb");
export const STEPS: string[] = "frozen folded types stems wider longer key balanced".split(" ");
export const LADDER_LANGUAGES: string[] = ["de", "el", "fi", "it", "da", "pt", "EngFake"];

type Run = { step: string; language: string; seed: number };

/** German and Greek climb every step, and the others are run at the top. */
export const isOnLadder = ({ step, language }: Run): boolean =>
  step === STEPS.at(-1) || ["de", "el"].includes(language);

/** What those cells declare. */
interface Method {
  preset: papers.BertPreset;
  ladder: Record<
    string,
    { words(corpus: papers.Corpus): papers.Corpus; maxLength: number; first: papers.TrainOptions }
  >;
  frozenBert(
    setup: papers.BertSetup,
    recipe: object,
    seed: number,
  ): Promise<Record<"english" | "model", papers.CharBert>>;
  cosines(model: papers.CharBert, setup: papers.BertSetup): papers.LabelledMatrix;
}

/** The notebook's method, at the size of a preset. */
export function ladderMethod(preset: papers.PresetName = "quick"): Method {
  const { cells }: Notebook = JSON.parse(readFileSync(join(packageRoot, LADDER_NOTEBOOK), "utf8"));
  const source = cells
    .filter(({ metadata }) => (metadata as { tags?: string[] }).tags?.includes("method"))
    .map((cell) => [cell.source].flat().join(""))
    .join("\n")
    .replace(/^await climb\(.*$/gm, "");
  const script = ts.transpile(source, {
    module: ts.ModuleKind.CommonJS,
    target: ts.ScriptTarget.ES2022,
  });
  const sized = { ...papers, bertPreset: () => papers.bertPreset(preset) };
  const load = (name: string): unknown =>
    name === "ortholab/papers" ? sized : module.require(name);
  const body = `${script}\nreturn { preset, ladder, frozenBert, cosines };`;
  return new Function("require", "exports", body)(load, {});
}

export async function recordStep({ step, language, seed }: Run): Promise<object> {
  const { preset, ladder, frozenBert, cosines } = ladderMethod();
  const setup = await papers.bertSetup(language, preset);
  const { english, model } = await frozenBert(setup, ladder[step], seed);
  return {
    provenance: model.provenance,
    earlyLosses: english.curve.slice(0, 3).map(({ loss }) => loss),
    englishLoss: english.evaluations.at(-1)!.training,
    similarity: rounded(cosines(model, setup)),
    everyLetter: rounded(papers.characterSimilarity(model, { layer: "table" })),
  };
}
