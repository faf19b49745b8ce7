import { z } from "zod";
import { InputError } from "../core/errors";
import { parseOptions } from "../core/options";
import { bottomTicks, createScale, sweepTicks } from "./axes";
import { createFigure, type Figure } from "./figure";
import { axisMargin, INK, layOut, sentences, type Attributes, type Panel } from "./layout";
import { placeLabels, POINT_LABEL_SIZE } from "./point-labels";
import { figureOptions, range, type FigureOptions } from "./schemas";
import {
  describeSeries,
  placeSeries,
  type ChartKind,
  type PlacedSeries,
  type Series,
} from "./series";
import { FONT_SIZE, literal, shorten, shortNumber, textHeight, widest, wrap } from "./typesetting";

export interface ChartOptions extends FigureOptions {
  /** Of the plotting area, in pixels. Default: 280. */
  height?: number;
  logX?: boolean;
  logY?: boolean;
  xRange?: readonly [number, number];
  yRange?: readonly [number, number];
  /** A dotted level line, such as the accuracy of a random guess. */
  reference?: { value: number; label?: string };
}

const MAX_MARKED_POINTS = 40;
const BAR_GAP = 0.25;
const AREA = { width: 520, height: 280, minWidth: 160, minCategoryWidth: 13, rightMargin: 24 };
const LEGEND = { textWidth: 190, keyWidth: 56, rowHeight: 19 };
/** Room for a number such as 0.001. A wider one takes the neighbour's margin, or plotly makes room. */
const NUMBER_WIDTH = 34;
const AXIS = { gridcolor: "#ebebeb", linecolor: "#888888", tickcolor: "#888888", ticklen: 4 };

const chartOptions = figureOptions.extend({
  height: z.int().min(80).max(4000).optional(),
  logX: z.boolean().optional(),
  logY: z.boolean().optional(),
  xRange: range.optional(),
  yRange: range.optional(),
  reference: z.strictObject({ value: z.number(), label: z.string().optional() }).optional(),
});

const legendLines = (name = ""): string[] => wrap(shorten(name), LEGEND.textWidth);

function trace({ name, x, y, error, labels }: PlacedSeries, at: number, ink: string): Attributes {
  const point = `${labels ? "%{text}<br>" : ""}%{x}: %{y}`;
  return {
    name: literal(...legendLines(name)),
    // A click on an entry hides that series in every panel.
    legendgroup: `${at} ${name}`,
    x,
    y,
    text: labels?.map((label) => literal(shorten(label))),
    error_y: error && { array: error, color: ink, thickness: 1.2, width: 3 },
    hovertemplate: `${name ? `${literal(name)}<br>` : ""}${point}<extra></extra>`,
  };
}

/** `sides` has a `textposition` for every point of every series, and is used up. */
function pointTraces(series: PlacedSeries[], isLine: boolean, sides: string[]): Attributes[] {
  return series.map((one, at) => {
    const hasMarkers = !isLine || one.x.length <= MAX_MARKED_POINTS;
    const modes = [isLine && "lines", hasMarkers && "markers", one.labels && "text"];
    const textposition = sides.splice(0, one.x.length);
    return {
      type: "scatter",
      ...trace(one, at, one.color),
      mode: modes.filter(Boolean).join("+"),
      line: { color: one.color, width: 2, dash: one.dashed ? "5px,4px" : "solid" },
      marker: { color: one.color, symbol: one.symbol, size: one.x.length > 300 ? 4 : 7 },
      ...(one.labels && { textposition, textfont: { size: POINT_LABEL_SIZE } }),
    };
  });
}

/** Captions are a trace of their own, since plotly would print a bar's text over its error bar. */
function barTraces(series: PlacedSeries[], slot: number): Attributes[] {
  const width = (1 - BAR_GAP) / series.length;
  const captions = series.map(({ y, labels }) => labels ?? y.map(shortNumber));
  const captionsFit = widest(captions.flat(), 10) <= width * slot + 1;
  return series.flatMap((one, at) => {
    const { x, y, error, color, dashed } = one;
    const offset = at * width - (1 - BAR_GAP) / 2;
    const pattern = { shape: "/", fgcolor: color, bgcolor: "white", size: 6, solidity: 0.35 };
    const marker = { color, ...(dashed && { pattern, line: { color, width: 1 } }) };
    const common = trace(one, at, INK);
    const bars = {
      type: "bar",
      ...common,
      offset,
      width: 0.94 * width,
      marker,
      textposition: "none",
    };
    const texts = {
      type: "scatter",
      // An unseen marker lifts the text clear of the bar.
      mode: "markers+text",
      marker: { size: 4, opacity: 0 },
      legendgroup: common.legendgroup,
      x: x.map((position) => position + offset + 0.47 * width),
      y: y.map((value, bar) => value && value + Math.sign(value) * (error?.[bar] ?? 0)),
      text: captions[at].map((caption) => literal(caption)),
      textposition: y.map((value) => (value && value < 0 ? "bottom center" : "top center")),
      textfont: { size: 10 },
      cliponaxis: false,
      hoverinfo: "skip",
    };
    return captionsFit ? [bars, texts] : [bars];
  });
}

