import { Marked, type Token, type TokenizerAndRendererExtension } from "marked";
import { decodeHTML } from "entities";
import temml from "temml";
import { escapeHtml } from "../../lib/plots/html";
import { HAS_SCHEME, type Heading } from "./links";
import { embedTag, IMG_TAG } from "./pictures";

export interface MarkdownContext {
  /** Gives a heading its id. */
  anchor(heading: Omit<Heading, "id">): string;
  /** An image as a data URL, or undefined if it is neither in the notebook nor in a file. */
  image(href: string): string | undefined;
}

// $$…$$, a LaTeX environment, or $…$ within one paragraph: what Jupyter takes for mathematics.
const EQUATION =
  /^(?:\$\$([^]+?)\$\$|(\\begin\{([a-z]+\*?)\}[^]+?\\end\{\3\})|\$((?:\\[^]|[^\\$])+)\$)/;

/** Browsers draw MathML themselves, so equations need no script and no network. */
const mathematics: TokenizerAndRendererExtension = {
  name: "equation",
  level: "inline",
  start: (source) => /\$|\\begin\{/.exec(source)?.index,
  tokenizer(source) {
    const [raw, display, environment, , inline] = EQUATION.exec(source) ?? [];
    if (!raw) return undefined;
    return { type: "equation", raw, tex: display ?? environment ?? inline, displayMode: !inline };
  },
  renderer({ raw, tex, displayMode }) {
    try {
      return temml.renderToString(tex, { displayMode, throwOnError: true });
    } catch {
      return `<code>${escapeHtml(raw)}</code>`;
    }
  },
};

/** Keeps a line of a displayed equation that starts with "+" or "-" from opening a list. */
const displayedEquation: TokenizerAndRendererExtension = {
  name: "displayedEquation",
  level: "block",
  start: (source) => /\n\$\$\s*\n/.exec(source)?.index,
  tokenizer(source) {
    const [raw, tex] = /^\$\$((?:(?!\$\$|\n\n)[^])+)\$\$[ \t]*(?:\n|$)/.exec(source) ?? [];
    return raw ? { type: "equation", raw, tex, displayMode: true } : undefined;
  },
};

/** Tags with no attributes that prose needs and Markdown lacks. Any other HTML but a picture is shown as text. */
const PLAIN_TAG = /^<\/?(?:br|sub|sup|kbd) ?\/?>$/;

function renderHtml(html: string, { image }: MarkdownContext): string {
  if (PLAIN_TAG.test(html)) return html;
  // The tags are at the odd places.
  const parts = html.split(IMG_TAG);
  return parts.map((part, at) => (at % 2 && embedTag(part, image)) || escapeHtml(part)).join("");
}

/** Without markup, but with equations as they were typed, as JupyterLab names a heading. */
function textOf(token: Token): string {
  if ("tokens" in token && token.tokens) return token.tokens.map(textOf).join("");
  if (token.type === "html") return "";
  if (token.type === "text") return decodeHTML(token.text);
  return "text" in token ? token.text : token.raw;
}

export function renderMarkdown(source: string, context: MarkdownContext): string {
  const marked = new Marked({
    extensions: [mathematics, displayedEquation],
    renderer: {
      html: ({ text }) => renderHtml(text, context),
      // After a tag such as <code>, marked would pass text through unescaped.
      text: (token) => ("escaped" in token && token.escaped ? escapeHtml(token.text) : false),
      heading({ tokens, depth }) {
        const html = this.parser.parseInline(tokens);
        const id = context.anchor({ html, depth, text: tokens.map(textOf).join("") });
        return `<h${depth} id="${id}">${html}</h${depth}>\n`;
      },
      link({ href, tokens }) {
        const html = this.parser.parseInline(tokens);
        const isSafe = !HAS_SCHEME.test(href) || /^(https?|mailto):/i.test(href);
        return isSafe ? `<a href="${escapeHtml(href)}">${html}</a>` : html;
      },
      image({ href, text }) {
        const [url, alt] = [context.image(href), escapeHtml(text)];
        return url ? `<img src="${escapeHtml(url)}" alt="${alt}">` : alt;
      },
    },
  });
  return marked.parse(source, { async: false });
}
