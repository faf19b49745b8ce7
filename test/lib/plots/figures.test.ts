import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { JSDOM } from "jsdom";
import { PNG } from "pngjs";
import { setHost } from "../../../lib/core/host";
import { barChart, lineChart, scatterPlot } from "../../../lib/plots/charts";
import type { Figure } from "../../../lib/plots/figure";
import { heatmap } from "../../../lib/plots/heatmap";
import { metadataOf, toBundle } from "../../../lib/plots/outlet";
import { panels } from "../../../lib/plots/panels";
import { renderSvg } from "../../../lib/plots/renderer";
import { AWKWARD_WORDS } from "./words";

const matrix = {
  rows: ["a", "b"],
  columns: ["α", "ά", "β"],
  values: [
    [1, 0.5, 0],
    [NaN, 0, 0.25],
  ],
};
const counting = AWKWARD_WORDS.map((_, position) => position);

async function drawn(figure: Figure, selector: string) {
  const { window } = new JSDOM(await renderSvg(figure.spec), { contentType: "image/svg+xml" });
  return [...window.document.querySelectorAll(selector)];
}

const drawnTexts = async (figure: Figure, selector: string) =>
  (await drawn(figure, selector)).map((element) => element.textContent);

async function pictureOf(figure: Figure) {
  return PNG.sync.read(Buffer.from((await toBundle(figure))!["image/png"] as string, "base64"));
}

test("a figure is a plotly spec, a PNG of the same size and a line of text", async () => {
  const figure = lineChart([{ x: [1, 2], y: Float64Array.of(1 / 3, NaN) }], { title: "Loss" });
  const bundle = (await toBundle(figure))!;
  assert.deepEqual(Object.keys(bundle), [
    "application/vnd.plotly.v1+json",
    "image/png",
    "text/plain",
  ]);
  assert.equal(bundle["text/plain"], "[Line chart: Loss]");
  assert.deepEqual(figure.spec.data[0].y, [0.333333, null]);
  const { width, height } = await pictureOf(figure);
  assert.deepEqual([width, height], [figure.spec.layout.width, figure.spec.layout.height]);
});

test("a figure's output carries alternative text made from what it shows", async () => {
  const x = [1, 2, 3, 4, 5, 6, 7, 8, 9];
  const figure = panels(
    [
      barChart([{ name: "ours", x: ["de", "it"], y: [43.51, NaN] }], {
        yLabel: "Accuracy",
        reference: { value: 4 },
      }),
      lineChart([{ x, y: x.map((step) => (step - 3) ** 2) }], { title: "Why?" }),
      heatmap(matrix, { yLabel: "English", dots: "best" }),
    ],
    { title: "All" },
  );
  const alt = [
    "All. Bar chart. Accuracy by category. ours: 43.5 at de. A dotted line: 4.",
    "Line chart: Why? 9 points, lowest 0 at 3, highest 36 at 9.",
    "Heatmap. 2 rows (English) by 3 columns. Values from 0 to 1. dot: largest in its row.",
  ].join(" ");
  assert.deepEqual(metadataOf((await toBundle(figure))!), { "image/png": { alt } });
});

test("heatmap cells are square, first row on top, darkest green at the largest value", async () => {
  const figure = heatmap(matrix);
  const { width, height, data } = await pictureOf(figure);
  const { l, r, t, b } = figure.spec.layout.margin;
  const cell = (width - l - r) / 3;
  assert.equal((height - t - b) / 2, cell);
  // Near a corner, where a blurred picture would mix in the neighbours.
  const colour = (row: number, column: number) => {
    const start = 4 * ((t + (row + 1) * cell - 2) * width + l + (column + 1) * cell - 2);
    return data.subarray(start, start + 3).toString("hex");
  };
  assert.deepEqual([colour(0, 0), colour(0, 2), colour(1, 0)], ["00441b", "f7fcf5", "ffffff"]);
});

test("every label of a heatmap is drawn in order, though repeated or numeric", async () => {
  const columns = Array.from({ length: 70 }, (_, column) => String(200 - column));
  const rows = [..."test"];
  const figure = heatmap({ rows, columns, values: rows.map(() => columns.map(Number)) });
  assert.deepEqual(await drawnTexts(figure, ".xtick text"), columns);
  assert.deepEqual(await drawnTexts(figure, ".ytick text"), rows);
});

