import { InputError } from "../../lib/core/errors";
import { shareOf } from "./columns";
import type { RecordReader, Visit } from "./records";
import { quote } from "./text-lines";

const TOKEN_NUMBER = /^(\d+)(?:([-.])(\d+))?$/;

/** An editor or a web page turns tabs into spaces. */
const fieldsOf = (line: string): string[] => line.trim().split(line.includes("\t") ? "\t" : / +/);

/** Ten fields, of which the first is the token's number, the fourth a tag and the seventh its head. */
const isToken = (fields: string[]): boolean =>
  fields.length === 10 &&
  TOKEN_NUMBER.test(fields[0]) &&
  /^\D/.test(fields[3]) &&
  /^(\d+|_)$/.test(fields[6]);

/** The sentences of a treebank in CoNLL-U or CoNLL-X, with the words as each sentence spells them. */
export function conllu(
  path: string,
  lines: string[],
  visit: Visit<string>,
): RecordReader | undefined {
  const tokens = lines.slice(0, 200).filter((line) => /^\s*[^#\s]/.test(line));
  const isTreebank = shareOf(tokens, (line) => isToken(fieldsOf(line.slice(0, 2000)))) > 0.5;
  if (!isTreebank && !/\.conllu(\.gz)?$/i.test(path)) return undefined;
  const words: string[] = [];
  // A contraction such as "2-3 del" is followed by its parts, "2 de" and "3 el".
  let [firstLine, partsLeft] = [0, 0];
  function end(): void {
    if (words.length > 0) visit(words.splice(0).join(" "), firstLine);
  }
  function read(text: string, line: number): void {
    if (!/^\s*[^#\s]/.test(text)) return;
    const fields = fieldsOf(text);
    // Between spaces, a word that holds one cannot be told from the next field.
    if (!text.includes("\t") && !isToken(fields)) {
      throw new InputError(
        `${path}, line ${line}: the file is CoNLL-U, so expected ten fields with tabs between them, got ${quote(text)}.`,
      );
    }
    const [, first, mark, last] = TOKEN_NUMBER.exec(fields[0]) ?? [];
    if (!first || mark === "." || (!mark && partsLeft-- > 0)) return;
    if (mark) partsLeft = Number(last) - Number(first) + 1;
    if (first === "1") end();
    if (words.push(fields[1]) === 1) firstLine = line;
  }
  return { description: "a CoNLL-U treebank", read, end };
}
