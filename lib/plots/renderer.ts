import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { Resvg } from "@resvg/resvg-js";
import { PNG } from "pngjs";
import { headlessPage } from "./headless-page";
import type { PlotlySpec } from "./layout";
import { FONT_FILE } from "./typesetting";

const page = headlessPage();
page.eval(readFileSync(require.resolve("plotly.js-dist"), "utf8"));

const FONT_FILES = [FONT_FILE, FONT_FILE.replace(/\.ttf$/, "-Bold.ttf")];
const POINTS_PER_PIXEL = 0.75;
const OTHER_SCRIPT = /[^\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Common}\p{sc=Inherited}]/u;

export async function renderSvg({ data, layout }: PlotlySpec): Promise<string> {
  // Plotly takes only objects that were made by its own page's Object.
  const inPage = (value: object): unknown => page.JSON.parse(JSON.stringify(value));
  const { width = 700, height = 400 } = layout;
  const options = { format: "svg", width, height, imageDataOnly: true };
  const svg: string = await page.Plotly.toImage(inPage({ data, layout }), inPage(options));
  // A heatmap's cells go in as shapes, which no viewer blurs.
  return svg.replace(/<image [^>]*href="(%3Cpath[^"]*|)"[^>]*>/g, (tag, cells) => {
    const [x, y] = [/ x="(.*?)"/, / y="(.*?)"/].map((attribute) => attribute.exec(tag)![1]);
    const group = `<g transform="translate(${x},${y})" shape-rendering="crispEdges">`;
    return `${group}${decodeURIComponent(cells)}</g>`;
  });
}

const typeset = (svg: string, zoom: number): Resvg =>
  new Resvg(svg, {
    background: "white",
    fitTo: { mode: "zoom", value: zoom },
    // The system's fonts are slow to list and differ between machines, so they are a last resort.
    font: {
      fontFiles: FONT_FILES,
      defaultFontFamily: "DejaVu Sans",
      loadSystemFonts: OTHER_SCRIPT.test(svg),
    },
    logLevel: "off",
  });

export async function renderPng(spec: PlotlySpec, zoom: number): Promise<Buffer> {
  const { width, height, pixels } = typeset(await renderSvg(spec), zoom).render();
  // Flat colours pack best with no filter and no alpha.
  const picture = Object.assign(new PNG(), { width, height, data: pixels });
  return PNG.sync.write(picture, { colorType: 2, filterType: 0, deflateStrategy: 0 });
}

export async function renderPdf(spec: PlotlySpec): Promise<Buffer> {
  const { default: Document } = await import("pdfkit");
  const { default: drawSvg } = await import("svg-to-pdfkit");
  const svg = await renderSvg(spec);
  const { width = 700, height = 400 } = spec.layout;
  const size = [width, height].map((pixels) => pixels * POINTS_PER_PIXEL);
  const document = new Document({ size, font: FONT_FILE });
  // pdfkit has no fallback fonts and no right-to-left order, so such a figure's text becomes outlines.
  const drawn = OTHER_SCRIPT.test(svg) ? typeset(svg, 1).toString() : svg;
  drawSvg(document, drawn, 0, 0, { fontCallback: (_, isBold) => FONT_FILES[Number(isBold)] });
  document.end();
  return buffer(document);
}
