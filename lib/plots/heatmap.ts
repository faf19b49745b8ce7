import { z } from "zod";
import { InputError } from "../core/errors";
import type { LabelledMatrix } from "../core/matrix";
import { parseOptions } from "../core/options";
import { bottomTicks, crosswiseTicks } from "./axes";
import { createFigure, type Figure } from "./figure";
import { axisMargin, layOut, sentences, TITLE_SIZE, type Attributes, type Panel } from "./layout";
import { figureOptions, listOf, measurement, range, type FigureOptions } from "./schemas";
import { FONT_SIZE, shortNumber, widest } from "./typesetting";

/** Each row's largest value, pairs of row and column labels, a gold table, or a test on labels. */
export type Cells =
  | "best"
  | readonly { source: string; target: string }[]
  | { answers: Readonly<Record<string, readonly string[]>>; fold?: (target: string) => string }
  | ((source: string, target: string) => boolean);

export interface HeatmapOptions extends FigureOptions {
  /** Cells to outline, such as the gold pairs. */
  marks?: Cells;
  /** Cells to put a dot in, such as the pairs that a matcher chose. */
  dots?: Cells;
  /** What an outline means, printed under the title. Default: by the kind of `marks`. "" hides it. */
  marksLabel?: string;
  /** The same for a dot. */
  dotsLabel?: string;
  /** The values at the two ends of the colour scale. Default: the smallest and the largest. */
  range?: readonly [number, number];
  /** Purple below zero, white at zero and green above it. */
  diverging?: boolean;
}

const MAX_LABELS = 300;
const [MIN_CELL, MAX_CELL] = [8, 44];
const [DEFAULT_WIDTH, MAX_HEIGHT] = [620, 560];
const COLOUR_BAR_ROOM = 68;
const COLOUR_BAR = { thickness: 12, ypad: 0, outlinewidth: 0, tickfont: { size: 11 } };
const AXIS = { ticklen: 3, tickcolor: "white", constrain: "domain" };

// From ColorBrewer's Greens and PRGn, by Cynthia Brewer. Both are safe for colour-blind readers.
const GREENS = ["#f7fcf5", "#c7e9c0", "#74c476", "#238b45", "#00441b"];
const PURPLE_GREEN = ["#762a83", "#c2a5cf", "#f7f7f7", "#a6dba0", "#1b7837"];

const cells = z.union(
  [
    z.literal("best"),
    z.array(z.object({ source: z.string(), target: z.string() })),
    z.custom<Extract<Cells, { answers: object }>>((value) => "answers" in Object(value)),
    z.custom<(source: string, target: string) => boolean>((value) => typeof value === "function"),
  ],
  'expected "best", an array of { source, target }, a gold table or a function',
);
const heatmapOptions = figureOptions.extend({
  marks: cells.optional(),
  dots: cells.optional(),
  marksLabel: z.string().optional(),
  dotsLabel: z.string().optional(),
  range: range.optional(),
  diverging: z.boolean().default(false),
});
const labelledMatrix = z.object({
  rows: listOf(z.string(), MAX_LABELS),
  columns: listOf(z.string(), MAX_LABELS),
  values: listOf(listOf(measurement, MAX_LABELS), MAX_LABELS),
});
type Matrix = z.infer<typeof labelledMatrix>;

function checkShape({ rows, columns, values }: Matrix): void {
  const shape = `${rows.length} × ${columns.length}`;
  if (!rows.length || !columns.length) {
    throw new InputError(`heatmap: expected rows and columns, got ${shape}`);
  }
  const odd = values.find((row) => row.length !== columns.length);
  if (odd || values.length !== rows.length) {
    const got = `${values.length} × ${odd?.length ?? columns.length}`;
    throw new InputError(`heatmap: expected ${shape} values to match the labels, got ${got}`);
  }
}

/** A trace that puts `marker` on the chosen cells. */
function overlay({ rows, columns, values }: Matrix, chosen: Cells, marker: Attributes): Attributes {
  function columnsOf(source: string, row: number): number[] {
    const where = (test: (target: string) => boolean): number[] =>
      columns.flatMap((target, column) => (test(target) ? [column] : []));
    if (chosen === "best") {
      const best = values[row].indexOf(Math.max(...values[row].map((value) => value ?? -Infinity)));
      return best < 0 ? [] : [best];
    }
    if (typeof chosen === "function") return where((target) => chosen(source, target));
    if ("answers" in chosen) {
      const answers = Object.hasOwn(chosen.answers, source) ? chosen.answers[source] : [];
      return where((target) => answers.includes(chosen.fold?.(target) ?? target));
    }
    const pairs = chosen.filter((pair) => pair.source === source);
    return where((target) => pairs.some((pair) => pair.target === target));
  }
  const found = rows.map(columnsOf);
  const [x, y] = [found.flat(), found.flatMap((hits, row) => hits.map(() => row))];
  const inert = { hoverinfo: "skip", showlegend: false, cliponaxis: false };
  return { type: "scatter", mode: "markers", x, y, marker, ...inert };
}

