// The page fetches nothing, so each picture goes into it as a data URL.
import { readFileSync, statSync } from "node:fs";
import { extname, resolve } from "node:path";
import { unescape } from "node:querystring";
import { warn } from "../../lib/core/host";
import { escapeHtml } from "../../lib/plots/html";
import { HAS_SCHEME } from "./links";

/** What browsers draw, by extension. No other file is read, so none can slip into a shared report. */
const TYPES: Record<string, string> = {
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
  ".avif": "image/avif",
  ".bmp": "image/bmp",
  ".svg": "image/svg+xml",
};
const LARGEST_MB = 50;

export const PICTURE_TYPES: string[] = [...new Set(Object.values(TYPES))];

export const IMG_TAG = /(<img\s(?:"[^"]*"|'[^']*'|[^<>"'])*>)/gi;

const dataUrl = (type: string, bytes: Buffer): string =>
  `data:${type};base64,${bytes.toString("base64")}`;

/** The picture among an output's or an attachment's forms. nbformat has all but SVG in base 64. */
export function pictureIn(bundle: Partial<Record<string, string>> = {}): string | undefined {
  const type = PICTURE_TYPES.find((name) => bundle[name]);
  return (
    type && dataUrl(type, Buffer.from(bundle[type]!, type.endsWith("xml") ? "utf8" : "base64"))
  );
}

/** The picture that a notebook in `folder` means by `href`. One on the web is not fetched. */
export function pictureAt(href: string, folder: string): string | undefined {
  if (HAS_SCHEME.test(href)) return undefined;
  const path = resolve(folder, unescape(href.replace(/[?#].*/s, "")));
  try {
    const type = TYPES[extname(path).toLowerCase()];
    if (!type) throw new Error(`expected one of ${Object.keys(TYPES).join(", ")}`);
    const file = statSync(path, { throwIfNoEntry: false });
    if (!file?.isFile()) throw new Error("there is no such file");
    if (file.size > LARGEST_MB * 1e6) throw new Error(`it is over ${LARGEST_MB} MB`);
    return dataUrl(type, readFileSync(path));
  } catch (error) {
    warn(`The report lacks the picture ${path}: ${(error as Error).message}.`);
    return undefined;
  }
}

/** An `<img>` tag with its picture inside it, and only the attributes that are safe. */
export function embedTag(
  tag: string,
  image: (href: string) => string | undefined,
): string | undefined {
  // Only now, because it takes a second to load.
  const { JSDOM }: typeof import("jsdom") = module.require("jsdom");
  const element = JSDOM.fragment(tag).firstElementChild!;
  const url = element.hasAttribute("src") && image(element.getAttribute("src")!);
  if (!url) return undefined;
  const attributes = ["alt", "title", "width", "height"]
    .filter((name) => element.hasAttribute(name))
    .map((name) => ` ${name}="${escapeHtml(element.getAttribute(name)!)}"`);
  return `<img src="${escapeHtml(url)}"${attributes.join("")}>`;
}
