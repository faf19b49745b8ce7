// A reader of the report wants prose, methods and results. Other code is one click away.
import { stripVTControlCharacters } from "node:util";
import { escapeHtml } from "../../lib/plots/html";

const LONGEST_UNFOLDED = 8;
const OPENING_IMPORTS = /^(?:import\s[^;"']*["'][^"'\n]*["'];?[ \t]*(?:\n+|$))+/;
// A function that is declared at the cell's top level, or a check of one against the library.
const METHOD =
  /^(?:export )?(?:(?:async )?function\b|class\b|(?:const|let) [\w$]+(?::[^=\n]+)? = (?:async )?(?:function\b|[\w$]+ =>|(?:<.*>)?\([^;]*?\)(?::[^=\n]+)? =>))|\bcheckAgreement\(/m;

export function preformatted(content: string, kind: string): string {
  // A browser drops one line break after <pre>, so that one is ours.
  return `<pre class="${kind}">\n${escapeHtml(stripVTControlCharacters(content))}</pre>`;
}

const lineCount = (code: string): number => code.trim().split("\n").length;

function folded(name: string, code: string): string {
  const lines = lineCount(code);
  const label = `${name}, ${lines} ${lines === 1 ? "line" : "lines"}`;
  return `<details><summary>${label}</summary>${preformatted(code.trimEnd(), "source")}</details>`;
}

/**
 * Folds a cell that its author hid, the imports that open a cell, and a long cell that draws a table
 * or a figure and defines no method.
 */
export function renderSource(source: string, cell: { isHidden: boolean; draws: boolean }): string {
  if (!source.trim()) return "";
  const [imports = ""] = OPENING_IMPORTS.exec(source) ?? [];
  const rest = source.slice(imports.length);
  const onlyDraws = cell.draws && lineCount(rest) > LONGEST_UNFOLDED && !METHOD.test(rest);
  if (cell.isHidden || onlyDraws) return folded("Code", source);
  return (imports && folded("Imports", imports)) + (rest.trim() && preformatted(rest, "source"));
}
