// What a run leaves out, and what it adds. A choice that could learn nothing is caught here.
import { InputError } from "../../core/errors";
import { warn } from "../../core/host";
import type { CharBert } from "./char-bert";
import type { Start } from "./first-weights";
import type { Objective } from "./gradient";
import { weightsOf } from "./parameters";
import { fillRows, type WeightRow } from "./weight-rows";

export interface Scope extends Pick<Objective, "added" | "frozen"> {
  /** For each parameter, 1 if it learns and 0 if not. Default: all learn. */
  learns?: Float32Array;
  /** The ids that may be predicted. Default: all. */
  alphabet?: number[];
}

export function scopeOf(
  model: CharBert,
  { learn, weights = [] }: Start & { learn?: (row: WeightRow) => boolean },
  alphabet?: number[],
): Scope {
  const own = new Map(model.config.own);
  const added = weights.map(([name]) => name).filter((name) => own.has(name));
  if (!learn) return { alphabet, added };
  const isUnread = ({ side, row }: WeightRow): boolean =>
    !!side && alphabet?.includes(row) === false;
  const learns = fillRows(model, (row) => (learn(row) && !isUnread(row) ? 1 : 0));
  if (!learns.includes(1)) {
    const butUnread = alphabet ? ", but for letters that this run does not read" : "";
    throw new InputError(
      `trainCharBert: learn chose no row of any weight${butUnread}. weightsOf lists their names.`,
    );
  }
  const marks = [...weightsOf({ ...model, parameters: learns })];
  const frozen = new Set(
    marks.filter(([, { values }]) => !values.includes(1)).map(([name]) => name),
  );
  for (const name of added.filter((one) => frozen.has(one))) {
    warn(`Your weight "${name}" keeps its first value, since learn does not choose it.`);
  }
  return { learns, alphabet, added, frozen };
}
