// Exports and subtitles write a break as \n, \N, \r or \t. Paths and LaTeX begin names with those letters.

/** A backslash and the letters after it. Two backslashes stand for one. */
const BACKSLASH = /\\\\|\\(\p{L}[\p{L}\p{M}]*)/gu;
const BREAK_LETTER = /[nNrt]/;
/** The first of a pair, such as \r\n. */
const BARE_BREAK = /\\[nNrt]/;
/** Other escapes, which show neither a path nor a command. */
const OTHER_ESCAPE = /\\(?:\\|u[\da-f]{4}|x[\da-f]{2})/gi;
/** A drive, a dot, a file's extension, an argument in braces, or a name that no escape could begin. */
const PATH_OR_COMMAND =
  /(?<!\p{L})[A-Za-z]:\\|^\W{0,3}\.\\|\\[\w-]{2,99}\.[a-z]{1,4}\b|\\[a-z]{2,99}\*?\{\D|\\(?![nNrt])\p{L}/u;
/** A capital or another script starts a new word. \NEW may be a name in capitals. */
const NEW_WORD = /^(?:[nrt]\p{Lu}|N\p{Lu}\p{Ll}|.\P{sc=Latin})/u;
/** Few names start as "nheavy" would. An abbreviation such as "tmp" has no vowel. */
const ODD_START = /^(?:n[b-df-hj-np-tv-xz]|[rt][b-dfgj-npqvx]).*[aeiouyà-ɏ]/iu;

/** What a backslash and its letters show by themselves. */
type Form = "break" | "likely break" | "name" | "unclear";
const VOTES: Record<Form, number> = { break: 1, "likely break": 1, name: -1, unclear: 0 };

/** Replaces each backslash and its letters. */
function replaceEach(line: string, read: (form: Form, letters: string) => string): string {
  return line.replace(/\S+/g, (run) => {
    if (!run.includes("\\")) return run;
    const holdsName = PATH_OR_COMMAND.test(run.replace(OTHER_ESCAPE, " "));
    function formOf(letters: string, before: string): Form {
      if (!BREAK_LETTER.test(letters[0])) return holdsName ? "name" : "unclear";
      if (NEW_WORD.test(letters)) return "break";
      if (holdsName) return "name";
      if (letters.length === 1 || BARE_BREAK.test(before)) return "break";
      return ODD_START.test(letters) ? "likely break" : "unclear";
    }
    return run.replace(BACKSLASH, (all, letters, at) =>
      letters ? read(formOf(letters, run.slice(Math.max(0, at - 2), at)), letters) : all,
    );
  });
}

function formsOf(line: string): Form[] {
  const forms: Form[] = [];
  if (line.includes("\\")) replaceEach(line, (form) => (forms.push(form), ""));
  return forms;
}

/** Above 0 if more of these are breaks than names. */
const leaning = (forms: Form[]): number => forms.reduce((sum, form) => sum + VOTES[form], 0);

/**
 * Gives a line with a space for each escaped break. One that could be a name, as in docs\new, goes by
 * the clear cases of its line, or else of the `sample` of its text. With none, it keeps its letter.
 */
export function escapeReader(sample: readonly string[]): (line: string) => string {
  const ofText = leaning(sample.flatMap(formsOf));
  let words: Set<string> | undefined;
  function isWord(letters: string): boolean {
    words ??= new Set(
      sample.flatMap((line) => line.toLowerCase().match(/(?<![\\\p{L}])\p{L}+/gu) ?? []),
    );
    return words.has(letters.toLowerCase());
  }
  return (line) => {
    const forms = formsOf(line);
    const lean =
      leaning(forms.filter((form) => form !== "likely break")) || ofText || leaning(forms);
    function isBreak(form: Form, letters: string): boolean {
      if (form === "break") return true;
      if (form === "name" || !BREAK_LETTER.test(letters[0])) return false;
      if (form === "likely break" ? lean < 0 : lean <= 0) return false;
      return !isWord(letters) || isWord(letters.slice(1));
    }
    return replaceEach(line, (form, letters) =>
      isBreak(form, letters) ? ` ${letters.slice(1)}` : `\\${letters}`,
    );
  };
}
