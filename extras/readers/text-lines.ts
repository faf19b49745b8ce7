import type { TextDecoder } from "node:util";
import { InputError } from "../../lib/core/errors";
import type { TaskOptions } from "../../lib/core/host";
import { peek } from "../../lib/io/formats/bytes";
import { readInput } from "./input-bytes";

/** Enough lines to tell a layout by, however the bytes happen to arrive. */
const MIN_BATCH = 200;
/** Enough bytes to tell how a file ends its lines. */
const SAMPLE_BYTES = 1 << 20;

export const ENCODING_ADVICE =
  'Name its encoding with the "encoding" option (--encoding), such as windows-1252 or utf-16le.';

/** The decoder of a file that opens with `head`. A byte order mark outranks `encoding`. */
export async function decoderFor(
  head: Buffer,
  encoding: string,
  options: { fatal: boolean; ignoreBOM?: boolean },
): Promise<TextDecoder> {
  const { TextDecoder, getBOMEncoding } = await import("@exodus/bytes/encoding.js");
  try {
    return new TextDecoder(getBOMEncoding(head) ?? encoding, options) as TextDecoder;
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
function textBeforeFault(chunk: Buffer, lenient: TextDecoder, mayStartMidLetter: boolean): string {
  const withoutOwn = Buffer.from(
    chunk.toString("latin1").replaceAll("\xef\xbf\xbd", "???"),
    "latin1",
  );
  let text = lenient.decode(withoutOwn);
  if (mayStartMidLetter) text = text.replace(/^\ufffd{1,3}/, "");
  return text.slice(0, Math.max(0, text.replace("\0", "\ufffd").indexOf("\ufffd")));
}

/** LF, unless nearly all lines end in a lone CR. */
function lineEndOf(sample: string): "\n" | "\r" {
  const count = (pattern: RegExp): number => sample.match(pattern)?.length ?? 0;
  return count(/\r(?![\r\n])/g) > 3 * count(/\n/g) ? "\r" : "\n";
}

/** A CR or LF that ends no line is a space, unless it is the rest of a CRLF. */
const withoutBreaks = (line: string): string =>
  /[\r\n]/.test(line) ? line.replace(/^\n|[\r\n]$/g, "").replace(/[\r\n]/g, " ") : line;

export interface ReadOptions extends TaskOptions {
  encoding?: string;
}

/** Gives `visit` the lines of a text, a batch at a time. Unlike in `readline`, U+2028 ends no line. */
export function readLines(
  path: string,
  { encoding = "utf-8", ...task }: ReadOptions,
  maxLine: number,
  visit: (lines: string[]) => void,
): Promise<void> {
  return readInput(path, task, async (bytes) => {
    const [head, chunks] = await peek(bytes, SAMPLE_BYTES);
    const decoder = await decoderFor(head, encoding, { fatal: true });
    const lenient = await decoderFor(head, encoding, { fatal: false });
    const lineEnd = lineEndOf(lenient.decode(head.subarray(0, SAMPLE_BYTES)));
    let unfinished = "";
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
      const before = chunk ? textBeforeFault(chunk, lenient, linesEnded > 0 || !!unfinished) : "";
      const line = linesEnded + before.split(lineEnd).length;
      throw new InputError(
        `${path}, line ${line}: this ${fault} not ${decoder.encoding} text. ${ENCODING_ADVICE}`,
      );
    }

    for await (const chunk of chunks) {
      const lines = decode(chunk).split(lineEnd);
      lines[0] = unfinished + lines[0];
      if (lines.some((line) => line.length > maxLine)) {
        throw new InputError(`${path} has a line longer than the limit of ${maxLine} characters.`);
      }
      unfinished = lines.pop()!;
      linesEnded += lines.length;
      batch = batch.concat(lines.map(withoutBreaks));
      if (batch.length >= MIN_BATCH) visit(batch.splice(0));
    }
    visit([...batch, withoutBreaks(unfinished + decode())]);
  });
}
