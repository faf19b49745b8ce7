import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { JSDOM } from "jsdom";
import { renderReport } from "../../../workbench/report/report";
import { scratchFolder } from "../../helpers";
import { AWKWARD_WORDS } from "../../lib/plots/words";

const markdown = (source: string) => ({ cell_type: "markdown", source: source.split(/(?<=\n)/) });
const code = (source: string, ...outputs: object[]) => ({ cell_type: "code", source, outputs });
const named = (name: string, ...cells: object[]) => ({ name, notebook: { nbformat: 4, cells } });
const page = (...notebooks: ReturnType<typeof named>[]) => JSDOM.fragment(renderReport(notebooks));
const texts = (root: ReturnType<typeof page>, selector: string) =>
  [...root.querySelectorAll(selector)].map((element) => element.textContent);

test("the contents list leads to every notebook and section, though headings repeat", () => {
  const report = page(
    named("a.ipynb", markdown("# Tour\n## Try\n## Try")),
    named("b.ipynb", markdown("## Try")),
  );
  assert.deepEqual(texts(report, "nav a"), ["Tour", "Try", "Try", "b.ipynb", "Try"]);
  const targets = [...report.querySelectorAll("nav a")].map((link) =>
    report.querySelector(link.getAttribute("href")!)!,
  );
  assert.deepEqual(new Set(targets).size, 5);
  assert.deepEqual(
    targets.map(({ tagName }) => tagName),
    ["SECTION", "H2", "H2", "SECTION", "H2"],
  );
});

test("equations become MathML, untouched by Markdown's underscores, stars and lists", () => {
  const report = page(
    named(
      "a",
      markdown("Take $a_i * b_j * c$ and\n$$\nx\n+ y\n$$\nfor \\$3, `$z$` or $\\nonsense$."),
    ),
  );
  assert.deepEqual(texts(report, "math"), ["ai∗bj∗c", "x+y"]);
  assert.deepEqual(texts(report, "main em, main li"), []);
  assert.equal(texts(report, "main p").at(-1), "for $3, $z$ or $\\nonsense$.");
});

test("a figure shows its PNG, a stream keeps its lines, and an error loses its colour codes", () => {
  const data = {
    "application/vnd.plotly.v1+json": {},
    "image/png": "AAAA\n",
    "text/plain": ["[Heatmap]"],
  };
  const stream = (text: string) => ({ output_type: "stream", name: "stdout", text });
  const error = { output_type: "error", traceback: ["\x1b[31mTypeError\x1b[0m", "line 2"] };
  const report = page(
    named("a", code("f()", { output_type: "execute_result", data }, stream("\nabc\n"), error)),
  );
  assert.equal(report.querySelector("img")?.getAttribute("src"), "data:image/png;base64,AAAA");
  assert.deepEqual(texts(report, "pre"), ["f()", "\nabc\n", "TypeError\nline 2"]);
});

test("a picture takes its alternative text from the metadata, or else from its plain form", () => {
  const data = { "image/png": "AAAA", "text/plain": "[Heatmap]" };
  const outputs = [{ "image/png": { alt: '"2" rows' } }, { "image/png": { width: 3 } }, {}].map(
    (metadata) => ({ output_type: "display_data", data, metadata }),
  );
  const images = page(named("a", code("", ...outputs))).querySelectorAll("img");
  assert.deepEqual(
    [...images].map(({ alt }) => alt),
    ['"2" rows', "[Heatmap]", "[Heatmap]"],
  );
});

test("awkward words stay literal in names, code, printed text and plain results", () => {
  for (const word of AWKWARD_WORDS) {
    const outputs = [
      { output_type: "stream", text: word },
      { output_type: "display_data", data: { "text/plain": word } },
    ];
    assert.deepEqual(texts(page(named(word, code(word, ...outputs))), "nav a, pre"), [
      word,
      word,
      word,
      word,
    ]);
  }
});

test("HTML in prose is shown as text, and links lead only to the web or to another notebook", () => {
  const prose =
    "a <code><img/src=x onerror=f()> [b](javascript:f()) [c](02-b.ipynb) ![d](https://example.org/d.png) [e](https://example.org)";
  const report = page(named("01-a.ipynb", markdown(prose)), named("02-b.ipynb"));
  assert.equal(texts(report, "main p")[1], "a <code><img/src=x onerror=f()> b c d e");
  const links = [...report.querySelectorAll("main a")].map((link) => link.getAttribute("href"));
  assert.deepEqual(links, ["#notebook-2", "https://example.org"]);
});

const html = (content: string) => ({ output_type: "display_data", data: { "text/html": content } });

