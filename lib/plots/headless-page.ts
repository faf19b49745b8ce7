import type { DOMWindow } from "jsdom";
import { PNG } from "pngjs";
import { FONT_SIZE, LINE_HEIGHT, widest } from "./typesetting";

/** The part of an SVG element that measuring needs. */
interface Shape {
  tagName: string;
  textContent: string;
  children: Iterable<Shape>;
  getAttribute(name: string): string | null;
}

type Point = [x: number, y: number];

const ANCHORS: Record<string, number> = { middle: 0.5, end: 1 };

function textCorners(text: Shape): Point[] {
  const style = text.getAttribute("style") ?? "";
  const size = Number(/font-size: *([\d.]+)/.exec(style)?.[1] ?? FONT_SIZE);
  const spans = [...text.children].filter((child) => child.getAttribute("class") === "line");
  const lines = (spans.length > 0 ? spans : [text]).map(({ textContent }) => textContent);
  const width = widest(lines, size);
  const anchor = text.getAttribute("text-anchor");
  const left = Number(text.getAttribute("x")) - width * (ANCHORS[anchor ?? ""] ?? 0);
  const top = Number(text.getAttribute("y")) - 0.93 * size;
  const bottom = top + size * (1.17 + LINE_HEIGHT * (lines.length - 1));
  return [left, left + width].flatMap((x) => [top, bottom].map((y): Point => [x, y]));
}

/** Applies a transform's last step, and then those before it. Plotly only moves and turns text. */
function transformed(points: Point[], transform: string): Point[] {
  const steps = [...transform.matchAll(/(translate|rotate)\(([^)]*)\)/g)];
  return steps.reduceRight((moved, [, step, list]) => {
    const [a, b = 0, c = 0] = list.split(/[ ,]+/).map(Number);
    if (step === "translate") return moved.map(([x, y]) => [x + a, y + b]);
    const [cos, sin] = [Math.cos((a * Math.PI) / 180), Math.sin((a * Math.PI) / 180)];
    return moved.map(([x, y]) => [
      b + (x - b) * cos - (y - c) * sin,
      c + (x - b) * sin + (y - c) * cos,
    ]);
  }, points);
}

function corners(shape: Shape): Point[] {
  const own = shape.tagName === "text" ? textCorners(shape) : [...shape.children].flatMap(corners);
  return transformed(own, shape.getAttribute("transform") ?? "");
}

/** The box around an element's text, by which plotly places titles and widens margins. */
function boundingBox(this: Shape): Record<string, number> {
  const points = corners(this);
  const span = (side: 0 | 1): number[] => {
    const sorted = points.map((point) => point[side]).sort((a, b) => a - b);
    return [sorted[0] ?? 0, sorted.at(-1) ?? 0];
  };
  const [[left, right], [top, bottom]] = [span(0), span(1)];
  return { x: left, y: top, left, right, top, bottom, width: right - left, height: bottom - top };
}

const lineEnds = (path: Shape): number[] =>
  (path.getAttribute("d") ?? "").split(/[ML,]/).slice(1).map(Number);

/** Plotly measures the line of an annotation's arrow, which is straight. */
const straightPath = {
  getTotalLength(this: Shape): number {
    const [x0, y0, x1, y1] = lineEnds(this);
    return Math.hypot(x1 - x0, y1 - y0);
  },
  getPointAtLength(this: Shape, length: number): { x: number; y: number } {
    const [x0, y0, x1, y1] = lineEnds(this);
    const share = length / Math.hypot(x1 - x0, y1 - y0) || 0;
    return { x: x0 + share * (x1 - x0), y: y0 + share * (y1 - y0) };
  },
};

/**
 * Just enough of a canvas for plotly's heatmap. Its "URL" is the painted rectangles as SVG, or a PNG
 * for a spec that asks for `zsmooth`, which plotly paints pixel by pixel.
 */
const canvas = {
  rectangles: [] as string[],
  picture: undefined as PNG | undefined,
  getContext() {
    const rectangles: string[] = (this.rectangles = []);
    return {
      createImageData: (width: number, height: number) =>
        (this.picture = new PNG({ width, height })),
      putImageData() {},
      fillStyle: "",
      fillRect(x: number, y: number, across: number, down: number) {
        const [red, green, blue, alpha = 1] = this.fillStyle.match(/[\d.]+/g)!.map(Number);
        const path = `M${x} ${y}h${across}v${down}h${-across}z`;
        if (alpha) rectangles.push(`<path d="${path}" fill="rgb(${red},${green},${blue})"/>`);
      },
    };
  },
  toDataURL(): string {
    if (!this.picture) return encodeURIComponent(this.rectangles.join(""));
    return `data:image/png;base64,${PNG.sync.write(this.picture).toString("base64")}`;
  },
};

/** A page in which plotly.js can draw with no browser. It loads nothing and runs no page script. */
export function headlessPage(): DOMWindow {
  const { JSDOM, VirtualConsole } = module.require("jsdom") as typeof import("jsdom");
  const { window } = new JSDOM("<!doctype html><body>", {
    runScripts: "outside-only",
    pretendToBeVisual: true,
    virtualConsole: new VirtualConsole(),
  });
  const matchMedia = (): object => ({ matches: false, addEventListener() {} });
  // Told that pictures cannot be scaled crisply, plotly paints a heatmap cell by cell.
  const CSS = { supports: () => false };
  Object.assign(window, { TextDecoder, TextEncoder, structuredClone, matchMedia, CSS });
  window.URL.createObjectURL = () => "";
  Object.assign(window.SVGElement.prototype, {
    ...straightPath,
    getBBox: boundingBox,
    getBoundingClientRect: boundingBox,
    getComputedTextLength(this: Shape) {
      return boundingBox.call(this).width;
    },
  });
  Object.assign(window.HTMLCanvasElement.prototype, canvas);
  return window;
}
