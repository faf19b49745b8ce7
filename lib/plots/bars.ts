// Bars, the numbers above them, and the room that those need.
import type { Attributes } from "./layout";
import type { PlacedSeries } from "./series";
import { literal, shortNumber, widest } from "./typesetting";

const BAR_GAP = 0.25;
/** In pixels, past the end of a bar. */
const CAPTION_ROOM = 18;

/** Every bar's number to the same decimals, which the largest sets. */
function captionsOf(series: PlacedSeries[], isLog?: boolean): string[][] {
  const values = series.flatMap(({ y }) => y).filter((y) => y !== null);
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const isUneven = isLog || largest > 100 || largest < 1e-4 || values.every(Number.isInteger);
  const write = (value: number): string =>
    isUneven
      ? shortNumber(value)
      : value.toFixed(Math.max(1, Math.floor(Math.log10(3 / largest)) + 2));
  const signed = (text: string): string => text.replace(/^-/, /[1-9]/.test(text) ? "−" : "");
  return series.map(
    ({ y, labels }) => labels ?? y.map((y) => (y === null ? "" : signed(write(y)))),
  );
}

/** The y axis of a bar chart, as asked for. */
export interface BarAxis {
  /** In pixels. */
  height: number;
  isLog?: boolean;
  range?: readonly [number, number];
  /** Of the reference line. */
  level?: number;
}

/** The values at the axis's two ends, before any room is added, and the value of one pixel. */
function extent(series: PlacedSeries[], { height, range, level = 0 }: BarAxis): number[] {
  const ends = series.flatMap(({ y, error }) =>
    y.flatMap((y, bar) => (y === null ? [] : [y - (error?.[bar] ?? 0), y + (error?.[bar] ?? 0)])),
  );
  const all = Float64Array.from(range ?? [0, level, ...ends]).sort();
  const [low, high] = [all[0], all.at(-1)!];
  return [low, high, (high - low || 1) / (height - 2 * CAPTION_ROOM)];
}

/** The range with room for captions at its ends. Charts that ask for one range get one range. */
export function barRange(series: PlacedSeries[], axis: BarAxis): [number, number] {
  const [low, high, pixel] = extent(series, axis);
  return [low < 0 ? low - CAPTION_ROOM * pixel : low, high + CAPTION_ROOM * pixel];
}

/**
 * `slot` is a category's width in pixels, and `common` has what each series' trace holds in any chart.
 * Captions are a trace of their own, since plotly would print a bar's text over its error bar.
 */
export function barTraces(
  series: PlacedSeries[],
  common: Attributes[],
  slot: number,
  axis: BarAxis,
): Attributes[] {
  // Series that share no category need no lane each, and stand over their ticks.
  const positions = series.flatMap(({ x }) => x);
  const lanes = new Set(positions).size === positions.length ? 1 : series.length;
  const width = (1 - BAR_GAP) / lanes;
  const captions = captionsOf(series, axis.isLog);
  const spare = (size: number): number => width * slot - widest(captions.flat(), size);
  const size = spare(10) >= 3 ? 10 : 9;
  const [, , pixel] = extent(series, axis);
  /** A caption stands past its error bar, and past the reference line if that would strike it out. */
  function captionAt(value: number, error: number): number {
    const tip = value + Math.sign(value) * error;
    const toLevel = (((axis.level ?? NaN) - tip) * (value < 0 ? -1 : 1)) / pixel;
    return !axis.isLog && toLevel > 0 && toLevel < CAPTION_ROOM - 3 ? axis.level! : tip;
  }
  return series.flatMap(({ x, y, error, color, dashed }, at) => {
    const offset = (at % lanes) * width - (1 - BAR_GAP) / 2;
    const pattern = { shape: "/", fgcolor: color, bgcolor: "white", size: 6, solidity: 0.35 };
    const marker = { color, ...(dashed && { pattern, line: { color, width: 1 } }) };
    const bars = { type: "bar", ...common[at], offset, width: 0.94 * width, marker };
    const texts = {
      type: "scatter",
      // An unseen marker lifts the text clear of the bar.
      mode: "markers+text",
      marker: { size: 4, opacity: 0 },
      legendgroup: common[at].legendgroup,
      x: x.map((position) => position + offset + 0.47 * width),
      y: y.map((value, bar) => (value === null ? null : captionAt(value, error?.[bar] ?? 0))),
      text: captions[at].map((caption) => literal(caption)),
      textposition: y.map((value) => (value && value < 0 ? "bottom center" : "top center")),
      textfont: { size },
      cliponaxis: false,
      hoverinfo: "skip",
    };
    return spare(size) >= 0 ? [bars, texts] : [bars];
  });
}
