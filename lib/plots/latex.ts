// A table as LaTeX, with a comment that says what compiles it.
import type { Grid } from "./grid";
import { isInFont } from "./typesetting";

const SPECIALS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  '"': "\\textquotedbl{}",
  "`": "\\textasciigrave{}",
};

/** Text fonts often lack these, and every engine has them as mathematics. */
const SYMBOLS: Record<string, string> = {
  "−": "-",
  "×": "\\times",
  "±": "\\pm",
  "≤": "\\leq",
  "≥": "\\geq",
  "≠": "\\neq",
  "≈": "\\approx",
  "→": "\\rightarrow",
  "←": "\\leftarrow",
  "↔": "\\leftrightarrow",
  "∞": "\\infty",
  "∅": "\\emptyset",
};
const SYMBOL = new RegExp(`[${Object.keys(SYMBOLS).join("")}]`, "g");
const SUBSCRIPTS = /[₀-₋ₐ-ₓₕ-ₜᵢ-ᵥ]+/g;
const SUPERSCRIPTS = /[⁰¹²³⁴-⁻ⁱⁿᵀ]+/g;

/** What pdfLaTeX's T1 fonts cannot set: all but the Latin of Europe's languages, and its punctuation. */
const BEYOND_T1 = /[^\n -~\u00a0-\u017e–—‘’‚“”„†‡•…€✓]|[ĦħĸĿŀŉŦŧ]/u;
const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Nko}]/u;

function inLatex(text: string): string {
  const shifted = (command: string) => (run: string) => `\\${command}{${run.normalize("NFKD")}}`;
  return (
    text
      .normalize("NFC")
      .replace(/\p{Cc}|[\u2000-\u200a\u2028\u2029\u202f]/gu, " ")
      .replace(/[\\~^<>|"`{}$&#%_]/g, (special) => SPECIALS[special] ?? `\\${special}`)
      // The row before would take [ or * for its own argument.
      .replace(/^[[*]/, "{$&}")
      // -- or '' would join, and in LuaTeX braces do not part them.
      .replace(/([-',])(?=\1)/g, "$&\\kern0pt{}")
      .replace(SUBSCRIPTS, shifted("textsubscript"))
      .replace(SUPERSCRIPTS, shifted("textsuperscript"))
      .replace(SYMBOL, (symbol) => `$${SYMBOLS[symbol]}$`)
  );
}

const advice = (engine: string, preamble: string[]): string[] => [
  `Compile with ${engine}, and put this in the preamble:`,
  ...preamble.map((line) => `  ${line}`),
];

function forPdflatex(body: string): string[] {
  const symbols = body.includes("✓") ? ["\\usepackage{amssymb}"] : [];
  return advice("pdflatex", ["\\usepackage[T1]{fontenc}", "\\usepackage{lmodern}", ...symbols]);
}

function forLualatex(body: string): string[] {
  const lacking = [...new Set(body)].filter((one) => /\P{C}/u.test(one) && !isInFont(one));
  const some = `${lacking.slice(0, 20).join(" ")}${lacking.length > 20 ? " and more" : ""}`;
  return [
    ...advice("lualatex", ["\\usepackage{fontspec}", "\\setmainfont{DejaVu Sans}"]),
    "Any font that has the table's letters will do.",
    ...(lacking.length > 0 ? [`DejaVu Sans lacks ${some}: name a font that has them.`] : []),
    ...(RIGHT_TO_LEFT.test(body) ? ["Right-to-left text also needs babel, with bidi=basic."] : []),
  ];
}

export function latexTable({ columns, cells }: Grid, title?: string): string[] {
  const line = (texts: string[]): string => `${texts.map(inLatex).join(" & ")} \\\\`;
  const withMinus = (text: string, at: number): string =>
    columns[at].isNumeric ? text.replace(/^-(?=\d)/, "−") : text;
  const body = [
    `\\begin{tabular}{${columns.map(({ isNumeric }) => (isNumeric ? "r" : "l")).join("")}}`,
    ...["\\hline", line(columns.map(({ name }) => name)), "\\hline"],
    ...cells.map((row) => line(row.map(withMinus))),
    ...["\\hline", "\\end{tabular}"],
  ].join("\n");
  const [needs, tabular] = BEYOND_T1.test(body)
    ? [forLualatex(body), body]
    : [forPdflatex(body), body.replaceAll("✓", () => "$\\checkmark$")];
  const comments = [...needs, ...(title ? [inLatex(title)] : [])];
  return [...comments.map((comment) => `% ${comment}`), tabular];
}
