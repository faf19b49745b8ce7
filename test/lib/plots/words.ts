/** Words that HTML, plotly, MathJax, a spreadsheet or JavaScript would each read as something else. */
export const AWKWARD_WORDS = [
  "<img src=x onerror=window.ran=1>",
  "<b>",
  "</table>",
  "<br>",
  "$x$",
  "\\(y\\)",
  "=A1",
  "%{x}",
  "007",
  "1e3",
  "2020-01-01",
  "__proto__",
  "&amp;",
  `"it's"`,
  "ψυχή",
];
