import assert from "node:assert/strict";
import { test } from "node:test";
import { JSDOM } from "jsdom";
import { meanOverRuns } from "../../../lib/experiments/statistics";
import { panels, stripPlot } from "../../../lib/plots";
import { renderSvg } from "../../../lib/plots/renderer";

const german = [1, 9, 2, 2];
const strips = [
  { name: "Fake-English", values: Array(10).fill(26), paper: 26, live: [26] },
  { name: "not recorded", values: [] },
  { name: "German", values: german, paper: 11, baseline: 4 },
];

test("every seed is drawn in its own place, in its own strip, though they tie", async () => {
  const figure = stripPlot(strips, { outOf: 26 });
  const [seeds] = figure.spec.data;
  assert.deepEqual(seeds.y, [...strips[0].values, ...german]);
  assert.deepEqual(
    seeds.x.map((x: number) => Math.abs(Math.round(x))),
    [...Array(10).fill(0), 2, 2, 2, 2],
  );
  for (const { spec } of [figure, panels([figure, figure])]) {
    const { window } = new JSDOM(await renderSvg(spec), { contentType: "image/svg+xml" });
    const points = [...window.document.querySelectorAll(".points .point")];
    const places = new Set(
      points.map((point) => `${point.getAttribute("transform")} ${point.getAttribute("d")}`),
    );
    assert.equal(places.size, 14 + 2 + 1 + 2 + 1);
    assert.equal(points.length, places.size * (spec === figure.spec ? 1 : 2));
  }
});

test("the whiskers are the interval of the seeds alone, which need not be symmetric", () => {
  const { y, error_y } = stripPlot(strips, { outOf: 26 }).spec.data[1];
  const [low, high] = meanOverRuns(german, { outOf: 26 }).interval;
  assert.deepEqual(y, [26, 3.5]);
  assert.ok(Math.abs(3.5 - error_y.arrayminus[1] - low) < 1e-4);
  assert.ok(Math.abs(3.5 + error_y.array[1] - high) < 1e-4);
});

test("one seed has no mean, and mistakes are refused", () => {
  const { data, layout } = stripPlot([{ name: "one", values: [3], paper: 4 }]).spec;
  assert.deepEqual(
    data.map(({ y }) => y),
    [[3], [4]],
  );
  assert.match(layout.meta.alt, /one: a seed 3; the paper's 4/);
  assert.throws(() => stripPlot([{ name: "none", values: [] }]), /at least one value/);
  assert.throws(() => stripPlot([strips[0], strips[0]]), /different name/);
  assert.throws(() => stripPlot([{ name: "lost", values: [NaN] }]), /stripPlot/);
});
