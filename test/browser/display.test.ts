import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { barChart, lineChart, scatterPlot } from "../../lib/plots/charts";
import type { Figure } from "../../lib/plots/figure";
import { heatmap } from "../../lib/plots/heatmap";
import { panels } from "../../lib/plots/panels";
import { renderSvg } from "../../lib/plots/renderer";
import { textWidth } from "../../lib/plots/typesetting";
import { AWKWARD_WORDS as WORDS } from "../lib/plots/words";
import { launchChromium } from "./chromium";

let browser: Browser;
let plotPage: Page;

before(async () => {
  browser = await launchChromium();
  plotPage = await browser.newPage({ offline: true, viewport: { width: 1400, height: 1400 } });
  await plotPage.setContent('<body style="margin:0"><div id="plot"></div>');
  await plotPage.addScriptTag({ path: require.resolve("plotly.js-dist") });
});
after(() => browser?.close());

const draw = (figure: Figure) =>
  plotPage.evaluate(`Plotly.newPlot("plot", ${JSON.stringify(figure.spec)}).then(() => {})`);

async function hoverText(x: number, y: number) {
  await plotPage.evaluate(
    `Plotly.Fx.unhover("plot"); Plotly.Fx.hover("plot", { xval: ${x}, yval: ${y} })`,
  );
  return plotPage.locator(".hovertext").textContent();
}

test("a heatmap's ticks and hover text show awkward words as they are", async () => {
  await draw(
    heatmap({ rows: WORDS, columns: WORDS, values: WORDS.map(() => WORDS.map((_, at) => at)) }),
  );
  assert.deepEqual(await plotPage.locator(".xtick text").allTextContents(), WORDS);
  for (const [at, word] of WORDS.entries()) {
    assert.equal(await hoverText(at, at), `${word} → ${word}: ${at}`);
  }
  assert.equal(await plotPage.evaluate("window.ran"), undefined);
});

for (const chart of [lineChart, barChart, scatterPlot]) {
  test(`the hover text of a ${chart.name} shows awkward words as they are`, async () => {
    const name = "<b>%{y}$x$";
    await draw(chart([{ name, x: WORDS, y: WORDS.map(() => 2), labels: WORDS }]));
    for (const [at, word] of WORDS.entries()) {
      assert.equal(await hoverText(at, chart === barChart ? 1 : 2), `${name}${word}${word}: 2`);
    }
    assert.equal(await plotPage.evaluate("window.ran"), undefined);
  });
}

test("text is measured as the browser measures it", async () => {
  await draw(barChart([{ x: WORDS, y: WORDS.map(() => 1) }]));
  const widths = await plotPage.evaluate<number[]>(
    '[...document.querySelectorAll(".xtick text")].map((text) => text.getComputedTextLength())',
  );
  WORDS.forEach((word, at) =>
    assert.ok(Math.abs(textWidth(word, 11) / widths[at] - 1) < 0.05, word),
  );
});

test("plotly widens a margin for long numbers as much in the static figure as in the browser", async () => {
  const figure = lineChart([{ x: [1, 2], y: [-1.00001, -1.00002] }], { yLabel: "loss" });
  const { width, margin } = figure.spec.layout;
  await draw(figure);
  const live = Number(await plotPage.locator(".plotclip rect").getAttribute("width"));
  const [, still] = /"plotclip"><rect width="(\d+)/.exec(await renderSvg(figure.spec))!;
  assert.ok(live < width - margin.l - margin.r - 10);
  assert.ok(Math.abs(live - Number(still)) <= 2, `${live} and ${still}`);
});

test("no title, tick or legend entry is clipped or overlaps another", async () => {
  const long = "A title that is far too long to stand on one line above so small a panel";
  const options = { title: long, xLabel: long, yLabel: long };
  const x = [1 / 64, 1 / 16, 1 / 8, 1 / 4, 1];
  const names = ["English–German, with letter counts", "The paper's"];
  const letters = [..."αβγδεζηθικλμνξοπρστυφχψω"];
  const crowd = (wave: (at: number) => number) => [
    -1,
    1,
    ...[...Array(10).keys()].map((at) => wave(at) / 20),
  ];
  const figures = [
    heatmap(
      { rows: letters, columns: WORDS, values: letters.map(() => WORDS.map((_, at) => -at / 100)) },
      options,
    ),
    lineChart(
      names.map((name) => ({ name, x, y: x.map((value) => -value / 1e3) })),
      { ...options, logX: true },
    ),
    barChart(
      names.map((name) => ({ name, x: names, y: [120_000, 3] })),
      options,
    ),
    scatterPlot([{ x: [-1500, 90_000], y: [0.001, 0.002] }], options),
    barChart([{ x: [..."abc"], y: [99.5, 80, 3], error: [0.5, 2, 1] }], {
      title: long,
      yRange: [0, 100],
    }),
    barChart([{ x: [..."abc"], y: [-9.5, 0.01, 3], error: [4, 2, 1] }], { height: 100 }),
    scatterPlot([
      { x: crowd(Math.sin), y: crowd(Math.cos), labels: ["", "", ...WORDS.slice(1, 11)] },
    ]),
  ];
  for (const figure of [...figures, panels(figures, { title: long })]) {
    await draw(figure);
    const boxes = await plotPage
      .locator("#plot text")
      .evaluateAll((texts) =>
        texts.map((text) => ({ text: text.textContent, ...text.getBoundingClientRect().toJSON() })),
      );
    const { width, height } = figure.spec.layout;
    const seen = boxes.filter((box) => box.text && box.width > 0);
    assert.ok(seen.length >= 8);
    for (const [at, a] of seen.entries()) {
      assert.ok(
        a.left >= 0 && a.top >= 0 && a.right <= width && a.bottom <= height,
        `"${a.text}" is clipped`,
      );
      const hit = seen
        .slice(0, at)
        .find(
          (b) =>
            Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
            Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2,
        );
      assert.equal(hit, undefined, `"${a.text}" overlaps "${hit?.text}"`);
    }
  }
});

test("redrawn at the page's width, as JupyterLab does on hover, a heatmap keeps its shape", async () => {
  const values = [
    [1, 2, 3],
    [4, 5, 6],
  ];
  const figure = heatmap({ rows: [..."ab"], columns: [..."xyz"], values }, { title: "Cosines" });
  async function shape(width: number) {
    figure.spec.layout.width = width;
    await draw(figure);
    const [cells, bar, title] = await Promise.all(
      [".hm image", ".cbfill", ".annotation-text"].map((part) =>
        plotPage.locator(`#plot ${part}`).boundingBox(),
      ),
    );
    return [cells!.width, cells!.height, bar!.x - cells!.x, title!.x - cells!.x].map(Math.round);
  }
  const saved = await shape(figure.spec.layout.width);
  assert.deepEqual(saved.slice(0, 2), [132, 88]);
  assert.deepEqual(await shape(934), saved);
});
