import { InputError } from "../core/errors";

export const PRESET_NAMES = ["smoke", "quick", "paper"] as const;
/** "smoke" is for the tests, "quick" for the committed outputs, and "paper" has the papers' sizes. */
export type PresetName = (typeof PRESET_NAMES)[number];

/** The size of every experiment: ORTHOLAB_PRESET, which `--preset` sets, or else "quick". */
export function presetName(name: string = process.env.ORTHOLAB_PRESET || "quick"): PresetName {
  const preset = PRESET_NAMES.find((known) => known === name);
  if (!preset) throw new InputError(`Unknown preset "${name}": use ${PRESET_NAMES.join(", ")}.`);
  return preset;
}
