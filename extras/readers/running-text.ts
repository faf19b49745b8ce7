/** Counts each word of `text` this many times. */
export type AddText = (text: string, count: number) => void;

/** One kind of corpus file. `read` is called with each of its lines in turn. */
export interface CorpusFormat {
  description: string;
  read: (line: string) => void;
}

/** What a browser does not show. The second group is the start of one that the line does not end. */
const HIDDEN =
  /<(script|style)\b.*?<\/\1\s*>|<!--.*?-->|(<script\b|<style\b|<!--|<[a-z](?=[^<>]*$)).*/gis;
/** These may stand inside a word, as around its first letter. */
const INLINE = /<\/?(b|i|u|em|strong|wbr)\/?>/gi;

export function runningText(path: string, lines: string[], add: AddText): CorpusFormat {
  const isPage =
    /\.x?html?(\.gz)?$/i.test(path) ||
    lines
      .slice(0, 5)
      .some((line) => /^\s*<(!doctype )?(html|head|body|div|script|style)\b/i.test(line));
  if (!isPage) return { description: "running text", read: (line) => add(line, 1) };
  let unfinished = "";
  function read(line: string): void {
    const text = `${unfinished} ${line}`;
    unfinished = "";
    const shown = text.replace(HIDDEN, (_all, _name, start = "") => {
      unfinished = start;
      return " ";
    });
    add(shown.replace(INLINE, ""), 1);
  }
  return { description: "an HTML page", read };
}
