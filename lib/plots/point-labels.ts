import { textWidth } from "./typesetting";

/** A centre in pixels, with y upward, and half of each side. */
type Box = { x: number; y: number; halfWidth: number; halfHeight: number };

export const POINT_LABEL_SIZE = 11;
const MARKER_RADIUS = 5;
/** Past this, labels collide wherever they go, and the search is quadratic. */
const MAX_SEARCHED = 500;
/** Past this, lines to labels would be a tangle. */
const MAX_WITH_LEADERS = 100;
/** In square pixels: boxes that share no more have no ink in common. */
const TOUCHING = 8;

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

/** Offsets from a point, nearest first, at which a label with no room beside it may stand. */
const RINGS = [16, 24, 32, 42, 54, 68].flatMap((radius) =>
  Array.from({ length: 16 }, (_, step) => {
    const angle = (step * Math.PI) / 8;
    return { radius, right: Math.cos(angle), up: Math.sin(angle) };
  }),
);

/** A plotly `textposition`, or where a label stands `away` from its point, in pixels with y upward. */
export interface LabelPlace {
  side: string;
  away?: { x: number; y: number };
}

type Choice = LabelPlace & { box: Box; cost: number };

/**
 * For each point, the side at which its label covers nothing and stays in the area. The labels that
 * have no such side then take the nearest free place, or else the side that covers least.
 */
export function placeLabels(
  points: { x: number; y: number; label: string }[],
  width: number,
  height: number,
): LabelPlace[] {
  const places: LabelPlace[] = points.map(() => ({ side: SIDES[0][0] }));
  if (points.length > MAX_SEARCHED) return places;
  const inside = { x: width / 2, y: height / 2, halfWidth: width / 2, halfHeight: height / 2 };
  const taken: Box[] = points
    .filter(({ x, y }) => Number.isFinite(x + y))
    .map(({ x, y }) => ({ x, y, halfWidth: MARKER_RADIUS, halfHeight: MARKER_RADIUS }));
  const markerCount = taken.length;

  function crossesLabel(from: { x: number; y: number }, to: Box): boolean {
    return Array.from({ length: 20 }, (_, step) => step / 20).some((share) => {
      const [x, y] = [from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)];
      const spot = { x, y, halfWidth: 0.5, halfHeight: 0.5 };
      return taken.slice(markerCount).some((label) => overlap(spot, label) > 0.9);
    });
  }

  /** Says whether the label was placed. With `isLastTry` it always is. */
  function place(at: number, isLastTry: boolean): boolean {
    const { x, y, label } = points[at];
    const halfWidth = textWidth(label, POINT_LABEL_SIZE) / 2 + 1;
    const halfHeight = POINT_LABEL_SIZE * 0.6;
    const choice = (side: string, right: number, up: number, radius?: number): Choice => {
      const gap = radius ?? MARKER_RADIUS;
      const away = { x: right * (halfWidth + gap), y: up * (halfHeight + gap) };
      const box = { x: x + away.x, y: y + away.y, halfWidth, halfHeight };
      const outside = 4 * halfWidth * halfHeight - overlap(box, inside);
      const covered = taken.reduce((sum, other) => sum + overlap(box, other), 0);
      return {
        side,
        away: radius ? away : undefined,
        box,
        cost: Math.round(covered + 4 * outside),
      };
    };
    const isFree = ({ cost }: Choice): boolean => cost <= TOUCHING;
    let best = SIDES.map((side) => choice(...side)).reduce((a, b) => (b.cost < a.cost ? b : a));
    if (!isFree(best) && !isLastTry) return false;
    if (!isFree(best) && points.length <= MAX_WITH_LEADERS) {
      const further = RINGS.map(({ right, up, radius }) => choice(best.side, right, up, radius));
      const free = further.filter(isFree);
      best = free.find(({ box }) => !crossesLabel({ x, y }, box)) ?? free[0] ?? best;
    }
    taken.push(best.box);
    places[at] = { side: best.side, away: best.away };
    return true;
  }
  const labelled = [...points.keys()].filter(
    (at) => points[at].label && Number.isFinite(points[at].x + points[at].y),
  );
  for (const at of labelled.filter((at) => !place(at, false))) place(at, true);
  return places;
}
