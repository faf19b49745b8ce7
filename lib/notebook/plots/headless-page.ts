import { JSDOM, VirtualConsole, type DOMWindow } from "jsdom";
import { PNG } from "pngjs";
import { FONT_SIZE, LINE_HEIGHT, widest } from "./lettering";

/** The part of an SVG element that measuring needs. */
interface Shape {
  tagName: string;
  textContent: string;
  children: Iterable<Shape>;
  getAttribute(name: string): string | null;
}

type Point = [x: number, y: number];

function textCorners(text: Shape): Point[] {
  const style = text.getAttribute("style") ?? "";
  const size = Number(/font-size: *([\d.]+)/.exec(style)?.[1] ?? FONT_SIZE);
  const spans = [...text.children].filter((child) => child.getAttribute("class") === "line");
  const lines = (spans.length > 0 ? spans : [text]).map(({ textContent }) => textContent);
  const width = widest(lines, size);
  const anchor = text.getAttribute("text-anchor");
  const left =
    Number(text.getAttribute("x")) -
    (anchor === "end" ? width : anchor === "middle" ? width / 2 : 0);
  const top = Number(text.getAttribute("y")) - 0.93 * size;
  const bottom = top + size * (1.17 + LINE_HEIGHT * (lines.length - 1));
  return [
    [left, top],
    [left + width, top],
    [left, bottom],
    [left + width, bottom],
  ];
}

/** Applies the `translate` and `rotate` steps of a transform, last one first. */
function transformed(points: Point[], transform: string): Point[] {
  return [...transform.matchAll(/(translate|rotate)\(([^)]*)\)/g)].reduceRight(
    (moved, [, step, list]) => {
      const [a, b = 0, c = 0] = list.split(/[ ,]+/).map(Number);
      if (step === "translate") return moved.map(([x, y]): Point => [x + a, y + b]);
      const [cos, sin] = [Math.cos((a * Math.PI) / 180), Math.sin((a * Math.PI) / 180)];
      return moved.map(([x, y]): Point => [
        b + (x - b) * cos - (y - c) * sin,
        c + (x - b) * sin + (y - c) * cos,
      ]);
    },
    points,
  );
}

function corners(shape: Shape): Point[] {
  const own = shape.tagName === "text" ? textCorners(shape) : [...shape.children].flatMap(corners);
  return transformed(own, shape.getAttribute("transform") ?? "");
}

/** The box around an element's text. Plotly drops a tick label whose box seems to overflow. */
function boundingBox(this: Shape): Record<string, number> {
  const points = corners(this);
  const span = (side: 0 | 1): number[] => {
    const sorted = points.map((point) => point[side]).sort((a, b) => a - b);
    return [sorted[0] ?? 0, sorted.at(-1) ?? 0];
  };
  const [[left, right], [top, bottom]] = [span(0), span(1)];
  return { x: left, y: top, left, right, top, bottom, width: right - left, height: bottom - top };
}

/** Just enough of a canvas for plotly's heatmap, which paints rectangles and asks for a PNG. */
function addCanvas(window: DOMWindow): void {
  type Canvas = { width: number; height: number; picture: PNG };
  Object.assign(window.HTMLCanvasElement.prototype, {
    getContext(this: Canvas) {
      const { width, height, data } = (this.picture = new PNG({
        width: this.width,
        height: this.height,
      }));
      const within = (from: number, length: number, limit: number): number[] =>
        [Math.min(from, from + length), Math.max(from, from + length)].map((edge) =>
          Math.max(0, Math.min(limit, Math.round(edge))),
        );
      return {
        fillStyle: "",
        createImageData: () => ({ data }),
        putImageData: () => undefined,
        fillRect(x: number, y: number, across: number, down: number) {
          const [red, green, blue, alpha = 1] = this.fillStyle.match(/[\d.]+/g)!.map(Number);
          const pixel = Uint8Array.of(red, green, blue, 255 * alpha);
          const [[left, right], [top, bottom]] = [
            within(x, across, width),
            within(y, down, height),
          ];
          for (let row = top; row < bottom; row++) {
            data.fill(pixel, 4 * (row * width + left), 4 * (row * width + right));
          }
        },
      };
    },
    toDataURL(this: Canvas) {
      return `data:image/png;base64,${PNG.sync.write(this.picture, { filterType: 2 }).toString("base64")}`;
    },
  });
}

/** A page in which plotly.js can draw with no browser. It loads nothing and runs no page script. */
export function headlessPage(): DOMWindow {
  const { window } = new JSDOM("<!doctype html><body>", {
    runScripts: "outside-only",
    pretendToBeVisual: true,
    virtualConsole: new VirtualConsole(),
  });
  const matchMedia = (): object => ({ matches: false, addEventListener() {} });
  Object.assign(window, { TextDecoder, TextEncoder, structuredClone, matchMedia });
  window.URL.createObjectURL = () => "";
  Object.assign(window.SVGElement.prototype, {
    getBBox: boundingBox,
    getBoundingClientRect: boundingBox,
    getComputedTextLength(this: Shape) {
      return boundingBox.call(this).width;
    },
  });
  addCanvas(window);
  return window;
}