test("marks are the best cells, given pairs, a gold table or the cells that pass a test", () => {
  const marked = (marks: NonNullable<Parameters<typeof heatmap>[1]>["marks"]) => {
    const { x, y } = heatmap(matrix, { marks }).spec.data[1];
    return x.map((column: number, at: number) => matrix.rows[y[at]] + matrix.columns[column]);
  };
  assert.deepEqual(marked("best"), ["aα", "bβ"]);
  assert.deepEqual(
    marked([
      { source: "b", target: "ά" },
      { source: "z", target: "α" },
    ]),
    ["bά"],
  );
  assert.deepEqual(marked({ answers: { a: ["α"] }, fold: (one) => one.normalize("NFD")[0] }), [
    "aα",
    "aά",
  ]);
  assert.deepEqual(
    marked((_, target) => target === "β"),
    ["aβ", "bβ"],
  );
});

test("a heatmap says what its dots and outlines mean", async () => {
  const keyOf = (options: Parameters<typeof heatmap>[1]) =>
    drawnTexts(panels([heatmap(matrix, options)]), ".annotation-text");
  const marks = { answers: { a: ["α"] } };
  assert.deepEqual(await keyOf({ dots: "best", marks }), [
    "dot: largest in its row; outline: gold pair",
  ]);
  assert.deepEqual(await keyOf({ dots: [], dotsLabel: "<b>", marks, marksLabel: "" }), [
    "dot: <b>",
  ]);
});

test("a diverging scale keeps white at zero", () => {
  for (const range of [undefined, [-0.25, 1] as const]) {
    const { zmin, zmax, colorscale } = heatmap(matrix, { diverging: true, range }).spec.data[0];
    assert.equal(zmin + colorscale[2][0] * (zmax - zmin), 0);
  }
  assert.throws(() => heatmap(matrix, { diverging: true, range: [0, 1] }), /across 0, got 0 to 1/);
});

test("series share categories by name, in the order in which they first come", async () => {
  const figure = barChart([
    { x: ["100", "9"], y: [1, 2] },
    { x: ["9", "20"], y: [3, 4] },
  ]);
  assert.deepEqual(await drawnTexts(figure, ".xtick text"), ["100", "9", "20"]);
  assert.deepEqual(
    figure.spec.data.filter(({ type }) => type === "bar").map(({ x }) => x),
    [
      [0, 1],
      [1, 2],
    ],
  );
});

test("the y axis holds every error bar and the reference line, and bars stand on its foot", async () => {
  const series = [{ x: [1, 2], y: [10, 12], error: [1, 5] }];
  /** The values at the foot and the head of the axis, from where its ticks were drawn. */
  async function extent(figure: Figure) {
    const [a, b] = (await drawn(figure, ".ytick text")).map((tick) => ({
      value: Number(tick.textContent),
      y: Number(/,([\d.]+)/.exec(tick.getAttribute("transform")!)![1]),
    }));
    const { height, margin } = figure.spec.layout;
    return [height - margin.b, margin.t].map(
      (y) => a.value + ((y - a.y) * (b.value - a.value)) / (b.y - a.y),
    );
  }
  const [low, high] = await extent(lineChart(series, { reference: { value: 2 } }));
  assert.ok(low < 1.5 && high > 17, `${low} to ${high}`);
  assert.equal((await extent(barChart([{ x: [1, 2], y: [0.01, 12] }])))[0], 0);
});

test("a logarithmic axis is labelled with whole values", async () => {
  const figure = lineChart([{ x: [0.125, 0.25, 1], y: [9, 30, 210] }], { logX: true, logY: true });
  assert.deepEqual(await drawnTexts(figure, ".xtick text"), ["0.125", "0.25", "1"]);
  assert.deepEqual(await drawnTexts(figure, ".ytick text"), ["10", "20", "50", "100", "200"]);
});

test("the labels of a logarithmic axis are of one size", async () => {
  const figure = lineChart([{ x: [1, 2], y: [35_000, 2_800_000] }], { logY: true });
  const ticks = await drawn(figure, ".ytick text");
  assert.deepEqual(
    ticks.map(({ textContent }) => textContent),
    ["50k", "100k", "200k", "500k", "1M", "2M"],
  );
  assert.equal(new Set(ticks.map((tick) => tick.getAttribute("style"))).size, 1);
});