/** Says what the dots and the outlines mean. */
function keyOf({ dots, dotsLabel, marks, marksLabel }: HeatmapOptions): string {
  function entry(name: string, chosen: Cells | undefined, label: string | undefined): string[] {
    if (!chosen || label === "") return [];
    if (chosen === "best") label ??= "largest in its row";
    else if ("answers" in chosen) label ??= "gold pair";
    return [`${name}: ${label ?? (name === "dot" ? "chosen pair" : "given pair")}`];
  }
  return [...entry("dot", dots, dotsLabel), ...entry("outline", marks, marksLabel)].join("; ");
}

/** A diverging scale keeps white at zero, even when its range is lopsided. */
function colours({ values }: Matrix, { range, diverging }: HeatmapOptions): Attributes {
  const reach = values.flat().reduce<number>((most, z) => Math.max(most, Math.abs(z ?? 0)), 0) || 1;
  const [zmin, zmax] = range ?? [-reach, reach];
  if (diverging && !(zmin < 0 && zmax > 0)) {
    const got = `${zmin} to ${zmax}`;
    throw new InputError(`heatmap: a diverging scale needs a range across 0, got ${got}.`);
  }
  const middle = diverging ? zmin / (zmin - zmax) : 0.5;
  const stops = [0, middle / 2, middle, (1 + middle) / 2, 1];
  const colorscale = (diverging ? PURPLE_GREEN : GREENS).map((colour, at) => [stops[at], colour]);
  return { colorscale, ...((range || diverging) && { zmin, zmax }) };
}

/** Four digits are plenty for a colour and its hover text, but a count stays exact. */
function roundShade(value: number | null): number | null {
  return value === null || Number.isInteger(value) ? value : Number(value.toPrecision(4));
}

/**
 * A matrix of up to 300 × 300 as square cells, first row on top, darker green for larger values.
 * Every row and column is labelled. NaN is a gap. Whole numbers are printed in cells that have room.
 */
export function heatmap(matrix: LabelledMatrix, options: HeatmapOptions = {}): Figure {
  const settings = parseOptions("heatmap", heatmapOptions, options);
  const { title, xLabel, yLabel, marks, dots } = settings;
  const checked = parseOptions("heatmap", labelledMatrix, matrix);
  checkShape(checked);
  const { rows, columns, values } = checked;
  const key = keyOf(settings);
  const sorted = Float64Array.from(values.flat().filter((value) => value !== null)).sort();
  const description = sentences(
    title ? `Heatmap: ${title}` : "Heatmap",
    `${rows.length} rows${yLabel ? ` (${yLabel})` : ""} by ${columns.length} columns${xLabel ? ` (${xLabel})` : ""}`,
    sorted.length ? `Values from ${shortNumber(sorted[0])} to ${shortNumber(sorted.at(-1)!)}` : "",
    key,
  );
  const extremes = [sorted[0], sorted.at(-1)];
  const areCounts = !marks && !dots && values.flat().every(Number.isInteger);
  const shades = {
    type: "heatmap",
    z: values.map((row) => row.map(roundShade)),
    ...colours(checked, settings),
    hoverongaps: false,
    hovertemplate: "%{y} → %{x}: %{z}<extra></extra>",
  };

  function draw(outerWidth = settings.width ?? DEFAULT_WIDTH): Panel {
    const left = axisMargin(crosswiseTicks(rows, FONT_SIZE).tickDepth, yLabel ? 1 : 0);
    const across = (outerWidth - left - COLOUR_BAR_ROOM) / columns.length;
    const down = settings.width ? Infinity : MAX_HEIGHT / rows.length;
    const cell = Math.max(MIN_CELL, Math.floor(Math.min(MAX_CELL, across, down)));
    const [width, height] = [cell * columns.length, cell * rows.length];
    const fontSize = Math.min(FONT_SIZE, Math.max(MIN_CELL, cell - 2));
    const [x, y] = [bottomTicks(columns, cell, fontSize), crosswiseTicks(rows, fontSize)];
    // JupyterLab redraws the saved PNG at the page's width. Cells stay square, by their colour bar.
    Object.assign(x.attributes, AXIS, { constraintoward: "right" });
    Object.assign(y.attributes, AXIS, { constraintoward: "top", scaleanchor: "x" });
    y.attributes.range.reverse();

    const colorbar = { ...COLOUR_BAR, lenmode: "pixels", len: Math.min(height, 260) };
    const line = { width: Math.min(2, cell / 7) };
    const outline = { symbol: "square-open", size: cell - 1, color: "#e66100", line };
    const dot = {
      size: Math.min(8, cell / 2.5),
      color: "white",
      line: { width: 1, color: "black" },
    };
    const hasRoom = cell >= 2 * FONT_SIZE && widest(extremes.map(String)) <= cell - 6;
    const numbers = areCounts && hasRoom && { texttemplate: "%{z}", textfont: { size: FONT_SIZE } };
    const data: Attributes[] = [{ ...shades, colorbar, ...numbers }];
    if (marks) data.push(overlay(checked, marks, outline));
    if (dots) data.push(overlay(checked, dots, dot));
    // A small matrix is given room on the right, rather than a title of one word to a line.
    const titleRoom =
      Math.min(widest([title ?? "", key], TITLE_SIZE) + 12, 280, outerWidth - left) - width;
    return {
      title,
      key,
      description,
      data,
      x: { ...x, label: xLabel, length: width },
      y: { ...y, label: yLabel, length: height },
      right: Math.max(COLOUR_BAR_ROOM, titleRoom),
    };
  }
  return createFigure("Heatmap", title, layOut([draw()]), { draw });
}
