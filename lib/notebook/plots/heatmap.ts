import { z } from "zod";
import { InputError } from "../../core/errors";
import type { LabelledMatrix } from "../../core/matrix";
import { parseOptions } from "../../core/options";
import { createFigure, type Attributes, type Figure, type PlotlySpec } from "./figure";
import { axisMargin, bottomTicks, frame, sideTicks, type FigureOptions } from "./frame";
import { FONT_SIZE, textWidth } from "./lettering";
import { figureOptions, listOf, measurement, range } from "./schemas";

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
  /** The values at the two ends of the colour scale. Default: the smallest and the largest. */
  range?: readonly [number, number];
  /** Purple below zero, white at zero and green above it. */
  diverging?: boolean;
}

const MAX_LABELS = 300;
const [MIN_CELL, MAX_CELL] = [10, 44];
const [DEFAULT_WIDTH, MAX_HEIGHT] = [620, 560];
const COLOUR_BAR_ROOM = 76;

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
  if (rows.length === 0 || columns.length === 0) {
    throw new InputError(
      `heatmap: expected rows and columns, got ${rows.length} × ${columns.length}`,
    );
  }
  const odd = values.find((row) => row.length !== columns.length);
  if (odd || values.length !== rows.length) {
    const got = `${values.length} × ${odd?.length ?? columns.length}`;
    throw new InputError(
      `heatmap: expected ${rows.length} × ${columns.length} values to match the labels, got ${got}`,
    );
  }
}

function targetTest(chosen: Exclude<Cells, "best">, source: string): (target: string) => boolean {
  if (typeof chosen === "function") return (target) => chosen(source, target);
  if ("answers" in chosen) {
    const answers = Object.hasOwn(chosen.answers, source) ? chosen.answers[source] : [];
    return (target) => answers.includes(chosen.fold?.(target) ?? target);
  }
  const pairs = chosen.filter((pair) => pair.source === source);
  return (target) => pairs.some((pair) => pair.target === target);
}

function locate({ rows, columns, values }: Matrix, chosen: Cells): { x: number[]; y: number[] } {
  function columnsOf(source: string, row: number): number[] {
    if (chosen === "best") {
      const best = values[row].indexOf(Math.max(...values[row].map((value) => value ?? -Infinity)));
      return best < 0 ? [] : [best];
    }
    const isChosen = targetTest(chosen, source);
    return columns.flatMap((target, column) => (isChosen(target) ? [column] : []));
  }
  const found = rows.map(columnsOf);
  return { x: found.flat(), y: found.flatMap((hits, row) => hits.map(() => row)) };
}

/** Four digits are plenty for a colour and its hover text, but a count stays exact. */
function roundShade(value: number | null): number | null {
  return value === null || Number.isInteger(value) ? value : Number(value.toPrecision(4));
}

function colourRange(values: Matrix["values"], diverging: boolean): [number, number] | [] {
  const known = values.flat().filter((value) => value !== null);
  const reach = known.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return diverging ? [-reach || -1, reach || 1] : [];
}

/** White stays at zero when the range is lopsided. */
function colourScale(
  diverging: boolean,
  [low = 0, high = 0]: readonly number[],
): [number, string][] {
  const middle = diverging ? low / (low - high) : 0.5;
  const stops = [0, middle / 2, middle, (1 + middle) / 2, 1];
  return (diverging ? PURPLE_GREEN : GREENS).map((colour, stop) => [stops[stop], colour]);
}

/** A matrix as square cells, first row on top, with every row and column labelled. NaN is a gap. */
export function heatmap(matrix: LabelledMatrix, options: HeatmapOptions = {}): Figure {
  const settings = parseOptions("heatmap", heatmapOptions, options);
  const checked = parseOptions("heatmap", labelledMatrix, matrix);
  checkShape(checked);
  const { rows, columns, values } = checked;
  const limits = settings.range ?? colourRange(values, settings.diverging);
  if (settings.diverging && !(limits[0]! < 0 && limits[1]! > 0)) {
    throw new InputError(
      `heatmap: a diverging scale needs a range across 0, got ${limits.join(" to ")}.`,
    );
  }
  const shades = values.map((row) => row.map(roundShade));
  const marks = settings.marks && locate(checked, settings.marks);
  const dots = settings.dots && locate(checked, settings.dots);

  function draw(width = settings.width): PlotlySpec {
    const leftAtMost = axisMargin(sideTicks(rows, FONT_SIZE).depth, settings.yLabel);
    const across = ((width ?? DEFAULT_WIDTH) - leftAtMost - COLOUR_BAR_ROOM) / columns.length;
    const fitting = Math.floor(
      settings.width ? across : Math.min(across, MAX_HEIGHT / rows.length),
    );
    const cell = Math.max(MIN_CELL, Math.min(MAX_CELL, fitting));
    const fontSize = Math.min(FONT_SIZE, cell - 2);
    const side = sideTicks(rows, fontSize);
    const bottom = bottomTicks(columns, cell, fontSize);
    const area = { width: cell * columns.length, height: cell * rows.length };
    // A small matrix is given room on the right, rather than a title of one word to a line.
    const titleRoom = Math.min(textWidth(settings.title ?? "", 14) + 12, 280) - area.width;
    const layout = frame(settings, area, {
      l: axisMargin(side.depth, settings.yLabel),
      r: Math.max(COLOUR_BAR_ROOM, Math.ceil(titleRoom)),
      b: axisMargin(bottom.depth, settings.xLabel),
    });
    const overlay = (at: typeof marks, marker: Attributes): Attributes[] =>
      at
        ? [
            {
              type: "scatter",
              mode: "markers",
              ...at,
              marker,
              hoverinfo: "skip",
              showlegend: false,
              cliponaxis: false,
            },
          ]
        : [];
    const bare = { zeroline: false, ticks: "outside", ticklen: 3, tickcolor: "white" };
    return {
      data: [
        {
          type: "heatmap",
          z: shades,
          zmin: limits[0],
          zmax: limits[1],
          colorscale: colourScale(settings.diverging, limits),
          colorbar: {
            x: 1,
            y: 1,
            xanchor: "left",
            yanchor: "top",
            ypad: 0,
            lenmode: "pixels",
            len: Math.min(area.height, 260),
            thickness: 12,
            outlinewidth: 0,
            tickfont: { size: 11 },
          },
          hoverongaps: false,
          hovertemplate: "%{y} → %{x}: %{z}<extra></extra>",
        },
        ...overlay(marks, {
          symbol: "square-open",
          size: cell - 1,
          color: "#e66100",
          line: { width: cell < 14 ? 1.5 : 2 },
        }),
        ...overlay(dots, {
          size: Math.min(8, cell / 2.5),
          color: "white",
          line: { width: 1, color: "black" },
        }),
      ],
      layout: {
        ...layout,
        xaxis: { ...bare, ...bottom.axis, range: [-0.5, columns.length - 0.5] },
        yaxis: { ...bare, ...side.axis, range: [rows.length - 0.5, -0.5] },
      },
    };
  }
  return createFigure("Heatmap", settings.title, { draw });
}
