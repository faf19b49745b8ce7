import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { unescape } from "node:querystring";
import { z } from "zod";
import { InputError } from "../../lib/core/errors";
import { warn } from "../../lib/core/host";
import { escapeHtml } from "../../lib/plots/html";
import { resolveLinks, type Chapter, type Heading } from "./links";
import { renderMarkdown, type MarkdownContext } from "./markdown";
import { embedTag, IMG_TAG, PICTURE_TYPES, pictureAt, pictureIn } from "./pictures";
import { REPORT_STYLE } from "./report-style";
import { preformatted, renderSource } from "./source";
import { labelCells } from "./summary";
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
  metadata: z
    .object({
      tags: z.array(z.unknown()).catch([]),
      jupyter: z.object({ source_hidden: z.boolean() }).optional().catch(undefined),
    })
    .catch({ tags: [] }),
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

/** A figure shrinks to fit. With no script, a ticked box is what shows it at its full size. */
function picture(url: string, alt: string): string {
  const box = '<input type="checkbox" aria-label="Enlarge the figure">';
  return `<label class="figure">${box}<img src="${escapeHtml(url)}" alt="${escapeHtml(alt)}"></label>`;
}

function renderBundle(bundle: Bundle, context: MarkdownContext, alt?: string): string {
  const { "text/markdown": markdown, "text/plain": plain = "" } = bundle;
  const url = pictureIn(bundle);
  const image = url && picture(url, alt ?? plain);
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
): Chapter & { summary: string } {
  const parsed = notebookFormat.safeParse(notebook);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    const problem = `${path.join(".")}: ${message}`;
    throw new InputError(`${name}: expected a notebook in nbformat 4 (${problem})`);
  }
  const headings: Heading[] = [];
  const anchor: MarkdownContext["anchor"] = (heading) => {
    headings.push({ ...heading, id: `${id}-${headings.length + 1}` });
    return headings.at(-1)!.id;
  };
  let summary = "";
  const cells = parsed.data.cells.map(({ cell_type, source, metadata, attachments, outputs }) => {
    function image(href: string): string | undefined {
      if (href.startsWith("data:image/")) return href;
      const key = href.replace(/^attachment:/, "");
      return (
        pictureIn(attachments?.[key] ?? attachments?.[unescape(key)]) ?? pictureAt(href, folder)
      );
    }
    const context = { anchor, image };
    const isProse = cell_type === "markdown";
    const shown = isProse
      ? renderMarkdown(source, context)
      : outputs.map((each) => renderOutput(each, context)).join("\n");
    if (metadata.tags.includes("summary")) {
      summary += shown;
      return "";
    }
    if (isProse) return shown;
    const isHidden = metadata.jupyter?.source_hidden ?? false;
    return renderSource(source, { isHidden, draws: /<(img|table)\b/.test(shown) }) + shown;
  });
  const html = `<section id="${id}"><p class="file"><code>${escapeHtml(name)}</code></p>\n${cells.join("\n")}</section>`;
  return { name, id, headings, html, summary };
}

function contentsEntry({ name, id, headings }: Chapter): string {
  const link = (target: string, html: string): string =>
    `<a href="#${target}">${html.replace(/<\/?a\b[^>]*>/g, "")}</a>`;
  const title = headings.find(({ depth }) => depth === 1)?.html ?? escapeHtml(name);
  const parts = headings
    .filter(({ depth }) => depth === 2)
    .map((part) => `<li>${link(part.id, part.html)}</li>`);
  return `<li>${link(id, title)}<ul>${parts.join("")}</ul></li>`;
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

/**
 * Notebooks in nbformat 4, with their outputs, as one HTML page that needs no network or script. What
 * cells with the tag `summary` show opens it, and the rest of their notebook comes next.
 */
export function renderReport(notebooks: readonly NamedNotebook[]): string {
  const chapters = notebooks.map((each, at) => renderNotebook(each, `notebook-${at + 1}`));
  chapters.sort((a, b) => Number(b.summary !== "") - Number(a.summary !== ""));
  const faults = new Set<string>();
  const joined = (part: "html" | "summary"): string =>
    chapters.map((from) => resolveLinks(from[part], { from, chapters, faults })).join("");
  const [summary, sections] = [joined("summary"), joined("html")];
  for (const fault of faults) warn(fault);
  const entries = chapters.map(contentsEntry);
  if (summary) entries.unshift('<li><a href="#summary">Summary</a></li>');
  const hasEquations = sections.includes("<math");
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
${summary && `<header id="summary">${labelCells(summary)}</header>`}
<div class="book">
<nav id="contents" aria-label="Contents"><strong>Contents</strong><ul>${entries.join("\n")}</ul></nav>
<main>${sections}</main>
</div>
<a class="to-contents" href="#contents">Contents</a>
</body>
</html>
`;
}
