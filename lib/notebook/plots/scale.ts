import { InputError } from "../../core/errors";
import type { Attributes } from "./figure";

/** A numeric axis whose range is known before plotly draws it. */
export interface Scale {
  axis: Attributes;
  /** Where a value falls, from 0 to 1. */
  share(value: number): number;
  /** About how wide its longest tick label will be, in pixels. */
  tickWidth: number;
}

export interface ScalePlan {
  /** Names the axis in an error message. */
  name: string;
  log?: boolean;
  range?: readonly [number, number];
  /** Room past the outermost values, as a share of their spread. */
  padding: number;
  /** Bars stand on zero. */
  fromZero?: boolean;
}

/** Left alone, plotly crowds a logarithmic axis, and labels 20 and 50 as "2" and "5". */
function logTicks(low: number, high: number): Attributes {
  const decades = high - low;
  if (decades < 0.7) return { nticks: 5, minorloglabels: "complete" };
  if (decades > 2) return { dtick: Math.ceil(decades / 6), exponentformat: "power" };
  const powers = [0, 1, 2].map((step) => 10 ** (Math.floor(low) + step));
  return { tickvals: powers.flatMap((power) => [power, 2 * power, 5 * power]), tickformat: "," };
}

/** Plotly steps by about a sixth of the range, and shortens very large and very small numbers. */
function tickWidth(low: number, high: number): number {
  const decimals = Math.min(6, Math.max(0, -Math.floor(Math.log10((high - low) / 6))));
  const longest = Math.max(...[low, high].map((end) => end.toFixed(decimals).length));
  return 8 * Math.min(8, Math.max(3, longest));
}

export function createScale(
  values: number[],
  { name, log, range, padding, fromZero }: ScalePlan,
): Scale {
  const nonPositive = log ? [...values, ...(range ?? [])].find((value) => value <= 0) : undefined;
  if (nonPositive !== undefined) {
    throw new InputError(`${name} is logarithmic, so expected values above 0, got ${nonPositive}`);
  }
  const project = log ? Math.log10 : (value: number): number => value;
  const projected = [
    ...values.map(project),
    ...((fromZero && !log) || values.length === 0 ? [0] : []),
  ];
  const least = projected.reduce((a, b) => Math.min(a, b));
  const most = projected.reduce((a, b) => Math.max(a, b));
  const room = (most - least) * padding || Math.abs(most) * padding || 1;
  const floor = fromZero && !log && least === 0 ? 0 : least - room;
  const [low, high] = range?.map(project) ?? [floor, most + room];
  return {
    axis: {
      type: log ? "log" : "linear",
      range: [low, high],
      ...(log && logTicks(low, high)),
    },
    share: (value) => (project(value) - low) / (high - low),
    tickWidth: log ? 44 : tickWidth(low, high),
  };
}
