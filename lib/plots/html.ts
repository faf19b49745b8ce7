/** Makes `text` literal in an element or in a quoted attribute. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Jupyter runs MathJax over HTML outputs. These classes, for versions 3 and 2, keep `$x$` as is. */
export const NO_MATH = 'class="mathjax_ignore tex2jax_ignore"';

/** A grey that shows on a light theme and on a dark one. */
export const RULE_COLOUR = "rgba(128,128,128,0.45)";
