import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { lineChart, marked, note, table } from "../../lib/plots";
import { toBundle } from "../../lib/plots/outlet";
import { renderReport } from "../../workbench/report/report";
import { AWKWARD_WORDS as WORDS } from "../lib/plots/words";
import { launchChromium } from "./chromium";

let browser: Browser;
before(async () => void (browser = await launchChromium()));
after(() => browser?.close());

const [PHONE, LAPTOP] = [
  { width: 390, height: 800 },
  { width: 1366, height: 650 },
];

async function outputsOf(...values: unknown[]) {
  const bundles = await Promise.all(values.map(toBundle));
  return bundles.map((data) => ({ output_type: "display_data", data }));
}

async function open(viewport: typeof PHONE, ...notebooks: object[][]): Promise<Page> {
  const page = await browser.newPage({ offline: true, viewport });
  const named = notebooks.map((cells, at) => {
    return { name: `${at}.ipynb`, notebook: { nbformat: 4, cells } };
  });
  await page.setContent(renderReport(named));
  return page;
}

const box = async (page: Page, selector: string) =>
  (await page.locator(selector).first().boundingBox())!;
const pageWidth = (page: Page) => page.evaluate("document.documentElement.scrollWidth");

test("the report shows words, figures and equations offline, and runs no script", async () => {
  const values = [
    table(WORDS.map((word) => ({ word }))),
    note(WORDS.join(" ")),
    lineChart([{ x: [1], y: [1] }]),
  ];
  const scripted = { "text/html": "<script>window.ran = 1</script>" };
  const bundles = [...(await Promise.all(values.map(toBundle))), scripted];
  const outputs = bundles.map((data) => ({ output_type: "display_data", data }));
  const cells = [
    { cell_type: "markdown", source: `$$\\left(\\frac{a}{b}\\right)$$ ${WORDS[0]}` },
    { cell_type: "code", source: WORDS[0], outputs },
  ];
  const page = await browser.newPage({ offline: true });
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.setContent(renderReport([{ name: "a.ipynb", notebook: { nbformat: 4, cells } }]));

  assert.deepEqual(await page.locator("td").allInnerTexts(), WORDS);
  assert.equal(await page.locator(".output").nth(1).innerText(), WORDS.join(" "));
  assert.ok((await page.evaluate<number>('document.querySelector("img").naturalWidth')) > 500);
  const [above, below] = await Promise.all(
    (await page.locator("mfrac mi").all()).map((part) => part.boundingBox()),
  );
  assert.ok(above!.y + above!.height <= below!.y);
  const bracket = await page.locator("mo").first().boundingBox();
  assert.ok(bracket!.height > below!.y - above!.y, "the bracket stretches around the fraction");
  const fonts = "Promise.all([...document.fonts].map(async (font) => (await font.load()).family))";
  assert.deepEqual(await page.evaluate(fonts), ["Temml", "Equations"]);
  assert.equal(await page.evaluate("window.ran"), undefined);
  assert.deepEqual(requests, []);
});

test("on a phone a figure fits and can be enlarged, and wide tables and code scroll alone", async () => {
  const outputs = await outputsOf(
    lineChart([{ x: [1], y: [1] }], { width: 900 }),
    table([Object.fromEntries([..."abcde"].map((name) => [name, "0.51 (0.49 to 0.53)"]))]),
  );
  const prose = [
    `# ${"a".repeat(60)}`,
    `$$${"x_i + ".repeat(40)}y$$`,
    `\`${"a".repeat(90)}\``,
    `${"|word".repeat(20)}|\n${"|-".repeat(20)}|`,
  ];
  const page = await open(PHONE, [
    { cell_type: "markdown", source: prose.join("\n\n") },
    { cell_type: "code", source: "f(x); ".repeat(16), outputs },
  ]);
  assert.equal(await pageWidth(page), PHONE.width);
  assert.ok((await box(page, ".output td")).height < 30, "one line");
  assert.ok((await box(page, ".source")).height < 45, "one line");
  const fitted = await box(page, "img");
  assert.ok(fitted.width > 300 && fitted.x + fitted.width <= PHONE.width);
  await page.locator("img").click();
  assert.equal((await box(page, "img")).width, 900);
  assert.equal(await pageWidth(page), PHONE.width);
  await page.locator("img").click();
  assert.equal((await box(page, "img")).width, fitted.width);
});

test("the summary is the first screen, leads to its evidence, and the contents stay in reach", async () => {
  const claim = {
    claim: "Letters of two languages are aligned better when the languages are closer",
    "the paper's": "26, 11 and 3 of 26",
    ours: "26.0, 4.1 and 3.9 of 26",
    verdict: marked("does not hold", { colour: "red" }),
    evidence: marked("notebook 0", { link: "0.ipynb#What-we-find" }),
  };
  const filler = "Words.\n\n".repeat(100);
  const outputs = await outputsOf(table(Array(8).fill(claim), { title: "Are they right?" }));
  for (const screen of [LAPTOP, PHONE]) {
    const page = await open(
      screen,
      [{ cell_type: "markdown", source: `${filler}## What we find\n\n${filler}` }],
      [{ cell_type: "code", source: "top()", metadata: { tags: ["summary"] }, outputs }],
    );
    const isInView = async (selector: string) => {
      const { x, y, width } = await box(page, selector);
      return y >= -1 && y < screen.height && x + width <= screen.width;
    };
    const summary = await box(page, "#summary");
    assert.equal(summary.y, 0);
    if (screen === LAPTOP) assert.ok(summary.height <= screen.height);
    assert.ok(await isInView("#summary td:last-child"));
    assert.equal(await pageWidth(page), screen.width);

    await page.locator("#summary a").first().click();
    assert.ok(await isInView("h2"));
    if (screen === PHONE) await page.locator(".to-contents").click();
    assert.ok(await isInView("nav a"));
  }
});
