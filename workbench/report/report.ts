import { readFileSync } from "node:fs";
import { basename, extname } from "node:path";
import { unescape } from "node:querystring";
import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { InputError } from "../../lib/core/errors";
import { escapeHtml } from "../../lib/plots/html";
import { renderMarkdown, type MarkdownContext } from "./markdown";
import { embedTag, IMG_TAG, PICTURE_TYPES, pictureAt, pictureIn } from "./pictures";
import { REPORT_STYLE } from "./report-style";
import { asShown } from "./terminal-text";

/** nbformat stores text as one string or as a list of lines. */
const text = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(""))]);
const SHOWN_TYPES = [...PICTURE_TYPES, "text/html", "text/markdown", "text/plain"];
const mimeBundle = z.object(Object.fromEntries(SHOWN_TYPES.map((type) => [type, text.optional()])));
const output = z.object({
  output_type: z.string(),
  name: z.string().optional(),
  text: text.optional(),
  data: mimeBundle.optional(),
  metadata: z
    .object({ "image/png": z.object({ alt: z.string() }) })
    .optional()
    .catch(undefined),
  traceback: z.array(z.string()).optional(),
});
const cell = z.object({
  cell_type: z.string(),
  source: text,
  attachments: z.record(z.string(), mimeBundle).optional(),
  outputs: z.array(output).default([]),
});
const notebookFormat = z.object({ nbformat: z.literal(4), cells: z.array(cell) });

type Bundle = z.infer<typeof mimeBundle>;

interface NamedNotebook {
  name: string;
  notebook: unknown;
  /** Where it lies, and so its pictures. Default: the current folder. */
  folder?: string;
}

// HTML outputs go in as they are, so the browser is told to run nothing and to fetch nothing.
const POLICY =
  "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

function preformatted(content: string, kind: string): string {
  // A browser drops one line break after <pre>, so that one is ours.
  return `<pre class="${kind}">\n${escapeHtml(stripVTControlCharacters(content))}</pre>`;
}

function renderBundle(bundle: Bundle, context: MarkdownContext, alt?: string): string {
  const { "text/markdown": markdown, "text/plain": plain = "" } = bundle;
  const url = pictureIn(bundle);
  const image = url && `<img src="${escapeHtml(url)}" alt="${escapeHtml(alt ?? plain)}">`;
  const embed = (tag: string): string =>
    (!/\ssrc=["']?data:/i.test(tag) && embedTag(tag, context.image)) || tag;
  const rich =
    image ??
    bundle["text/html"]?.replace(IMG_TAG, embed) ??
    (markdown && renderMarkdown(markdown, context));
  return rich ? `<div class="output">${rich}</div>` : preformatted(plain, "output");
}

function renderOutput(
  { output_type, name, text = "", data = {}, metadata, traceback = [] }: z.infer<typeof output>,
  context: MarkdownContext,
): string {
  if (output_type === "error") return preformatted(traceback.join("\n"), "output error");
  if (output_type !== "stream") return renderBundle(data, context, metadata?.["image/png"].alt);
  return preformatted(asShown(text), name === "stderr" ? "output stderr" : "output");
}

function renderNotebook(
  { name, notebook, folder = "." }: NamedNotebook,
  id: string,
  link: MarkdownContext["link"],
): { entry: string; section: string } {
  const parsed = notebookFormat.safeParse(notebook);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    const problem = `${path.join(".")}: ${message}`;
    throw new InputError(`${name}: expected a notebook in nbformat 4 (${problem})`);
  }
  const headings: { id: string; depth: number; html: string }[] = [];
  const anchor = (html: string, depth: number): string => {
    const target = `${id}-${headings.length + 1}`;
    headings.push({ id: target, depth, html: html.replace(/<\/?a\b[^>]*>/g, "") });
    return target;
  };
  const cells = parsed.data.cells.map(({ cell_type, source, attachments, outputs }) => {
    function image(href: string): string | undefined {
      if (href.startsWith("data:image/")) return href;
      const key = href.replace(/^attachment:/, "");
      return (
        pictureIn(attachments?.[key] ?? attachments?.[unescape(key)]) ?? pictureAt(href, folder)
      );
    }
    const context = { anchor, link, image };
    if (cell_type === "markdown") return renderMarkdown(source, context);
    const shown = outputs.map((each) => renderOutput(each, context));
    return (source.trim() && preformatted(source, "source")) + shown.join("\n");
  });

  const title = headings.find(({ depth }) => depth === 1)?.html ?? escapeHtml(name);
  const parts = headings
    .filter(({ depth }) => depth === 2)
    .map((part) => `<li><a href="#${part.id}">${part.html}</a></li>`);
  return {
    entry: `<li><a href="#${id}">${title}</a><ul>${parts.join("")}</ul></li>`,
    section: `<section id="${id}"><p class="file"><code>${escapeHtml(name)}</code></p>\n${cells.join("\n")}</section>`,
  };
}

/** Temml's rules correct what browsers draw wrongly. Brackets stretch only in a font for mathematics. */
function equationStyle(): string {
  const read = (path: string): Buffer => readFileSync(require.resolve(path));
  const embed = (path: string): string =>
    `data:font/${extname(path).slice(1)};base64,${read(path).toString("base64")}`;
  const rules = read("temml/dist/Temml-Local.css").toString();
  const font = embed("dejavu-fonts-ttf/ttf/DejaVuMathTeXGyre.ttf");
  return `${rules.replace("'Temml.woff2'", embed("temml/dist/Temml.woff2"))}
@font-face { font-family: Equations; src: url(${font}); }
math { font-family: Equations, math; }`;
}

/** Notebooks in nbformat 4, with their outputs, as one HTML page that needs no network or script. */
export function renderReport(notebooks: readonly NamedNotebook[]): string {
  const idAt = (position: number): string => `notebook-${position + 1}`;
  const stem = (path: string): string => basename(path.split("#")[0], ".ipynb");
  const link = (href: string): string | undefined => {
    if (/^(https?|mailto):/i.test(href)) return href;
    const position = notebooks.findIndex(({ name }) => stem(name) === stem(href));
    return position < 0 ? undefined : `#${idAt(position)}`;
  };
  const rendered = notebooks.map((each, position) => renderNotebook(each, idAt(position), link));
  const hasEquations = rendered.some(({ section }) => section.includes("<math"));
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ortholab report</title>
<style>${hasEquations ? equationStyle() : ""}${REPORT_STYLE}</style>
</head>
<body>
<nav aria-label="Contents"><strong>Contents</strong><ul>${rendered.map(({ entry }) => entry).join("\n")}</ul></nav>
<main>${rendered.map(({ section }) => section).join("\n")}</main>
</body>
</html>
`;
}