function chart(
  kind: ChartKind,
  name: string,
  input: readonly Series[],
  given: ChartOptions,
): Figure {
  const options = parseOptions(kind, chartOptions, given);
  const { title, xLabel, yLabel, logX, logY, xRange, yRange, reference } = options;
  const { series, categories } = placeSeries(kind, input);
  if (categories && (logX || xRange)) {
    throw new InputError(`${kind}: logX and xRange need numbers on the x axis, got categories`);
  }
  const xs = series.flatMap(({ x }) => x);
  const ys = [...series.flatMap(({ y }) => y), reference?.value ?? null].filter((y) => y !== null);
  const slots = categories && [-0.5, categories.length - 0.5];
  const xScale = createScale(`${kind}: the x axis`, xs, logX, slots ?? xRange);
  const yScale = createScale(`${kind}: the y axis`, ys, logY, yRange);

  // A lone series needs no legend.
  const names = [...series.map(({ name }) => name), ...(reference?.label ? [reference.label] : [])];
  const entries = names.length > 1 ? names.flatMap((name) => legendLines(name)) : [];
  const legend = {
    key: JSON.stringify([kind, names, series.map(({ color, dashed }) => [color, dashed])]),
    width: entries.length && widest(entries) + LEGEND.keyWidth - AREA.rightMargin,
  };
  const height = Math.max(options.height ?? AREA.height, entries.length * LEGEND.rowHeight + 10);
  const rangemode = kind === "barChart" ? "tozero" : "normal";
  const level = reference && {
    type: "line",
    ...{ x0: 0, x1: 1, y0: reference.value, y1: reference.value },
    line: { color: INK, width: 1.2, dash: "dot" },
    name: literal(...legendLines(reference.label)),
  };

  const description = sentences(
    title ? `${name}: ${title}` : name,
    (xLabel || yLabel) && `${yLabel ?? "Values"} by ${xLabel ?? (categories ? "category" : "x")}`,
    ...series.map((one) => describeSeries(one, categories)),
    reference && `${reference.label ?? "A dotted line"}: ${shortNumber(reference.value)}`,
  );

  function labelSides(width: number): string[] {
    if (!series.some(({ labels }) => labels)) return [];
    const points = series.flatMap(({ x, y, labels }) =>
      x.map((position, point) => ({
        x: xScale.share(position) * width,
        y: yScale.share(y[point] ?? NaN) * height,
        label: labels?.[point] ?? "",
      })),
    );
    return placeLabels(points, width, height);
  }

  function draw(outerWidth = options.width, withLegend = true): Panel {
    const right = AREA.rightMargin + (withLegend ? legend.width : 0);
    const asked = outerWidth && outerWidth - axisMargin(NUMBER_WIDTH, yLabel ? 1 : 0) - right;
    const count = categories?.length ?? 1;
    const width = Math.max(asked ?? AREA.width, AREA.minWidth, count * AREA.minCategoryWidth);
    const named = categories && bottomTicks(categories, width / count, FONT_SIZE - 1);
    const ticks = named?.attributes ?? (kind === "lineChart" && sweepTicks(xs, xScale, width));
    const traces =
      kind === "barChart"
        ? barTraces(series, width / count)
        : pointTraces(series, kind === "lineChart", labelSides(width));
    // Plotly leaves room around a point but not around a shape, which could lie on the axis.
    if (reference) traces.push({ x: [xs[0]], y: [reference.value], opacity: 0, hoverinfo: "skip" });
    const listed = (item: Attributes): Attributes => {
      return { ...item, showlegend: withLegend && entries.length > 0 && Boolean(item.name) };
    };
    return {
      title,
      description,
      right,
      data: traces.map(listed),
      shapes: level && [listed(level)],
      x: {
        attributes: { ...AXIS, tickangle: 0, ...xScale.attributes, ...ticks },
        ...{ label: xLabel, length: width, tickDepth: named?.tickDepth ?? textHeight(1) },
      },
      y: {
        attributes: { ...AXIS, rangemode, ...yScale.attributes },
        ...{ label: yLabel, length: height, tickDepth: NUMBER_WIDTH },
      },
    };
  }
  return createFigure(name, title, layOut([draw()]), { draw, legend });
}

/** Lines through the points in the order given, with markers on a series of up to 40 points. */
export function lineChart(series: readonly Series[], options: ChartOptions = {}): Figure {
  return chart("lineChart", "Line chart", series, options);
}

/** A group of bars for each x, with one bar from each series. */
export function barChart(series: readonly Series[], options: ChartOptions = {}): Figure {
  return chart("barChart", "Bar chart", series, options);
}

/** Points, with their `labels` placed so as to overlap as little as they can. */
export function scatterPlot(series: readonly Series[], options: ChartOptions = {}): Figure {
  return chart("scatterPlot", "Scatter plot", series, options);
}
