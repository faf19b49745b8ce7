import type { Font } from "fontkit";

/** Verdana is about as wide as DejaVu Sans, so margins fit in a browser that lacks the latter. */
export const FONT_FAMILY = "DejaVu Sans, Verdana, sans-serif";
export const FONT_FILE = require.resolve("dejavu-fonts-ttf/ttf/DejaVuSans.ttf");
export const FONT_SIZE = 12;
export const LINE_HEIGHT = 1.3;

const MAX_LABEL_LENGTH = 80;

let loaded: Font | undefined;

// eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded by the first figure
const font = (): Font => (loaded ??= require("fontkit").openSync(FONT_FILE) as Font);

export const isInFont = (character: string): boolean =>
  font().hasGlyphForCodePoint(character.codePointAt(0)!);

/** In pixels. A character that the font lacks, as in Chinese, counts as one em. */
export function textWidth(text: string, fontSize: number = FONT_SIZE): number {
  const em = font().unitsPerEm;
  const widths = font()
    .glyphsForString(text)
    .map((glyph) => (glyph.id ? glyph.advanceWidth : em));
  return (fontSize * widths.reduce((a, b) => a + b, 0)) / em;
}

export function widest(texts: readonly string[], fontSize: number = FONT_SIZE): number {
  return Math.ceil(texts.reduce((most, text) => Math.max(most, textWidth(text, fontSize)), 0));
}

export function textHeight(lineCount: number, fontSize: number = FONT_SIZE): number {
  return Math.ceil(lineCount * fontSize * LINE_HEIGHT);
}

/** Plotly wraps no text. This breaks at spaces only, so a long word may overrun `width`. */
export function wrap(text: string | undefined, width: number, fontSize = FONT_SIZE): string[] {
  const lines: string[] = [];
  for (const word of text ? text.split(" ") : []) {
    const fits = lines.length > 0 && textWidth(`${lines.at(-1)} ${word}`, fontSize) <= width;
    lines.push(fits ? `${lines.pop()} ${word}` : word);
  }
  return lines;
}

/** A value to two or three digits, or whole from 100 up. */
export function shortNumber(value: number | null): string {
  if (value === null) return "";
  const maximumSignificantDigits = Math.abs(value) < 1 ? 2 : 3;
  if (Math.abs(value) < 100) return value.toLocaleString("en", { maximumSignificantDigits });
  return value.toLocaleString("en", { maximumFractionDigits: 0 });
}

export function shorten(text: string, limit: number = MAX_LABEL_LENGTH): string {
  const characters = [...text.slice(0, 2 * limit + 1)];
  return characters.length <= limit ? text : `${characters.slice(0, limit - 1).join("")}…`;
}

/**
 * Lines of text, escaped: plotly reads tags, `$…$` and `%{…}` in any text, and decodes entities
 * after that. Control characters, which SVG forbids, become their pictures: ␉ for a tab.
 */
export function literal(...lines: string[]): string {
  const picture = (control: string): string =>
    control < " " ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : "\ufffd";
  return lines
    .map((line) => line.replace(/[&<>$%]/g, (character) => `&#${character.charCodeAt(0)};`))
    .join("<br>")
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, picture);
}
