import { readFileSync } from "node:fs";
import { Resvg } from "@resvg/resvg-js";
import { PNG } from "pngjs";
import type { PlotlySpec } from "./figure";
import { headlessPage } from "./headless-page";

const page = headlessPage();
page.eval(readFileSync(require.resolve("plotly.js-dist"), "utf8"));

const FONT_FILES = ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf"].map((name) =>
  require.resolve(`dejavu-fonts-ttf/ttf/${name}`),
);
const OTHER_SCRIPT = /[^\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Common}\p{sc=Inherited}]/u;

export async function renderSvg({ data, layout }: PlotlySpec): Promise<string> {
  // Plotly takes only objects that were made by its own page's Object.
  const inPage = (value: object): unknown => page.JSON.parse(JSON.stringify(value));
  const { width = 700, height = 400 } = layout;
  const options = { format: "svg", width, height, imageDataOnly: true };
  return page.Plotly.toImage(inPage({ data, layout }), inPage(options));
}

export async function renderPng(spec: PlotlySpec, zoom: number): Promise<Uint8Array> {
  // resvg knows one way to ask for crisp heatmap cells, and plotly's style names others.
  const svg = (await renderSvg(spec)).replace(/<image [^>]*>/g, (tag) =>
    tag.replace(/ style="[^"]*"/, "").replace("<image ", '<image image-rendering="optimizeSpeed" '),
  );
  const { width, height, pixels } = new Resvg(svg, {
    background: "white",
    fitTo: { mode: "zoom", value: zoom },
    // The system's fonts are slow to list and differ between machines, so they are a last resort.
    font: {
      fontFiles: FONT_FILES,
      defaultFontFamily: "DejaVu Sans",
      loadSystemFonts: OTHER_SCRIPT.test(svg),
    },
    logLevel: "off",
  }).render();
  // Flat colours pack best with no filter and no alpha.
  const picture = Object.assign(new PNG(), { width, height, data: pixels });
  return PNG.sync.write(picture, { colorType: 2, filterType: 0, deflateStrategy: 0 });
}
