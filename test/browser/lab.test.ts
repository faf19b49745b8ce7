import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { packageRoot } from "../../lib/core/paths";
import { readNotebook } from "../../workbench/runner/notebook";
import { BIN, saveNotebook, scratchFolder, start, until } from "../helpers";
import { launchChromium } from "./chromium";

const folder = scratchFolder();
const TOUR = "00-tour.ipynb";
let lab: ReturnType<typeof start>;
let address: URL;
let browser: Browser;

before(async () => {
  // Without its committed outputs, so that any figure on the page was drawn by this run.
  const tour = await readNotebook(join(packageRoot, "notebooks", TOUR));
  writeFileSync(join(folder, TOUR), JSON.stringify(tour));
  lab = start(process.execPath, [BIN, "lab", folder, "--no-browser", "--preset", "smoke"], {
    env: {
      ...process.env,
      ORTHOLAB_CACHE: scratchFolder(),
      JUPYTERLAB_WORKSPACES_DIR: scratchFolder(),
    },
  });
  const [url] = await until(() =>
    /http:\/\/127\.0\.0\.1:\d+\S*token=\w+(?=\s)/.exec(lab.printed.stderr),
  );
  address = new URL(url);
  browser = await launchChromium();
});

after(async () => {
  await browser?.close();
  lab.child.kill("SIGINT");
  assert.equal((await lab.ended).code, 0);
});

async function runAll(url: URL): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1300, height: 1100 } });
  page.setDefaultTimeout(180_000);
  await page.route(
    ({ origin }) => origin !== address.origin,
    (route) => route.abort(),
  );
  await page.goto(url.href);
  await page.getByText("TypeScript (ortholab) | Idle").waitFor();
  await page.getByRole("menuitem", { name: "Run", exact: true }).click();
  await page.getByRole("menuitem", { name: "Run All Cells", exact: true }).click();
  return page;
}

test("the server asks for its token", async () => {
  assert.equal((await fetch(new URL("/api/contents", address))).status, 403);
});

test("the printed address opens the tour, which runs and draws interactive plots offline", async () => {
  const page = await runAll(address);
  await page.getByText("TypeScript (ortholab) | Busy").waitFor();
  // Only the cells in view are on the page, so ask the saved file whether the last one has run.
  const savedCells = () => JSON.parse(readFileSync(join(folder, TOUR), "utf8")).cells;
  const isCode = ({ cell_type }: { cell_type: string }) => cell_type === "code";
  for (let tries = 0; !savedCells().findLast(isCode).execution_count; tries++) {
    assert.doesNotMatch(JSON.stringify(savedCells()), /"output_type":"error"/);
    assert.ok(tries < 300, "expected the last cell to run");
    await page.keyboard.press("Control+s");
    await page.waitForTimeout(1000);
  }
  const figure = page.locator(".jp-RenderedPlotly:visible").first();
  for (let turns = 0; turns < 50 && (await figure.count()) === 0; turns++) {
    await page.locator(".jp-Notebook").hover();
    await page.mouse.wheel(0, -500);
    await page.waitForTimeout(200);
  }
  await figure.hover();
  await figure.locator(".main-svg .xtick text").first().waitFor();
  await page.screenshot({ path: join(packageRoot, "report", "lab-tour.png") });
  await page.close();
});

test("a placeholder in the first cell takes what the last one shows", async () => {
  saveNotebook(
    join(folder, "top.ipynb"),
    'import { note, placeholder } from "ortholab/papers";\nconst top = placeholder("Wait.");',
    "const answer = 6 * 7;",
    "top.show(note(`It is ${answer}.`));",
  );
  const page = await runAll(
    new URL(`/lab/workspaces/top/tree/top.ipynb${address.search}`, address),
  );
  const outputs = page.locator(".jp-OutputArea");
  await outputs.getByText("It is 42.").waitFor();
  assert.deepEqual(await outputs.allTextContents(), ["It is 42.", "", ""]);
  await page.close();
});

test("the stop button ends training, the kernel keeps its variables, and Shift-Tab works", async () => {
  saveNotebook(
    join(folder, "stop.ipynb"),
    `import { loadCorpus, trainCharBert } from "ortholab";
const pair = [await loadCorpus("en"), await loadCorpus("el")] as const;`,
    "await trainCharBert(pair, { layers: 1, tokens: 1e9 });",
    "for (let i = 1; i <= 5000; i++) console.log(`line ${i} of ${pair.length} languages`);\n" +
      '() => loadCorpus("𐌰𐌱𐌲𐌳𐌴𐌵")',
  );
  const page = await runAll(
    new URL(`/lab/workspaces/stop/tree/stop.ipynb${address.search}`, address),
  );
  const outputs = page.locator(".jp-OutputArea");
  await outputs.locator("progress").waitFor();
  await outputs.getByText(/ left/).first().waitFor();
  await page.screenshot({ path: join(packageRoot, "report", "lab-training.png") });
  await page.locator('[data-command="notebook:interrupt-kernel"]').click();
  await outputs.getByText("Interrupted: The cell was stopped.").waitFor();

  const prompts = page.locator(".jp-CodeCell .jp-InputPrompt");
  await prompts.last().getByText("[ ]:").waitFor();
  assert.deepEqual(await prompts.allTextContents(), ["[1]:", "[2]:", "[ ]:"]);

  await page.locator(".jp-CodeCell .cm-content").last().click();
  await page.keyboard.press("Control+Enter");
  const lines = await outputs.getByText("line 5000 of 2 languages").textContent();
  assert.equal(lines!.match(/line \d+/g)!.length, 5000);

  await page.locator(".jp-CodeCell .cm-content").last().click();
  for (const key of ["Control+End", "ArrowLeft", "Shift+Tab"]) await page.keyboard.press(key);
  assert.match(
    (await page.locator(".jp-Tooltip").textContent())!,
    /Source: \S*load-corpus\.ts:\d+/,
  );
});
