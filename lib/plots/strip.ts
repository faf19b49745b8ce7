import { z } from "zod";
import { InputError } from "../core/errors";
import { parseOptions } from "../core/options";
import { meanOverRuns } from "../experiments/statistics";
import { scatterPlot } from "./charts";
import { createFigure, PLOT, type Figure, type Plot } from "./figure";
import { INK, layOut, sentences, type Attributes, type Panel } from "./layout";
import { figureOptions, listOf, range, type FigureOptions } from "./schemas";
import { shortNumber } from "./typesetting";

/** One category of `stripPlot`. */
export interface Strip {
  name: string;
  /** One for each seed. There may be none. */
  values: ArrayLike<number>;
  /** The paper's figure. */
  paper?: number;
  /** Runs made in the notebook. They are drawn apart, and left out of the mean. */
  live?: ArrayLike<number>;
  /** What a rival gets, as a level across the strip. */
  baseline?: number;
}

/** Options of `stripPlot`. */
export interface StripOptions extends FigureOptions {
  /** The most that a seed can score, as in `meanOverRuns`. It also sets the default `yRange`. */
  outOf?: number;
  /** The legend's name for `baseline`. Default: "baseline". */
  baselineLabel?: string;
  /** Of the plotting area, in pixels. Default: 280. */
  height?: number;
  yRange?: readonly [number, number];
  /** A dotted level line across all the strips. */
  reference?: { value: number; label?: string };
}

const seeds = listOf(z.number(), 200);
const strips = z.object({
  strips: listOf(
    z.strictObject({
      name: z.string(),
      values: seeds,
      paper: z.number().optional(),
      live: seeds.default([]),
      baseline: z.number().optional(),
    }),
    40,
  ),
});
const stripOptions = figureOptions.extend({
  outOf: z.number().positive().optional(),
  baselineLabel: z.string().default("baseline"),
  height: z.int().min(80).max(4000).optional(),
  yRange: range.optional(),
  reference: z.strictObject({ value: z.number(), label: z.string().optional() }).optional(),
});

/** In pixels: a dot, and the lane that each other kind of mark has beside the dots. */
const [DOT, LANE] = [7, 11];

/** Sideways shifts, within `room`, that set values less than `near` apart next to each other. */
function spread(values: number[], near: number, room: number): number[] {
  const rows: number[][] = [];
  for (const at of [...values.keys()].sort((a, b) => values[a] - values[b])) {
    const row = rows.at(-1);
    if (row && values[at] - values[row[0]] < near) row.push(at);
    else rows.push([at]);
  }
  const shifts: number[] = [];
  for (const row of rows) {
    const step = Math.min(DOT, room / row.length);
    row.forEach((at, place) => (shifts[at] = (place - (row.length - 1) / 2) * step));
  }
  return shifts;
}

function rangeOf(values: number[], outOf?: number): [number, number] {
  const all = outOf ? [0, outOf] : values.filter(Number.isFinite);
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const padding = 0.05 * (high - low) || 1;
  return [low - padding, high + padding];
}

/**
 * For each category, a dot for each seed, and their mean with its 95% interval from `meanOverRuns`.
 * Equal values stand side by side.
 */