test("a summary opens the page, and links in it and in prose lead to the right headings", (t) => {
  const warnings = t.mock.method(console, "warn", () => {});
  const hrefs = [
    "a.ipynb#What-we-find",
    "#What-we-find",
    "./a.ipynb#The-paper&#39;s-%CE%B1,-code-&amp;-$c_e$",
    "a.ipynb#Lost",
    "../docs/methods.md#x",
  ];
  const links = hrefs.map((href) => `<a title='href="x"' href="${href}">link</a>`).join("");
  const report = page(
    named(
      "a.ipynb",
      markdown("## What we find\n## The paper's *α*, `code` & $c_e$\n[b](b.ipynb#What-we-find)"),
    ),
    named(
      "b.ipynb",
      { ...code("top()", html(links)), metadata: { tags: ["summary"] } },
      code("other()", html("<b>other</b>")),
      markdown("## What we find"),
    ),
  );
  const [b, a, awkward] = report.querySelectorAll("h2");
  const targets = (selector: string) =>
    [...report.querySelectorAll(selector)].map((link) => link.getAttribute("href")!.slice(1));
  assert.deepEqual(targets("header a"), [a.id, b.id, awkward.id, "notebook-1"]);
  assert.deepEqual(targets("#notebook-1 a"), [b.id]);
  assert.deepEqual(texts(report, "header"), ["link".repeat(5)]);
  assert.deepEqual(targets("#notebook-2 a"), []);
  assert.equal(report.querySelector("header, nav, main")!.tagName, "HEADER");
  assert.deepEqual(
    warnings.mock.calls.map(({ arguments: [message] }) => message),
    ["b.ipynb links to #Lost, but a.ipynb has no such heading."],
  );
});

test("hidden cells, imports and long cells that only draw are folded, and methods are not", () => {
  const long = (first: string) => `${first}\n${"step();\n".repeat(9)}show(x);`;
  const drawn = html("<table></table>");
  const open = [
    code("show(x);", drawn),
    code(long("prints();")),
    ...[
      "async function fit() {}",
      "const fit: Fit = async ({ x,\n  z }): Promise<Matrix> => x;",
      "const twice = (x) => 2 * x;",
      'checkAgreement("fit", mine, theirs);',
    ].map((first) => code(long(first), drawn)),
  ];
  const draws = code(long("const rows = runs.map((run) => run.score);"), drawn);
  const hidden = { ...code("secret();"), metadata: { jupyter: { source_hidden: true } } };
  const imports = 'import {\n  a,\n} from "ortholab";\nimport * as tf from "tf";';
  const report = page(named("a", hidden, draws, code(`${imports}\n\nconst n = 1;`), ...open));
  assert.deepEqual(texts(report, "details .source"), ["secret();", draws.source, imports]);
  assert.deepEqual(texts(report, "section > .source"), [
    "const n = 1;",
    ...open.map(({ source }) => source),
  ]);
  assert.deepEqual(texts(report, "details .output"), []);
});

test("printed text is shown as it was left, after returns, backspaces and erasures", () => {
  for (const [text, shown] of [
    ["10%\r50%\r100%\ndone\n", "100%\ndone\n"],
    ["loading\rok", "okading"],
    ["one\r\ntwo\r", "one\ntwo"],
    ["𐌰𐌱𐌲\r\x1b[31mx\x1b[0m", "x𐌱𐌲"],
    ["step 9\b10|\b/\b\n\bnext", "step 10\nnext"],
    ["loading\r\x1b[Kok", "ok"],
    ["loading\x1b[2K\x1b[1Gok\x1b[0K", "ok"],
  ]) {
    const report = page(named("a", code("", { output_type: "stream", text })));
    assert.deepEqual(texts(report, "pre"), [shown]);
  }
});

test("a picture in a file is embedded, however the notebook names it, and no other file is", (t) => {
  const warnings = t.mock.method(console, "warn", () => {});
  const folder = join(scratchFolder(), "notebooks");
  mkdirSync(folder);
  const files = { "a.png": "1", "σελίδα 2.JPG": "2", "../c.svg": "3", "50%.gif": "4", key: "5" };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const prose = [
    "![](a.png?raw=1) ![](<σελίδα 2.JPG>) ![](σελίδα%202.JPG) ![](../c.svg) ![](50%.gif)",
    '<p><IMG width=30 src="./a.png" onload="f()"></p>',
    "![](attachment:b%20c.webp) ![secret](key) ![lost](lost.png)",
  ];
  const cells = [
    { ...markdown(prose.join("\n\n")), attachments: { "b c.webp": { "image/webp": btoa("6") } } },
    code("", { output_type: "display_data", data: { "text/html": "<b><img src='a.png'></b>" } }),
  ];
  const report = JSDOM.fragment(renderReport([{ ...named("a", ...cells), folder }]));
  const images = [...report.querySelectorAll("img")];
  assert.deepEqual(
    images.map(({ src }) =>
      src.replace(/^data:image\/(.*);base64,(.*)/, (_, type, data) => `${type} ${atob(data)}`),
    ),
    ["png 1", "jpeg 2", "jpeg 2", "svg+xml 3", "gif 4", "png 1", "webp 6", "png 1"],
  );
  assert.deepEqual([images[5].getAttributeNames(), images[5].width], [["src", "width"], 30]);
  const printed = warnings.mock.calls.map(({ arguments: [message] }) => message).join("\n");
  assert.match(printed, /key: expected one of .png.*\n.*lost.png: there is no such file.$/);
});

test("a notebook in another format is refused by name", () => {
  const old = { name: "old.ipynb", notebook: { nbformat: 3, worksheets: [] } };
  assert.throws(() => renderReport([old]), /old\.ipynb: expected a notebook in nbformat 4/);
});