test("the numbers over bars have the same decimals, and counts have none", () => {
  const captions = (...y: number[]) => barChart([{ x: y.map(String), y }]).spec.data[1].text;
  assert.deepEqual(captions(11, 9.84, -0.56, -0.003), ["11.0", "9.8", "−0.6", "0.0"]);
  assert.deepEqual(captions(0.5, 0.125), ["0.50", "0.13"]);
  assert.deepEqual(captions(26, 7), ["26", "7"]);
});

test("a number over a bar steps past a reference line that would strike it out", () => {
  const figure = barChart([{ x: [..."abc"], y: [20, 58, 62] }], { reference: { value: 60 } });
  assert.deepEqual(figure.spec.data[1].y, [20, 60, 62]);
});

test("bars of series that share no category stand over their ticks", () => {
  const { data } = barChart([..."abc"].map((name) => ({ name, x: [name], y: [1] }))).spec;
  const bars = data.filter(({ type }) => type === "bar");
  assert.deepEqual(
    bars.map(({ offset, width }) => Math.abs(offset + width / 2) < 0.03),
    [true, true, true],
  );
});

test("a small heatmap of whole numbers prints them", async () => {
  const counts = { rows: ["a"], columns: [..."xyz"], values: [[0, 7, 12]] };
  assert.deepEqual(await drawnTexts(heatmap(counts), ".heatmap-label"), ["0", "7", "12"]);
  assert.deepEqual(await drawnTexts(heatmap(matrix), ".heatmap-label"), []);
});

test("a dashed series takes the colour of its solid partner", () => {
  const series = [false, false, true, true].map((dashed) => ({ x: [1], y: [1], dashed }));
  const [a, b, c, d] = lineChart(series).spec.data.map(({ line }) => line.color);
  assert.deepEqual([c, d], [a, b]);
  assert.notEqual(a, b);
});

test("labels of points that coincide go to different sides", () => {
  const series = [{ x: [0, 1, 1, 2], y: [0, 1, 1, 2], labels: ["", "cat", "gatto", ""] }];
  const [, first, second] = scatterPlot(series).spec.data[0].textposition;
  assert.notEqual(first, second);
});

test("in a crowd, each label is drawn once, and some at the end of a line", async () => {
  const labels = AWKWARD_WORDS.slice(1);
  const x = labels.map(() => 0);
  const figure = scatterPlot([{ x, y: x, labels }]);
  const texts = await drawnTexts(figure, ".textpoint, .annotation-text");
  assert.deepEqual(texts.filter(Boolean).sort(), [...labels].sort());
  assert.ok((await drawn(figure, ".annotation-arrow-g path")).length >= labels.length - 8);
});

test("panels of the same series share one legend, and others keep their own", async () => {
  const chart = (...names: string[]) => lineChart(names.map((name) => ({ name, x: [1], y: [1] })));
  assert.deepEqual(await drawnTexts(panels([chart("a", "b"), chart("a", "b")]), ".traces text"), [
    "a",
    "b",
  ]);
  const mixed = panels([chart("a", "b"), heatmap(matrix), chart("c", "d")]);
  assert.deepEqual((await drawnTexts(mixed, ".traces text")).sort(), ["a", "b", "c", "d"]);
  const { xaxis, xaxis2, yaxis, yaxis3 } = mixed.spec.layout;
  assert.ok(xaxis.domain[1] < xaxis2.domain[0] && yaxis3.domain[1] < yaxis.domain[0]);
});

test("three alphabets side by side fit a laptop's page, and a wider figure says so", async (t) => {
  const notices: string[] = [];
  setHost({ onNotice: (notice) => notices.push(notice) });
  t.after(() => setHost({}));
  const rows = [..."abcdefghijklmnopqrstuvwxyz"];
  const square = heatmap({ rows, columns: rows, values: rows.map(() => rows.map(() => 1)) });
  assert.ok(panels([square, square, square], { columns: 3 }).spec.layout.width <= 920);
  await Promise.all(
    [920, 1400].map((width) => toBundle(lineChart([{ x: [1], y: [1] }], { width }))),
  );
  assert.match(notices.join("\n"), /^This figure is 1400 pixels wide.*$/);
});

