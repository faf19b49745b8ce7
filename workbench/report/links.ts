// Notebooks link to each other by file and heading. In the report, those are places on one page.
import { basename } from "node:path";
import { unescape } from "node:querystring";
import { decodeHTMLAttribute } from "entities";

export interface Heading {
  id: string;
  depth: number;
  html: string;
  text: string;
}

/** A notebook, as it stands in the page. */
export interface Chapter {
  name: string;
  id: string;
  headings: Heading[];
  html: string;
}

interface Context {
  /** Where the link stands. */
  from: Chapter;
  chapters: readonly Chapter[];
  /** Gains a sentence for each link to a heading that is not there. */
  faults: Set<string>;
}

export const HAS_SCHEME = /^\s*([a-z][a-z\d+.-]*:|\/\/)/i;

const LINK = /<a(\s(?:"[^"]*"|'[^']*'|[^<>"'])*)>([^]*?)<\/a\s*>/gi;
const ATTRIBUTE = /\s([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))/g;

/** JupyterLab's name for a heading: its text, with a hyphen for each space. */
const anchorOf = (text: string): string => text.replaceAll(" ", "-");

function placeOf(href: string, { from, chapters, faults }: Context): string | undefined {
  const [path, fragment = ""] = href.split(/#(.*)/s).map((part) => unescape(part));
  const stem = (file: string): string => basename(file, ".ipynb");
  const chapter = path ? chapters.find(({ name }) => stem(name) === stem(path)) : from;
  if (!chapter || !fragment) return chapter?.id;
  const heading = chapter.headings.find(({ text }) => anchorOf(text) === anchorOf(fragment));
  if (heading) return heading.id;
  // An HTML output may bring ids of its own.
  if (/^[\w.:-]+$/.test(fragment) && chapter.html.includes(` id="${fragment}"`)) return fragment;
  faults.add(`${from.name} links to #${fragment}, but ${chapter.name} has no such heading.`);
  return chapter.id;
}

/** Points the links in `html` into the page. One to a file outside it becomes its text. */
export function resolveLinks(html: string, context: Context): string {
  return html.replace(LINK, (link, attributes: string, content: string) => {
    const found = [...attributes.matchAll(ATTRIBUTE)].find(([, name]) => /^href$/i.test(name));
    const href = found && decodeHTMLAttribute(found[2] ?? found[3] ?? found[4]);
    if (href === undefined || HAS_SCHEME.test(href)) return link;
    const place = placeOf(href, context);
    return place
      ? `<a${attributes.replace(found![0], ` href="#${place}"`)}>${content}</a>`
      : content;
  });
}
