import { InputError } from "../../core/errors";
import type { LabelledMatrix } from "../../core/matrix";
import type { SharedSpace } from "../mapping/mapping";

/**
 * The block of W that takes letter counts to letter counts (§6), for those of the given letters or
 * features that the extension has a column for. The target letters default to the source letters.
 */
export function letterMap(
  mapping: SharedSpace,
  sourceLetters: Iterable<string>,
  targetLetters?: Iterable<string>,
): LabelledMatrix {
  const extension = mapping.transforms.source.find((step) => step.kind === "extend");
  const w = mapping.transforms.source.find((step) => step.kind === "linear")?.matrix;
  if (!extension || !w)
    throw new InputError("letterMap: expected a mapping learned with an extension.");
  const known = (letters: Iterable<string>): string[] =>
    [...letters].filter((letter) => extension.columns.includes(letter));
  const place = (letter: string): number =>
    mapping.source.width + extension.columns.indexOf(letter);
  const rows = known(sourceLetters);
  const columns =
    targetLetters === undefined || targetLetters === sourceLetters
      ? [...rows]
      : known(targetLetters);
  const values = rows.map((from) =>
    columns.map((to) => w.data[place(from) * w.columns + place(to)]),
  );
  return { rows, columns, values };
}
