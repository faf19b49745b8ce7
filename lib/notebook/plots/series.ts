import { z } from "zod";
import { InputError } from "../../core/errors";
import { parseOptions } from "../../core/options";
import { listOf, measurement } from "./schemas";

/** One line, one set of bars or one cloud of points. */
export interface Series {
  /** Shown in the legend. */
  name?: string;
  /** Strings are categories, even "100", in the order in which they first come. */
  x: ArrayLike<number | string>;
  /** NaN or null leaves a gap. */
  y: ArrayLike<number | null | undefined>;
  /** Half the length of each error bar. */
  error?: ArrayLike<number | null | undefined>;
  /** Text beside each point, or above each bar. */
  labels?: readonly string[];
  /** Dashed lines, hatched bars and hollow points, as for a paper's values beside ours. */
  dashed?: boolean;
  /** A CSS colour, in place of the palette's. */
  color?: string;
}

/** A series that is ready to draw: `x` holds positions on the axis. */
export interface PlacedSeries {
  name?: string;
  x: number[];
  y: (number | null)[];
  error?: (number | null)[];
  labels?: string[];
  dashed: boolean;
  color: string;
  symbol: string;
}

const MAX_SERIES = 40;
const MAX_POINTS = 20_000;
const MAX_CATEGORIES = 300;

// Okabe and Ito's colour-blind-safe palette, with the faint yellow last.
const PALETTE = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#d55e00",
  "#56b4e9",
  "#555555",
  "#c9bc20",
];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "triangle-down"];

const seriesList = z.object({
  series: listOf(
    z.object({
      name: z.string().optional(),
      x: listOf(
        z.union([z.number(), z.string()], "expected a finite number or a string"),
        MAX_POINTS,
      ),
      y: listOf(measurement, MAX_POINTS),
      error: listOf(measurement, MAX_POINTS).optional(),
      labels: listOf(z.string(), MAX_POINTS).optional(),
      dashed: z.boolean().default(false),
      color: z.string().optional(),
    }),
    MAX_SERIES,
  ),
});
type Checked = z.infer<typeof seriesList>["series"];

function checkLengths(caller: string, series: Checked): void {
  if (series.every(({ x }) => x.length === 0)) {
    throw new InputError(`${caller}: expected at least one point, got none`);
  }
  series.forEach(({ name, x, y, error, labels }, position) => {
    for (const [field, list] of Object.entries({ y, error, labels })) {
      if (!list || list.length === x.length) continue;
      const which = name === undefined ? position : `"${name}"`;
      throw new InputError(
        `${caller}: expected ${x.length} values in ${field} of series ${which}, one for each x, got ${list.length}`,
      );
    }
  });
}

/** With as many dashed series as solid ones, the nth of each share a look. */
function styleNumbers(series: Checked): number[] {
  const dashed = series.filter((one) => one.dashed);
  const solid = series.filter((one) => !one.dashed);
  const arePaired = dashed.length === solid.length;
  return series.map((one) => (arePaired ? (one.dashed ? dashed : solid) : series).indexOf(one));
}

/** A label that one series repeats gets a new position each time. Other series share those. */
function placeCategories(series: Checked): { categories: string[]; positions: number[][] } {
  const categories: string[] = [];
  const slots = new Map<string, number>();
  const positions = series.map(({ x }) => {
    const seen = new Map<string, number>();
    return x.map(String).map((label) => {
      seen.set(label, (seen.get(label) ?? 0) + 1);
      const key = `${seen.get(label)} ${label}`;
      if (!slots.has(key)) slots.set(key, categories.push(label) - 1);
      return slots.get(key)!;
    });
  });
  return { categories, positions };
}

/** Points may pile up in one category, as the seeds of one set-up do. */
function shareCategories(series: Checked): { categories: string[]; positions: number[][] } {
  const categories = [...new Set(series.flatMap(({ x }) => x.map(String)))];
  const slots = new Map(categories.map((label, position) => [label, position]));
  return {
    categories,
    positions: series.map(({ x }) => x.map((label) => slots.get(String(label))!)),
  };
}

export function placeSeries(
  caller: "lineChart" | "barChart" | "scatterPlot",
  input: readonly Series[],
): { series: PlacedSeries[]; categories?: string[] } {
  const { series } = parseOptions(caller, seriesList, { series: input });
  checkLengths(caller, series);
  const isNamed =
    caller === "barChart" || series.some(({ x }) => x.some((value) => typeof value === "string"));
  const named = isNamed
    ? (caller === "scatterPlot" ? shareCategories : placeCategories)(series)
    : undefined;
  if (named && named.categories.length > MAX_CATEGORIES) {
    throw new InputError(
      `${caller}: expected at most ${MAX_CATEGORIES} categories, got ${named.categories.length}`,
    );
  }
  const styles = styleNumbers(series);
  return {
    categories: named?.categories,
    series: series.map((one, position) => ({
      ...one,
      x: named?.positions[position] ?? (one.x as number[]),
      color: one.color ?? PALETTE[styles[position] % PALETTE.length],
      symbol: SYMBOLS[styles[position] % SYMBOLS.length] + (one.dashed ? "-open" : ""),
    })),
  };
}
