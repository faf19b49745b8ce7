import { z } from "zod";
import { InputError } from "../core/errors";
import { parseOptions } from "../core/options";
import { listOf, measurement } from "./schemas";
import { shorten, shortNumber } from "./typesetting";

/** One line, set of bars or cloud of points. At most 40 series, 20,000 points and 300 categories. */
export interface Series {
  /** Shown in the legend. */
  name?: string;
  /** Strings are categories, even "100", in the order in which they first come. */
  x: ArrayLike<number | string>;
  /** NaN or null leaves a gap. */
  y: ArrayLike<number | null | undefined>;
  /** Half the length of each error bar. */
  error?: ArrayLike<number | null | undefined>;
  /** Text beside each point. Above a bar it replaces the value, and shows if every bar has room. */
  labels?: readonly string[];
  /** Dashed, hatched or hollow. With as many dashed series as solid, the nth of each share a colour. */
  dashed?: boolean;
  /** A CSS colour. Default: from Okabe and Ito's palette, which is safe for colour-blind readers. */
  color?: string;
}

export type ChartKind = "lineChart" | "barChart" | "scatterPlot";

/** A series that is ready to draw: `x` holds positions on the axis. */
export type PlacedSeries = Omit<Checked[number], "x"> &
  Record<"color" | "symbol", string> & { x: number[] };

const MAX_SERIES = 40;
const MAX_POINTS = 20_000;
const MAX_CATEGORIES = 300;

// The faint yellow comes last.
const PALETTE = "#0072b2 #e69f00 #009e73 #cc79a7 #d55e00 #56b4e9 #555555 #c9bc20".split(" ");
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "triangle-down"];

const position = z.union([z.number(), z.string()], "expected a finite number or a string");
const seriesList = z.object({
  series: listOf(
    z.object({
      name: z.string().optional(),
      x: listOf(position, MAX_POINTS),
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
  series.forEach(({ name, x, y, error, labels }, at) => {
    for (const [field, list] of Object.entries({ y, error, labels })) {
      if (!list || list.length === x.length) continue;
      const which = name === undefined ? at : `"${name}"`;
      throw new InputError(
        `${caller}: expected ${x.length} values in ${field} of series ${which}, one for each x, got ${list.length}`,
      );
    }
  });
}

/**
 * Series share categories by name. A name that one series repeats gets a new position each time,
 * but in a scatter plot: points may pile up in one category, as the seeds of one set-up do.
 */
function placeCategories(kind: ChartKind, series: Checked): [string[], number[][]] {
  const categories: string[] = [];
  const slots = new Map<string, number>();
  const positions = series.map(({ x }) => {
    const seen = new Map<string, number>();
    return x.map(String).map((label) => {
      if (kind !== "scatterPlot") seen.set(label, (seen.get(label) ?? 0) + 1);
      const key = `${seen.get(label)} ${label}`;
      if (!slots.has(key)) slots.set(key, categories.push(label) - 1);
      return slots.get(key)!;
    });
  });
  if (categories.length <= MAX_CATEGORIES) return [categories, positions];
  throw new InputError(
    `${kind}: expected at most ${MAX_CATEGORIES} categories, got ${categories.length}`,
  );
}

/** For alternative text: every point of a short series, or else its lowest and its highest. */
export function describeSeries({ name, x, y }: PlacedSeries, categories?: string[]): string {
  const known = [...y.keys()].filter((at) => y[at] !== null);
  const point = (at: number): string =>
    `${shortNumber(y[at])} at ${shorten(categories?.[x[at]] ?? x[at].toLocaleString("en", { maximumSignificantDigits: 6 }))}`;
  const prefix = name ? `${shorten(name)}: ` : "";
  if (known.length <= 8) return prefix + known.map(point).join(", ");
  known.sort((a, b) => y[a]! - y[b]!);
  return `${prefix}${known.length} points, lowest ${point(known[0])}, highest ${point(known.at(-1)!)}`;
}

export function placeSeries(
  kind: ChartKind,
  input: readonly Series[],
): { series: PlacedSeries[]; categories?: string[] } {
  const { series } = parseOptions(kind, seriesList, { series: input });
  checkLengths(kind, series);
  const isNamed = kind === "barChart" || series.some(({ x }) => !x.every(Number.isFinite));
  const [categories, positions] = isNamed ? placeCategories(kind, series) : [];
  const arePaired = 2 * series.filter(({ dashed }) => dashed).length === series.length;
  const placed = series.map((one, at) => {
    const style = series.filter(({ dashed }) => !arePaired || dashed === one.dashed).indexOf(one);
    return {
      ...one,
      x: positions?.[at] ?? (one.x as number[]),
      color: one.color ?? PALETTE[style % PALETTE.length],
      symbol: SYMBOLS[style % SYMBOLS.length] + (one.dashed ? "-open" : ""),
    };
  });
  return { series: placed, categories };
}
