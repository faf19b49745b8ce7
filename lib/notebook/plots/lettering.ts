/** Verdana is about as wide as DejaVu Sans, so margins fit in a browser that lacks the latter. */
export const FONT_FAMILY = "DejaVu Sans, Verdana, sans-serif";
export const FONT_SIZE = 12;
export const LINE_HEIGHT = 1.3;

const MAX_LABEL_LENGTH = 80;

/** Widths in em, by the first pattern that matches. */
const WIDTHS: [RegExp, number][] = [
  [/\p{M}/u, 0],
  [/[ iIjJl.,:;'|/ι]/u, 0.31],
  [/[frt()[\]!-]/u, 0.39],
  [/[cs]/u, 0.54],
  [/[mwMW%@ωжмшщю…—]|[\u{2e80}-\u{10ffff}]/u, 0.97],
  [/[=<>+×#&~^−]/u, 0.84],
  [/\p{Lu}/u, 0.71],
];

/** An estimate in pixels: figures are laid out with no browser to measure them. */
export function textWidth(text: string, fontSize: number = FONT_SIZE): number {
  const em = (character: string): number =>
    WIDTHS.find(([pattern]) => pattern.test(character))?.[1] ?? 0.63;
  return fontSize * [...text].reduce((sum, character) => sum + em(character), 0);
}

export function widest(texts: readonly string[], fontSize: number = FONT_SIZE): number {
  return Math.ceil(texts.reduce((most, text) => Math.max(most, textWidth(text, fontSize)), 0));
}

/** Breaks at spaces only, so a long word may overrun `width`. */
export function wrap(text: string, width: number, fontSize: number = FONT_SIZE): string[] {
  const [first, ...words] = text.split(" ");
  const lines = [first];
  for (const word of words) {
    const longer = `${lines[lines.length - 1]} ${word}`;
    if (textWidth(longer, fontSize) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

export function shortenLabel(label: string): string {
  const characters = [...label];
  if (characters.length <= MAX_LABEL_LENGTH) return label;
  return `${characters.slice(0, MAX_LABEL_LENGTH - 1).join("")}…`;
}

/**
 * Plotly reads tags, `$…$` and `%{…}` in any text, and decodes entities after that. Control
 * characters, which SVG forbids, become their pictures: ␉ for a tab.
 */
export function literal(text: string): string {
  return text
    .replace(/[&<>$%]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, (character) =>
      character < " " ? String.fromCharCode(0x2400 + character.charCodeAt(0)) : "\ufffd",
    );
}

export function literalLines(lines: readonly string[]): string {
  return lines.map(literal).join("<br>");
}
