import { textWidth } from "./typesetting";

/** A centre in pixels, with y upward, and half of each side. */
type Box = { x: number; y: number; halfWidth: number; halfHeight: number };

export const POINT_LABEL_SIZE = 11;
const MARKER_RADIUS = 5;
/** Past this, labels collide wherever they go, and the search is quadratic. */
const MAX_SEARCHED = 500;

const SIDES: [string, number, number][] = [
  ["top center", 0, 1],
  ["middle right", 1, 0],
  ["bottom center", 0, -1],
  ["middle left", -1, 0],
  ["top right", 1, 1],
  ["top left", -1, 1],
  ["bottom right", 1, -1],
  ["bottom left", -1, -1],
];

function overlap(a: Box, b: Box): number {
  const along = (p: number, pHalf: number, q: number, qHalf: number): number =>
    Math.max(0, Math.min(p + pHalf, q + qHalf) - Math.max(p - pHalf, q - qHalf));
  return along(a.x, a.halfWidth, b.x, b.halfWidth) * along(a.y, a.halfHeight, b.y, b.halfHeight);
}

/** For each point in turn, the plotly `textposition` that covers least and stays in the area. */
export function placeLabels(
  points: { x: number; y: number; label: string }[],
  width: number,
  height: number,
): string[] {
  if (points.length > MAX_SEARCHED) return points.map(() => SIDES[0][0]);
  const inside = { x: width / 2, y: height / 2, halfWidth: width / 2, halfHeight: height / 2 };
  const taken: Box[] = points
    .filter(({ x, y }) => Number.isFinite(x + y))
    .map(({ x, y }) => ({ x, y, halfWidth: MARKER_RADIUS, halfHeight: MARKER_RADIUS }));

  return points.map(({ x, y, label }) => {
    if (!label || !Number.isFinite(x + y)) return SIDES[0][0];
    const halfWidth = textWidth(label, POINT_LABEL_SIZE) / 2;
    const halfHeight = POINT_LABEL_SIZE * 0.6;
    const choices = SIDES.map(([side, right, up]) => {
      const [dx, dy] = [right * (halfWidth + MARKER_RADIUS), up * (halfHeight + MARKER_RADIUS)];
      const box = { x: x + dx, y: y + dy, halfWidth, halfHeight };
      const outside = 4 * halfWidth * halfHeight - overlap(box, inside);
      const covered = taken.reduce((sum, other) => sum + overlap(box, other), 0);
      return { side, box, cost: Math.round(covered + 4 * outside) };
    });
    const best = choices.reduce((a, b) => (b.cost < a.cost ? b : a));
    taken.push(best.box);
    return best.side;
  });
}
