import { shareOf } from "./columns";
import type { AddText, CorpusFormat } from "./running-text";

/** Ten fields, of which the first is the token's number and the seventh its head's. */
const TOKEN = /^\d+([-.]\d+)?\t[^\t]+\t[^\t]+\t\D[^\t]*\t([^\t]+\t){2}(\d+|_)(\t[^\t]+){3}\t*$/;

/** A treebank in CoNLL-U or CoNLL-X, of which the words are read as the sentence spells them. */
export function conllu(lines: string[], add: AddText): CorpusFormat | undefined {
  const tokens = lines.slice(0, 200).filter((line) => /^[^#]/.test(line));
  if (!(shareOf(tokens, (line) => TOKEN.test(line)) > 0.5)) return undefined;
  // A contraction such as "2-3 del" is followed by its parts, "2 de" and "3 el".
  let partsLeft = 0;
  function read(line: string): void {
    const [, first, last, form] = /^(\d+)(?:-(\d+))?\t([^\t]*)/.exec(line) ?? [];
    if (form === undefined || (!last && partsLeft-- > 0)) return;
    if (last) partsLeft = Number(last) - Number(first) + 1;
    add(form, 1);
  }
  return { description: "a CoNLL-U treebank", read };
}
