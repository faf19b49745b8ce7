import type { Attributes } from "./figure";
import {
  FONT_FAMILY,
  FONT_SIZE,
  LINE_HEIGHT,
  literal,
  literalLines,
  shortenLabel,
  widest,
  wrap,
} from "./lettering";

/** What every plot takes. */
export interface FigureOptions {
  title?: string;
  xLabel?: string;
  yLabel?: string;
  /** Of the whole figure, in pixels. */
  width?: number;
}

/** The room, in pixels, that each side of the plotting area needs for its ticks or its legend. */
export interface Margin {
  l: number;
  r: number;
  b: number;
}

/** Tick labels for positions 0, 1, 2…, and how far they reach from the axis. */
export interface Ticks {
  axis: Attributes;
  depth: number;
}

export const INK = "#222222";
const TITLE_SIZE = 14;
const GAP = 8;
const LINE = Math.ceil(FONT_SIZE * LINE_HEIGHT);

// Positions with tick texts, not a category axis: that would merge the two t's of "test".
function namedTicks(ticktext: string[], fontSize: number, tickangle: number): Attributes {
  const tickvals = ticktext.map((_, position) => position);
  return {
    type: "linear",
    tickvals,
    ticktext,
    tickangle,
    tickfont: { size: fontSize },
    showgrid: false,
  };
}

export function sideTicks(labels: readonly string[], fontSize: number): Ticks {
  const shown = labels.map(shortenLabel);
  return { axis: namedTicks(shown.map(literal), fontSize, 0), depth: widest(shown, fontSize) };
}

/** Level if the labels fit their slots in three lines, and otherwise upright. */
export function bottomTicks(labels: readonly string[], slot: number, fontSize: number): Ticks {
  const shown = labels.map(shortenLabel);
  const wrapped = shown.map((label) => wrap(label, slot - 6, fontSize));
  const lineCount = Math.max(...wrapped.map((lines) => lines.length));
  const isLetters = shown.every((label) => [...label].length <= 1);
  if (isLetters || (lineCount <= 3 && widest(wrapped.flat(), fontSize) <= slot - 2)) {
    const depth = Math.ceil(lineCount * fontSize * LINE_HEIGHT);
    return { axis: namedTicks(wrapped.map(literalLines), fontSize, 0), depth };
  }
  return { axis: namedTicks(shown.map(literal), fontSize, -90), depth: widest(shown, fontSize) };
}

/** The margin for tick labels of a given depth and the axis's own label beyond them. */
export function axisMargin(tickDepth: number, label: string | undefined): number {
  return tickDepth + 2 * GAP + (label ? LINE + GAP : 0);
}

/**
 * The layout around a plotting area of a given size. Margins are fixed here, not left to plotly, so
 * that the PNG and the browser agree. Headings are annotations, since `panels` needs many.
 */
export function frame(
  { title, xLabel, yLabel }: FigureOptions,
  area: { width: number; height: number },
  margin: Margin,
): Attributes {
  const width = margin.l + area.width + margin.r;
  const lines = (text: string | undefined, room: number, size = FONT_SIZE): string[] =>
    text ? wrap(text, room, size) : [];
  const centred = area.width + 2 * Math.min(margin.l, margin.r) - GAP;
  const titleLines = lines(title, width - margin.l - GAP, TITLE_SIZE);
  const xLines = lines(xLabel, centred);
  const yLines = lines(yLabel, area.height + 2 * GAP);
  const extra = ({ length }: string[]): number => Math.max(0, length - 1) * LINE;
  const t = 2 * GAP + Math.ceil(titleLines.length * TITLE_SIZE * LINE_HEIGHT);
  const [l, b] = [margin.l + extra(yLines), margin.b + extra(xLines)];

  const heading = (text: string[], place: Attributes): Attributes[] =>
    text.length === 0
      ? []
      : [
          {
            text: literalLines(text),
            xref: "x domain",
            yref: "y domain",
            showarrow: false,
            borderpad: 0,
            ...place,
          },
        ];
  return {
    width: l + area.width + margin.r,
    height: t + area.height + b,
    margin: { l, r: margin.r, t, b, autoexpand: false },
    font: { family: FONT_FAMILY, size: FONT_SIZE, color: INK },
    // White in a dark theme too, like the PNG that the figure starts as.
    paper_bgcolor: "white",
    plot_bgcolor: "white",
    hovermode: "closest",
    annotations: [
      ...heading(titleLines, {
        x: 0,
        y: 1,
        xanchor: "left",
        yanchor: "bottom",
        yshift: GAP - 2,
        align: "left",
        font: { size: TITLE_SIZE },
      }),
      ...heading(xLines, { x: 0.5, y: 0, xanchor: "center", yanchor: "bottom", yshift: GAP - b }),
      ...heading(yLines, {
        x: 0,
        y: 0.5,
        xanchor: "left",
        yanchor: "middle",
        xshift: GAP - l,
        textangle: -90,
      }),
    ],
  };
}
