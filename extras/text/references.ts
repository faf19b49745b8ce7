// The references that open the lines of scripture and of numbered texts.

export interface Reference {
  book: string;
  /** Missing where the lines give the verse alone. */
  chapter?: number;
  /** As written, since "4-5" and "4a" are not verse 4. */
  verse: string;
}

const BOOK = String.raw`(?<book>(?:\d\.? ?)?\p{L}[\p{L}\p{M}\d. ]{0,30}?)`;
const VERSE = String.raw`(?<verse>\d{1,9}(?:[-–]\d{1,3}|[a-c]\b)?)`;
const CHAPTER_AND_VERSE = String.raw`(?:${BOOK}[\s._|:]{0,3})?(?<chapter>\d{1,3})[:.,|\t]${VERSE}`;
/** As in "GEN 1:1", "1. Mose 1,1", "Gen.1.1", "[2:255]" and "2|255|", or a number alone. */
const FORMS = [CHAPTER_AND_VERSE, VERSE].map(
  (form) => new RegExp(String.raw`^\s{0,9}[[(]?${form}(?:[\])|]|[.:]?(?:\s|$))`, "u"),
);
/** A numbered name in a column of its own, as in "sent_12". */
const ID = /^(?<book>\S{0,40}[^\s\d])(?<verse>\d{1,9})\t/;

function referenceOf({ book = "", chapter, verse }: Record<string, string | undefined>): Reference {
  return { book: book.trim(), chapter: chapter ? Number(chapter) : undefined, verse: verse! };
}

/** A selection of verses may leap ahead. A number alone must count up, or it may be an amount. */
function follows(before: Reference | undefined, next: Reference | undefined): boolean {
  if (!before || !next) return false;
  const step = parseInt(next.verse) - parseInt(before.verse);
  if (step < 0 && next.verse === "1") return true;
  if (next.chapter === undefined) return step > 0 && step <= 3;
  return next.book === before.book && (next.chapter - before.chapter! || step) > 0;
}

/** Whether most lines open with the form, in order. Times of day and amounts do not. */
function isUsed(form: RegExp, lines: readonly string[]): boolean {
  const references = lines
    .map((line) => form.exec(line)?.groups)
    .map((groups) => groups && referenceOf(groups));
  const inOrder = references.filter((next, at) => follows(references[at - 1], next));
  return inOrder.length >= Math.max(2, 0.6 * lines.length);
}

/** Gives a function that parts a line from its reference, if the sample's lines have them. */
export function referenceReader(
  sample: readonly string[],
): (line: string) => { text: string; reference?: Reference } {
  const lines = sample.filter((line) => line.trim() !== "");
  const form = [...FORMS, ID].find((one) => isUsed(one, lines));
  return (line) => {
    const match = form?.exec(line);
    if (!match) return { text: line };
    return { text: line.slice(match[0].length), reference: referenceOf(match.groups!) };
  };
}