test("awkward words stay literal as ticks, legend entries, point labels and titles", async () => {
  const title = "<b> $x$ %{x}";
  const series = AWKWARD_WORDS.map((name, at) => ({ name, x: [name], y: [at], labels: [name] }));
  const figure = scatterPlot(series, { title, xLabel: title, yLabel: title });
  const unwrapped = (texts: (string | null)[]) => texts.map((text) => text?.replaceAll(" ", ""));
  for (const selector of [".xtick text", ".traces text", ".textpoint"]) {
    assert.deepEqual(
      unwrapped(await drawnTexts(figure, selector)),
      unwrapped(AWKWARD_WORDS),
      selector,
    );
  }
  assert.deepEqual(await drawnTexts(figure, ".annotation-text, .xtitle, .ytitle"), [
    title,
    title,
    title,
  ]);
});

test("control characters, a single point and a series of gaps all still draw", async () => {
  const figure = barChart([{ x: ["a\tb", "\0", "\ud800"], y: [NaN, null, Infinity] }]);
  assert.deepEqual(await drawnTexts(figure, ".xtick text"), ["a␉b", "␀", "\ufffd"]);
  assert.equal((await drawnTexts(scatterPlot([{ x: [0], y: [0] }]), ".point")).length, 1);
});

test("save writes a PNG or an SVG of the spec as edited", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "figures-"));
  t.after(() => rm(folder, { recursive: true }));
  const figure = heatmap(matrix, { title: "Before" });
  figure.spec.layout.annotations[0].text = "After";
  await Promise.all(["a.png", "a.svg"].map((name) => figure.save(join(folder, name))));
  assert.equal(
    PNG.sync.read(await readFile(join(folder, "a.png"))).width,
    2 * figure.spec.layout.width,
  );
  assert.match(await readFile(join(folder, "a.svg"), "utf8"), /^<svg.*>After</s);
  await assert.rejects(figure.save(join(folder, "a.eps")), /\.png, \.svg or \.pdf/);
});

test("a heatmap's SVG holds each cell as a shape, and no picture that could be blurred", async () => {
  assert.deepEqual(await drawn(heatmap(matrix), "image"), []);
  const cells = await drawn(heatmap(matrix), ".hm path");
  assert.equal(cells.length, 5);
  assert.equal(cells[0].getAttribute("fill"), "rgb(0,68,27)");
  const smoothed = heatmap(matrix);
  smoothed.spec.data[0].zsmooth = "best";
  assert.match((await drawn(smoothed, "image"))[0].outerHTML, /data:image\/png;base64,iVBOR/);
});

test("bad or oversized input is refused with what was expected", () => {
  assert.throws(() => lineChart([]), /at least one point/);
  assert.throws(
    () => lineChart([{ name: "ours", x: counting, y: [1] }]),
    /15 values in y of series "ours".*got 1/,
  );
  assert.throws(() => lineChart([{ x: [0, 1], y: [1, 2] }], { logX: true }), /above 0, got 0/);
  assert.throws(() => lineChart([{ x: [1], y: ["1" as never] }]), /expected a number \(got 1\)/);
  assert.throws(() => scatterPlot([{ x: new Float32Array(1e7), y: [] }]), /at most 20,000/);
  assert.throws(() => heatmap({ ...matrix, rows: ["a"] }), /expected 1 × 3 values.*got 2 × 3/);
  assert.throws(() => heatmap({ ...matrix, rows: new Array(5000).fill("a") }), /at most 300/);
  const strings = new Array(10_000).fill("1");
  assert.throws(() => lineChart([{ x: strings, y: strings }]), /^[^;]*"series\.0\.y\.0"[^;]*$/);
  assert.throws(() => lineChart(undefined as never), /expected an array/);
  assert.throws(() => heatmap(matrix, { titel: "a" } as never), /titel/);
  assert.throws(() => panels([panels([heatmap(matrix), heatmap(matrix)])]), /at position 0/);
});

test("importing the library and making a figure loads no renderer", () => {
  const program = `require("./lib").lineChart([{ x: [1], y: [1] }]);
    console.log(Object.keys(require.cache).filter((file) => /jsdom|plotly|resvg|temml/.test(file)))`;
  const cwd = join(__dirname, "..", "..", "..");
  const printed = execFileSync(process.execPath, ["--import", "tsx", "-e", program], { cwd });
  assert.equal(String(printed).trim(), "[]");
});
