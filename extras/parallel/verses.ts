// Scripture is paired by its references, since translations leave out different verses.
import type { RecordReader } from "../readers/records";
import { withoutMarkup } from "../text/markup";
import type { Reference } from "../text/references";
import type { LinePair } from "./line-evidence";
import type { SentenceCollector, Sides } from "./sentences";

const DIVISION = /\\(id|c|v)\s+(\S+)/;
/** Titles, headings, remarks and introductions are each translation's own. */
const HEADING = /^\s*\\(mte?|m?[sr]|sr|rem|d|sp|cl|cp|cd|qa|i[mspoe][a-z]{0,2})\d?\s/;

/** A USFM file's verses, however its lines break them. Undefined for any other file. */
export function usfmVerses(
  firstLines: string[],
  side: SentenceCollector,
): RecordReader | undefined {
  if (
    !firstLines.some((line) =>
      /^\s*(\\[a-z]+\d?\s+(\d+\s+)?){0,4}\\(v\s+\d|id\s+\w{3}\b)/.test(line),
    )
  )
    return undefined;
  let book = "";
  let chapter: number | undefined;
  let open: { text: string; line: number; reference: Reference } | undefined;
  function end(): void {
    // The marker in front keeps the text known as USFM.
    if (open) side.add(withoutMarkup(`\\p ${open.text}`), open.line, open.reference);
    open = undefined;
  }
  function read(text: string, line: number): void {
    const [before, ...parts] = text.split(DIVISION);
    if (open && !HEADING.test(before)) open.text += ` ${before}`;
    for (let at = 0; at < parts.length; at += 3) {
      const [marker, value, rest] = parts.slice(at, at + 3);
      end();
      if (marker === "id") book = value;
      else if (marker === "c") chapter = parseInt(value);
      else open = { text: rest, line, reference: { book, chapter, verse: value } };
    }
  }
  return { description: "USFM", read, end };
}

const booksOf = ({ references }: SentenceCollector): string[] => [
  ...new Set(Array.from(references.values(), ({ book }) => book)),
];

/** A side's sentences by a key that their translations share. Books that are named apart go by order. */
function byReference(side: SentenceCollector, other: SentenceCollector): Map<string, number> {
  const theirs = booksOf(other);
  const ownNames = booksOf(side).filter((book) => !theirs.includes(book));
  const sentences = new Map<string, number>();
  let [place, repeats, restarts, lastVerse] = ["", 0, 0, 0];
  for (const sentence of side.filled) {
    const reference = side.references.get(sentence);
    repeats++;
    if (reference) {
      const { book, chapter, verse } = reference;
      if (parseInt(verse) < lastVerse) restarts++;
      lastVerse = parseInt(verse);
      const bookKey = ownNames.includes(book) ? ownNames.indexOf(book) : book;
      const next = `${bookKey} ${chapter ?? `after ${restarts}`} ${verse}`;
      if (next !== place) [place, repeats] = [next, 0];
    }
    while (sentences.has(`${place} ${repeats}`)) repeats++;
    sentences.set(`${place} ${repeats}`, sentence);
  }
  return sentences;
}

/** The sentences with the same reference. Undefined unless most have a partner. */
export function pairByReference([source, target]: Sides): LinePair[] | undefined {
  if (source.references.size === 0 || target.references.size === 0) return undefined;
  const targets = byReference(target, source);
  const pairs = [...byReference(source, target)].flatMap(([key, sentence]): LinePair[] =>
    targets.has(key) ? [[sentence, targets.get(key)!]] : [],
  );
  return 2 * pairs.length > Math.min(source.filled.length, targets.size) ? pairs : undefined;
}
