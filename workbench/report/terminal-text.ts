import { stripVTControlCharacters } from "node:util";

// A return, a backspace, and the codes that erase in a line or go to its first column.
// eslint-disable-next-line no-control-regex
const CONTROL = /(\r|\x08|\x1b\[[012]?K|\x1b\[[01]?G)/;

function lineAsShown(line: string): string {
  const shown: string[] = [];
  let column = 0;
  for (const part of line.split(CONTROL)) {
    if (!CONTROL.test(part)) {
      for (const character of stripVTControlCharacters(part)) shown[column++] = character;
    } else if (part === "\b") {
      // Jupyter deletes, where a terminal only moves.
      if (column > 0) shown.splice(--column, 1);
    } else if (!part.endsWith("K")) column = 0;
    else {
      if (/[12]/.test(part)) shown.fill(" ", 0, column);
      if (!part.includes("1")) shown.length = Math.min(shown.length, column);
    }
  }
  return shown.join("");
}

/** What is left of printed text, once a progress line has overwritten itself. */
export const asShown = (printed: string): string =>
  printed
    .split("\n")
    .map((line) => (CONTROL.test(line) ? lineAsShown(line) : line))
    .join("\n");
