import { displayable, type Displayable } from "./bundle";
import { escapeHtml, NO_MATH } from "./html";

/** A computed sentence, set like the prose around it. The text is literal, not Markdown. */
export function note(text: string): Displayable {
  const sentence = String(text);
  const style = "border-left:3px solid #009e73;padding:2px 10px;margin:4px 0;white-space:pre-wrap";
  const html = `<div ${NO_MATH} style="${style}">${escapeHtml(sentence)}</div>`;
  return displayable(
    () => sentence,
    () => ({ "text/plain": sentence, "text/html": html }),
  );
}
