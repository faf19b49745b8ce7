import { TextDecoder } from "node:util";
import { InputError } from "../../lib/core/errors";
import type { TaskOptions } from "../../lib/core/host";
import { readInput } from "./input-bytes";

/** Enough lines to tell a layout by, however the bytes happen to arrive. */
const MIN_BATCH = 200;
const LINE_END = /\r\n?|\n/;

export const ENCODING_ADVICE =
  'Name its encoding with the "encoding" option (--encoding), such as windows-1252 or utf-16le.';

export function createDecoder(encoding: string, { fatal }: { fatal: boolean }): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal });
  } catch {
    throw new InputError(
      `Unknown "encoding" ${encoding}: expected a name such as utf-8, windows-1252 or utf-16le.`,
    );
  }
}

/** A piece of the user's file, short enough for a message and with control codes made visible. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** A decoder does not say where it failed, but a lenient one leaves U+FFFD there. */
function textBeforeFault(chunk: Buffer, encoding: string, mayStartMidLetter: boolean): string {
  const withoutOwn = Buffer.from(
    chunk.toString("latin1").replaceAll("\xef\xbf\xbd", "???"),
    "latin1",
  );
  let text = new TextDecoder(encoding).decode(withoutOwn, { stream: true });
  if (mayStartMidLetter) text = text.replace(/^\ufffd{1,3}/, "");
  return text.slice(0, Math.max(0, text.replace("\0", "\ufffd").indexOf("\ufffd")));
}

export interface ReadOptions extends TaskOptions {
  encoding?: string;
}

/** Gives `visit` the lines of a text, a batch at a time. Unlike in `readline`, U+2028 ends no line. */
export async function readLines(
  path: string,
  { encoding = "utf-8", ...task }: ReadOptions,
  maxLine: number,
  visit: (lines: string[]) => void,
): Promise<void> {
  const decoder = createDecoder(encoding, { fatal: true });
  let unfinished = "";
  let afterReturn = false;
  let batch: string[] = [];
  let linesEnded = 0;

  function decode(chunk?: Buffer): string {
    let fault = "holds a NUL, so it is";
    try {
      const text = decoder.decode(chunk, { stream: chunk !== undefined });
      if (!text.includes("\0")) return text;
    } catch {
      fault = "is";
    }
    const before = chunk
      ? textBeforeFault(chunk, encoding, linesEnded > 0 || unfinished !== "")
      : "";
    const line =
      linesEnded + before.slice(afterReturn && before[0] === "\n" ? 1 : 0).split(LINE_END).length;
    throw new InputError(
      `${path}, line ${line}: this ${fault} not ${encoding} text. ${ENCODING_ADVICE}`,
    );
  }

  await readInput(path, task, async (chunks) => {
    for await (const chunk of chunks) {
      const text = decode(chunk);
      if (text === "") continue;
      const lines = text.split(LINE_END);
      if (afterReturn && text.startsWith("\n")) lines.shift();
      afterReturn = text.endsWith("\r");
      lines[0] = unfinished + lines[0];
      if (lines.some((line) => line.length > maxLine)) {
        throw new InputError(`${path} has a line longer than the limit of ${maxLine} characters.`);
      }
      unfinished = lines.pop()!;
      linesEnded += lines.length;
      batch = batch.concat(lines);
      if (batch.length >= MIN_BATCH) visit(batch.splice(0));
    }
  });
  visit([...batch, unfinished + decode()]);
}
