import type { Progress } from "../core/host";
import { escapeHtml, RULE_COLOUR } from "./html";

const [LEFT, RIGHT, TOP, BOTTOM] = [56, 420, 18, 110];
const MAX_POINTS = 200;

const short = (value: number): string =>
  Number(value.toPrecision(3)).toLocaleString("en", { maximumSignificantDigits: 3 });

/** A curve as a few hundred bytes of SVG: it is redrawn too often to go through plotly. */
export function sparkline({ name, xLabel, x, y }: NonNullable<Progress["curve"]>): string {
  const count = Math.min(x.length, MAX_POINTS);
  const points = Array.from({ length: count }, (_, point) => {
    const position = Math.round((point * (x.length - 1)) / (count - 1));
    return { x: x[position], y: y[position] };
  }).filter((point) => Number.isFinite(point.x) && Number.isFinite(point.y));
  if (points.length < 2) return "";

  const [first, last] = [points[0].x, points[points.length - 1].x];
  const heights = points.map((point) => point.y);
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const path = points.map((point) => [
    (LEFT + ((RIGHT - LEFT) * (point.x - first)) / (last - first || 1)).toFixed(1),
    (BOTTOM - ((BOTTOM - TOP) * (point.y - low)) / (high - low || 1)).toFixed(1),
  ]);
  const label = (text: string, left: number, top: number, anchor: string): string =>
    `<text x="${left}" y="${top}" text-anchor="${anchor}">${escapeHtml(text)}</text>`;
  return [
    `<svg width="${RIGHT + 10}" height="${BOTTOM + 20}" font-size="11" fill="currentColor">`,
    `<path d="M${LEFT},${TOP}V${BOTTOM}H${RIGHT}" fill="none" stroke="${RULE_COLOUR}"/>`,
    `<polyline points="${path.join(" ")}" fill="none" stroke="#009e73" stroke-width="2"/>`,
    label(name, LEFT, TOP - 6, "start"),
    label(short(high), LEFT - 5, TOP + 8, "end"),
    label(short(low), LEFT - 5, BOTTOM, "end"),
    label(short(first), LEFT, BOTTOM + 14, "start"),
    label(xLabel, (LEFT + RIGHT) / 2, BOTTOM + 14, "middle"),
    label(short(last), RIGHT, BOTTOM + 14, "end"),
    "</svg>",
  ].join("");
}
