import { TextDecoder } from "node:util";
import { InputError } from "../../core/errors";
import type { TaskOptions } from "../../core/host";
import { readBytes } from "./bytes";

/** Enough lines to tell a layout by, however the bytes happen to arrive. */
const MIN_BATCH = 200;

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
  const notText = (): InputError =>
    new InputError(`${path} is not ${encoding} text. ${ENCODING_ADVICE}`);
  function decode(chunk?: Buffer): string {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw notText();
    }
  }

  let unfinished = "";
  let afterReturn = false;
  let batch: string[] = [];
  await readBytes(path, task, async (chunks) => {
    for await (const chunk of chunks) {
      const text = decode(chunk);
      if (text === "") continue;
      if (text.includes("\0")) throw notText();
      const lines = text.split(/\r\n?|\n/);
      if (afterReturn && text.startsWith("\n")) lines.shift();
      afterReturn = text.endsWith("\r");
      lines[0] = unfinished + lines[0];
      if (lines.some((line) => line.length > maxLine)) {
        throw new InputError(`${path} has a line longer than the limit of ${maxLine} characters.`);
      }
      unfinished = lines.pop()!;
      batch = batch.concat(lines);
      if (batch.length >= MIN_BATCH) visit(batch.splice(0));
    }
  });
  visit([...batch, unfinished + decode()]);
}
