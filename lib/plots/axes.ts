import { InputError } from "../core/errors";
import type { Attributes, Axis } from "./layout";
import { literal, shorten, textHeight, widest, wrap } from "./typesetting";

type Ticks = Pick<Axis, "attributes" | "tickDepth">;

/** A numeric axis. Plotly chooses its ticks, and its range if none is given. */
export interface Scale {
  attributes: Attributes;
  /** About where a value will fall, from 0 to 1. */
  share(value: number): number;
}

const MAX_SWEEP_TICKS = 16;

/** Plotly alone crowds a logarithmic axis, and labels 20 and 50 as a small "2" and "5". */
function logTicks(low: number, high: number): Attributes {
  const decades = high - low;
  if (decades > 2) return { dtick: Math.ceil(decades / 6), exponentformat: "power" };
  const tickformat = high >= 4 ? "~s" : low < -4 ? "~e" : "~r";
  return { tickformat, ...(decades > 0.6 ? { dtick: "D2" } : { nticks: 5 }) };
}

/** `name` is the axis's, for an error message. */
export function createScale(
  name: string,
  values: number[],
  log: boolean | undefined,
  range: readonly number[] | undefined,
): Scale {
  const nonPositive = [...values, ...(range ?? [])].find((value) => value <= 0);
  if (log && nonPositive !== undefined) {
    throw new InputError(`${name} is logarithmic, so expected values above 0, got ${nonPositive}`);
  }
  const project = log ? Math.log10 : Number;
  const sorted = Float64Array.from(range ?? values, project).sort();
  const [low = 0, high = 0] = [sorted[0], sorted.at(-1)];
  // Plotly pads a range of its own choosing by about this much.
  const padding = range ? 0 : 0.07 * (high - low) || 1;
  return {
    attributes: {
      type: log ? "log" : "linear",
      range: range && [low, high],
      ...(log && logTicks(low, high)),
    },
    share: (value) => (project(value) - low + padding) / (high - low + 2 * padding),
  };
}

/** A sweep is read best with a tick at each value tried. On a log axis, some of them will do. */
export function sweepTicks(values: number[], scale: Scale, length: number): Attributes {
  const text = (value: number): string =>
    value.toLocaleString("en", Number.isInteger(value) ? {} : { maximumSignificantDigits: 4 });
  const tried = [...new Set(values)].sort((a, b) => a - b);
  if (tried.length > MAX_SWEEP_TICKS) return {};
  const tickvals = tried.slice(0, 1);
  for (const value of tried) {
    const last = tickvals[tickvals.length - 1];
    const gap = (scale.share(value) - scale.share(last)) * length;
    if (gap >= widest([last, value].map(text)) + 4) tickvals.push(value);
  }
  if (tickvals.length < tried.length && scale.attributes.type !== "log") return {};
  return { tickmode: "array", tickvals, ticktext: tickvals.map(text) };
}

// Positions with tick texts, not a category axis: that would merge the two t's of "test".
function namedTicks(labels: string[][], size: number, tickangle: number): Attributes {
  const tickvals = labels.map((_, position) => position);
  const ticktext = labels.map((lines) => literal(...lines));
  const range = [-0.5, labels.length - 0.5];
  return { range, tickvals, ticktext, tickangle, tickfont: { size }, showgrid: false };
}

/** Labels at right angles to their axis: level on the left, or upright (-90) below. */
export function crosswiseTicks(labels: string[], fontSize: number, angle: number = 0): Ticks {
  const shown = labels.map((label) => [shorten(label)]);
  const tickDepth = widest(shown.flat(), fontSize);
  return { attributes: namedTicks(shown, fontSize, angle), tickDepth };
}

/** Level if the labels fit their slots in three lines, and otherwise upright. */
export function bottomTicks(labels: string[], slot: number, fontSize: number): Ticks {
  const wrapped = labels.map((label) => wrap(shorten(label), slot - 6, fontSize));
  const lineCount = Math.max(...wrapped.map((lines) => lines.length));
  const isLetters = labels.every((label) => [...label].length <= 1);
  if (!isLetters && (lineCount > 3 || widest(wrapped.flat(), fontSize) > slot - 2)) {
    return crosswiseTicks(labels, fontSize, -90);
  }
  const tickDepth = textHeight(lineCount, fontSize);
  return { attributes: namedTicks(wrapped, fontSize, 0), tickDepth };
}
