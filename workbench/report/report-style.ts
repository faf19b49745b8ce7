import { RULE_COLOUR } from "../../lib/plots/html";

export const REPORT_STYLE = `
:root { color-scheme: light dark; font: 16px/1.55 system-ui, sans-serif; }
body { margin: 0 auto; max-width: 84rem; }
#summary { padding: 0.5rem 1.5rem; border-bottom: 2px solid ${RULE_COLOUR}; line-height: 1.35; }
#summary table { width: 100%; }
#summary h1 { font-size: 1.4rem; margin: 0.2rem 0; }
#summary p { max-width: none; margin: 0.2rem 0; }
.book { display: flex; align-items: flex-start; }
nav { position: sticky; top: 0; flex: 0 0 17rem; max-height: 100vh; overflow-y: auto; box-sizing: border-box; padding: 1rem; font-size: 0.85rem; }
nav ul { list-style: none; margin: 0; padding-left: 0.8rem; }
nav > ul { padding: 0; }
nav > ul > li { margin-top: 0.6rem; font-weight: 600; }
nav li li { font-weight: 400; }
nav a { color: inherit; text-decoration: none; }
nav a:hover { text-decoration: underline; }
main { flex: 1; min-width: 0; max-width: 62rem; padding: 0 1.5rem 4rem; }
section + section { margin-top: 4rem; border-top: 2px solid ${RULE_COLOUR}; }
h1, h2, h3 { line-height: 1.25; overflow-wrap: break-word; scroll-margin-top: 0.5rem; }
p, li { max-width: 48rem; overflow-wrap: break-word; }
blockquote { margin-left: 0; padding-left: 1rem; border-left: 3px solid ${RULE_COLOUR}; }
pre, code { font-family: ui-monospace, "DejaVu Sans Mono", monospace; font-size: 0.85rem; }
pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
.source { margin: 1rem 0 0.5rem; padding: 0.6rem 0.8rem; border-radius: 4px; background: rgba(128, 128, 128, 0.12); }
details { margin: 0.5rem 0; }
details .source { margin-top: 0.3rem; }
summary { width: fit-content; cursor: pointer; font-size: 0.8rem; opacity: 0.7; }
.output { margin: 0.4rem 0; overflow-x: auto; }
.stderr, .error { padding: 0.4rem 0.8rem; background: rgba(213, 94, 0, 0.15); }
.file { margin: 1.5rem 0 0; opacity: 0.7; }
.figure input, .to-contents { display: none; }
img { max-width: 100%; }
table { border-collapse: collapse; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.15rem 0.7rem; }
th { border-bottom: 1px solid ${RULE_COLOUR}; }
th:not([align]) { text-align: left; }
tbody tr:nth-child(even) { background: rgba(128, 128, 128, 0.1); }
math[display="block"] { margin: 0.6rem 0; padding: 0.2rem 0; overflow: auto hidden; }
section > table { display: block; overflow-x: auto; }
@media print, (max-width: 60rem) { .book { display: block; } nav { position: static; max-height: none; } }
@media screen and (max-width: 60rem) {
  .to-contents { display: block; position: fixed; right: 0.6rem; bottom: 0.6rem; padding: 0.6rem 0.9rem; border: 1px solid ${RULE_COLOUR}; border-radius: 2rem; background: Canvas; color: inherit; font-size: 0.85rem; text-decoration: none; }
  nav li ul { display: none; }
  nav > ul > li { margin: 0; }
  nav a { display: block; padding: 0.35rem 0; color: LinkText; }
  .figure { display: block; position: relative; cursor: zoom-in; }
  .figure input { display: block; position: absolute; opacity: 0; }
  .figure img { display: block; }
  .figure::after { content: "Tap to enlarge"; font-size: 0.75rem; opacity: 0.7; }
  .figure:has(:checked) { width: max-content; cursor: zoom-out; }
  .figure:has(:checked)::after { content: "Tap to fit"; }
  .figure :checked + img { max-width: none; }
  .figure :focus-visible + img { outline: 2px solid Highlight; outline-offset: -2px; }
}
/* On a phone, wide code and tables scroll in their own box: squeezed, they could not be read. */
@media screen and (max-width: 40rem) {
  main { padding: 0 1rem 4rem; }
  #summary { padding: 0.5rem 1rem; }
  #summary :is(table, tbody, tr, td) { display: block; }
  #summary thead, #summary td:empty { display: none; }
  #summary tr { padding: 0.4rem 0; }
  #summary td { padding: 0.1rem 0.4rem; text-align: left !important; overflow-wrap: anywhere; }
  #summary td:first-child { font-weight: 600; }
  #summary td + td:not([data-heading=""])::before { content: attr(data-heading) ": "; opacity: 0.7; }
  .source, pre.output { white-space: pre; overflow-x: auto; font-size: 0.75rem; }
  .output table { font-size: 0.8rem; }
  main .output table { width: max-content; max-width: 60rem; }
}
`;
