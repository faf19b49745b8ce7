import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import type { Resvg } from "@resvg/resvg-js";
import type { DOMWindow } from "jsdom";
import { PNG } from "pngjs";
import { readEntry, writeBehind } from "../core/cache-folder";
import { codeFingerprint, fingerprint } from "../core/fingerprint";
import { headlessPage } from "./headless-page";
import type { PlotlySpec } from "./layout";
import { FONT_FILE } from "./typesetting";

const PACKAGES = ["plotly.js-dist", "@resvg/resvg-js", "jsdom", "dejavu-fonts-ttf"];
const CODE = codeFingerprint(module);
const FONT_FILES = [FONT_FILE, FONT_FILE.replace(/\.ttf$/, "-Bold.ttf")];
const POINTS_PER_PIXEL = 0.75;
const OTHER_SCRIPT = /[^\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Common}\p{sc=Inherited}]/u;

// It takes a second or two to load, which a program that draws nothing should not pay.
let plotlyPage: DOMWindow | undefined;

function loadPlotly(): DOMWindow {
  const page = headlessPage();
  page.eval(readFileSync(require.resolve("plotly.js-dist"), "utf8"));
  return page;
}

export async function renderSvg({ data, layout }: PlotlySpec): Promise<string> {
  const page = (plotlyPage ??= loadPlotly());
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
  new (module.require("@resvg/resvg-js").Resvg as typeof Resvg)(svg, {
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

function pngOf(svg: string, zoom: number): Buffer {
  const { width, height, pixels } = typeset(svg, zoom).render();
  // Flat colours pack best with no filter and no alpha.
  const picture = Object.assign(new PNG(), { width, height, data: pixels });
  return PNG.sync.write(picture, { colorType: 2, filterType: 0, deflateStrategy: 0 });
}

export const renderPng = async (spec: PlotlySpec, zoom: number): Promise<Buffer> =>
  pngOf(await renderSvg(spec), zoom);

/** The picture for a notebook, which is cached. The system's fonts can change, so one in those is set afresh. */
export async function shownPng(spec: PlotlySpec): Promise<Buffer> {
  const versions = PACKAGES.map((name) => module.require(`${name}/package.json`).version);
  const name = `picture-${fingerprint([CODE, versions, JSON.stringify(spec)])}`;
  let picture = readEntry<Buffer | string>(name)?.value;
  if (!picture) {
    const svg = await renderSvg(spec);
    picture = OTHER_SCRIPT.test(svg) ? svg : pngOf(svg, 1);
    writeBehind(name, picture);
  }
  return typeof picture === "string" ? pngOf(picture, 1) : picture;
}

/** Loads and runs what a figure needs, ahead of the first that is not cached. */
export async function warmUpRenderer(): Promise<void> {
  if (!plotlyPage) await renderPng({ data: [{ y: [0, 1] }], layout: {} }, 1);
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
