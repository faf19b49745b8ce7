import { z } from "zod";
import { InputError } from "../../lib/core/errors";
import { writeOutput, type OutputForm } from "../../lib/core/outputs";
import { readLines } from "../readers/text-lines";
import type { EditModel } from "./edit-model";

export const EDIT_MODEL_FORM: OutputForm = { start: /^\{"version":\d+,"edits":/ };
const MAX_CHARACTERS = 200_000_000;

const step = z.object({ source: z.string(), target: z.string() });
const probability = z.number().min(0).max(1);
const letters = z.array(z.tuple([z.string(), probability]));
const network = z
  .object({
    width: z.int().min(1).max(1024),
    features: z.array(z.string()),
    steps: z.array(z.int().min(0)),
    weights: z.array(z.number()),
  })
  .optional();
const schema = z.object({
  version: z.literal([1, 2]),
  edits: z.array(step.extend({ ending: z.boolean(), probability, share: z.number() })),
  stop: probability,
  sourceLetters: letters,
  targetLetters: letters,
  relatedShare: probability,
  context: z
    .object({
      order: z.int().min(1).max(10),
      steps: z.array(step),
      paths: z.array(z.array(z.int().min(1))),
      networks: z.object({ source: network, target: network }).optional(),
    })
    .refine(({ steps, paths }) => paths.every((path) => path.every((n) => n < steps.length)))
    .refine(({ steps, networks = {} }) =>
      Object.values(networks).every(
        (one) =>
          one.weights.length === one.width * (one.features.length + steps.length) &&
          one.steps.every((n) => n < steps.length),
      ),
    )
    .optional(),
});

/** Writes a model as JSON, gzipped if the name ends in .gz. A context holds the training pairs. */
export function saveEditModel(path: string, model: EditModel): Promise<void> {
  return writeOutput(path, JSON.stringify(model), EDIT_MODEL_FORM);
}

/** Reads what `saveEditModel` wrote. */
export async function loadEditModel(path: string): Promise<EditModel> {
  const refusal = (cause: string): InputError =>
    new InputError(`${path} is not a saved edit model of version 1 or 2: ${cause}.`);
  let text = "";
  await readLines(path, {}, MAX_CHARACTERS, (lines) => {
    text += lines.join("\n");
    if (!/^\s*\{/.test(text) || text.length > MAX_CHARACTERS) throw refusal("it is not JSON");
  });
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const field = error instanceof z.ZodError && error.issues[0].path.join(".");
    throw refusal(field ? `see its "${field}"` : "it is cut short or damaged");
  }
}