export function stripPlot(input: readonly Strip[], given: StripOptions = {}): Figure {
  const { outOf, baselineLabel, ...options } = parseOptions("stripPlot", stripOptions, given);
  const all = parseOptions("stripPlot", strips, { strips: input }).strips;
  const names = all.map(({ name }) => name);
  if (new Set(names).size < names.length) {
    throw new InputError(`stripPlot: expected a different name for each strip, got ${names}`);
  }
  const estimates = all.map(({ values }) =>
    values.length > 1 ? meanOverRuns(values, { outOf }) : undefined,
  );
  const listed = (value?: number): number[] => (value === undefined ? [] : [value]);
  const kinds = {
    seeds: { name: "a seed", color: "#0072b2", of: all.map(({ values }) => values) },
    mean: { name: "mean, 95% interval", color: INK, of: estimates.map((one) => listed(one?.mean)) },
    live: { name: "run here", color: "#009e73", of: all.map(({ live }) => live) },
    paper: { name: "the paper's", color: "#d55e00", of: all.map(({ paper }) => listed(paper)) },
    baseline: { name: baselineLabel, color: "#999", of: all.map((one) => listed(one.baseline)) },
  };
  const shown = Object.entries(kinds).filter(([, { of }]) => of.flat().length > 0);
  if (shown.length === 0) throw new InputError("stripPlot: expected at least one value, got none");
  const ends = estimates.flatMap((one) => one?.interval ?? []);
  const levels = [...shown.flatMap(([, { of }]) => of.flat()), ...listed(options.reference?.value)];
  const yRange = options.yRange ?? rangeOf([...levels, ...ends], outOf);

  // A scatter plot of the same series lays out the axes and the legend. Its marks are then replaced.
  const series = shown.map(([, { name, color, of }]) => {
    return { name, color, x: names, y: of.map(([first]) => first) };
  });
  const frame = (scatterPlot(series, { ...options, yRange }) as Figure & { [PLOT]: Plot })[PLOT];

  const bars = estimates.filter((one) => one !== undefined);
  const reach = (end: 0 | 1): number[] =>
    bars
      .map(({ mean, interval }) => Math.abs(interval[end] - mean))
      .map((x) => (x < Infinity ? x : 0));
  const errors = { array: reach(1), arrayminus: reach(0), color: INK, thickness: 1.4, width: 3 };
  const description = sentences(
    options.title ? `Strip plot: ${options.title}` : "Strip plot",
    options.yLabel,
    ...names.map((name, at) => {
      const parts = shown.filter(([, { of }]) => of[at].length > 0);
      const texts = parts.map(([, one]) => `${one.name} ${one.of[at].map(shortNumber).join(", ")}`);
      return `${name}: ${texts.join("; ")}`;
    }),
  );

  function draw(width?: number, withLegend?: boolean): Panel {
    const panel = frame.draw(width, withLegend);
    const slot = panel.x.length / all.length;
    const near = (DOT * (yRange[1] - yRange[0])) / panel.y.length;
    const lanes = ["mean", "live", "paper"].filter((lane) => shown.some(([kind]) => kind === lane));
    const room = Math.min(Math.max(0.85 * slot - LANE * lanes.length, DOT), 10 * DOT);
    const left = -(room + LANE * lanes.length) / 2;
    const styles: Record<string, Attributes> = {
      seeds: { symbol: "circle", size: DOT, line: { color: "white", width: 0.7 } },
      mean: { symbol: "square", size: DOT },
      live: { symbol: "triangle-up", size: DOT + 2 },
      paper: { symbol: "diamond", size: DOT + 2 },
      baseline: { symbol: "line-ew", size: -1.4 * left, line: { color: "#999", width: 1.5 } },
    };
    const data = panel.data.map((trace, index) => {
      if (index >= shown.length) return trace;
      const [kind, { color, of }] = shown[index];
      const own = kind === "seeds" ? room : LANE;
      const before = kind === "seeds" ? 0 : room + LANE * lanes.indexOf(kind);
      const centre = kind === "baseline" ? 0 : left + before + own / 2;
      return {
        ...trace,
        x: of.flatMap((ys, at) => spread(ys, near, own).map((x) => at + (centre + x) / slot)),
        y: of.flat(),
        marker: { color, ...styles[kind] },
        hovertemplate: "%{y}",
        ...(kind === "mean" && { error_y: { ...errors, symmetric: false } }),
        ...(kind === "baseline" && { zorder: -1 }),
      };
    });
    return { ...panel, description, data };
  }
  return createFigure("Strip plot", options.title, layOut([draw()]), { ...frame, draw });
}
