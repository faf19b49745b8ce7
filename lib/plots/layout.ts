import { FONT_FAMILY, FONT_SIZE, literal, textHeight, wrap } from "./typesetting";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- plotly's attributes are open-ended
export type Attributes = Record<string, any>;

/** The arguments of `Plotly.newPlot`. */
export interface PlotlySpec {
  data: Attributes[];
  layout: Attributes;
  config?: Attributes;
}

/** Plotly's attributes for an axis, its length, and how far its tick labels reach, in pixels. */
export interface Axis {
  attributes: Attributes;
  length: number;
  tickDepth: number;
  label?: string;
}

/** One pair of axes and what is drawn on them. A lone figure is a grid of one panel. */
export interface Panel {
  title?: string;
  /** Small print under the title. */
  key?: string;
  /** What it shows, in words. */
  description: string;
  data: Attributes[];
  shapes?: Attributes[];
  /** Placed by the values on its axes. */
  annotations?: Attributes[];
  x: Axis;
  y: Axis;
  /** The room for a legend or a colour bar, in pixels. */
  right: number;
}

export const INK = "#222222";
export const TITLE_SIZE = 14;
const [HEADING_SIZE, KEY_SIZE] = [16, 11];
const GAP = 8;

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

/** Joins the parts that there are, each ended by a full stop. */
export function sentences(...parts: (string | undefined)[]): string {
  return parts.flatMap((part) => (part ? [part.replace(/[^.?!]$/u, "$&.")] : [])).join(" ");
}

/** The margin for tick labels, and for the lines of the axis's own label beyond them. */
export function axisMargin(tickDepth: number, lineCount: number): number {
  return tickDepth + 2 * GAP + (lineCount ? textHeight(lineCount) + GAP : GAP / 2);
}

/** Plotly's `automargin` widens a figure's edges but not the gaps between panels, so we size both. */
function measure({ title, key, x, y, right }: Panel): Record<"l" | "t" | "b" | "width", number> & {
  lines: Record<"title" | "key" | "x" | "y", string[]>;
} {
  const lines = {
    title: wrap(title, x.length + right - GAP, TITLE_SIZE),
    key: wrap(key, x.length + right - GAP, KEY_SIZE),
    x: wrap(x.label, x.length + 4 * GAP),
    y: wrap(y.label, y.length + 2 * GAP),
  };
  const l = axisMargin(y.tickDepth, lines.y.length);
  const b = axisMargin(x.tickDepth, lines.x.length);
  const t = 2 * GAP + textHeight(lines.title.length + lines.key.length, TITLE_SIZE);
  return { lines, l, t, b, width: l + x.length + right };
}

/** Puts panels on numbered axes, row after row, with the plotting areas of a row starting level. */
export function layOut(panels: Panel[], columns: number = 1, heading?: string): PlotlySpec {
  const boxes = panels.map((panel, at) => {
    return { ...panel, ...measure(panel), row: Math.floor(at / columns), column: at % columns };
  });
  type Box = (typeof boxes)[number];
  const largest = (along: "row" | "column", size: (box: Box) => number): number[] =>
    [...new Set(boxes.map((box) => box[along]))].map((track) =>
      Math.max(...boxes.filter((box) => box[along] === track).map(size)),
    );
  const widths = largest("column", (box) => box.width);
  const tops = largest("row", (box) => box.t);
  const heights = largest("row", (box) => tops[box.row] + box.y.length + box.b);
  const headingLines = wrap(heading, sum(widths) - 3 * GAP, HEADING_SIZE);
  const headingHeight = heading ? GAP + textHeight(headingLines.length, HEADING_SIZE) : 0;
  const [width, height] = [sum(widths), headingHeight + sum(heights)];

  // In pixels from the top left corner.
  const areas = boxes.map(({ row, column, l, x, y }) => {
    const left = sum(widths.slice(0, column)) + l;
    const top = headingHeight + sum(heights.slice(0, row)) + tops[row];
    return { l: left, t: top, r: width - left - x.length, b: height - top - y.length };
  });
  const [l, r, t, b] = (["l", "r", "t", "b"] as const).map((side) =>
    Math.min(...areas.map((area) => area[side])),
  );
  const [across, up] = [width - l - r, height - t - b];

  const data: Attributes[] = [];
  const layout: Attributes = {
    width,
    height,
    margin: { l, r, t, b },
    font: { family: FONT_FAMILY, size: FONT_SIZE, color: INK },
    // White in a dark theme too, like the PNG that the figure starts as.
    paper_bgcolor: "white",
    plot_bgcolor: "white",
    title: {
      text: literal(...headingLines),
      font: { size: HEADING_SIZE },
      y: 1 - GAP / height,
      yanchor: "top",
    },
    meta: { alt: sentences(heading, ...panels.map(({ description }) => description)) },
    showlegend: true,
    annotations: [],
    shapes: [],
  };
  boxes.forEach(({ x, y, lines, shapes = [], annotations = [], data: traces }, at) => {
    const [xaxis, yaxis, legend] = ["x", "y", "legend"].map((name) => name + (at ? at + 1 : ""));
    const xDomain = [(areas[at].l - l) / across, 1 - (areas[at].r - r) / across];
    const yDomain = [(areas[at].b - b) / up, 1 - (areas[at].t - t) / up];
    const corner = { x: xDomain[1], y: yDomain[1], xanchor: "left", yanchor: "top" };
    const axis = ({ attributes }: Axis, label: string[]): Attributes => ({
      title: { text: literal(...label) || undefined, font: { size: FONT_SIZE }, standoff: GAP },
      automargin: true,
      zeroline: false,
      ticks: "outside",
      ...attributes,
      scaleanchor: attributes.scaleanchor && xaxis,
    });
    layout[xaxis.replace("x", "xaxis")] = { ...axis(x, lines.x), domain: xDomain, anchor: yaxis };
    layout[yaxis.replace("y", "yaxis")] = { ...axis(y, lines.y), domain: yDomain, anchor: xaxis };
    // Set apart, or a line that reaches the edge would run on into its own key.
    const apart = { ...corner, x: corner.x + GAP / across };
    layout[legend] = { ...apart, tracegroupgap: 0, bgcolor: "rgba(0,0,0,0)" };
    const xref = `${xaxis} domain`;
    layout.shapes.push(...shapes.map((shape) => ({ ...shape, xref, yref: yaxis, legend })));
    // A plotly figure has one title, so a panel's is an annotation.
    const small = (line: string): string =>
      `<span style="font-size:${KEY_SIZE}px">${literal(line)}</span>`;
    layout.annotations.push({
      text: [...lines.title.map((line) => literal(line)), ...lines.key.map(small)].join("<br>"),
      font: { size: TITLE_SIZE },
      ...{ xref, x: 0, xanchor: "left", align: "left" },
      ...{ yref: `${yaxis} domain`, y: 1, yanchor: "bottom", yshift: GAP / 2 },
      showarrow: false,
    });
    layout.annotations.push(...annotations.map((one) => ({ ...one, xref: xaxis, yref: yaxis })));
    for (const trace of traces) {
      const colorbar = trace.colorbar && { ...trace.colorbar, ...corner };
      data.push({ ...trace, xaxis, yaxis, legend, colorbar });
    }
  });
  return { data, layout };
}
