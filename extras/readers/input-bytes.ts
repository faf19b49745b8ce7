// The bytes of a user's file, which may be a pipe, or of a kind that no reader takes.
import { constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { InputError } from "../../lib/core/errors";
import type { TaskOptions } from "../../lib/core/host";
import { openFile, peek, readBytes, type Chunks, type OpenFile } from "../../lib/io/formats/bytes";

export const STANDARD_INPUT = "/dev/stdin";

type WrongKind = [offset: number, signature: string, advice: string];
/** How files begin that are often passed by mistake, and what to do about each. */
const WRONG_KINDS: WrongKind[] = [
  [
    0,
    "PK\x03\x04",
    "a zip archive, such as an Office or .npz file. Unpack it, or save it as plain text",
  ],
  [257, "ustar\0", "a tar archive. Unpack it first"],
  [257, "ustar  \0", "a tar archive. Unpack it first"],
  [4, "1AY&SY", "compressed with bzip2. Unpack it first"],
  [0, "\xfd7zXZ", "compressed with xz. Unpack it first"],
  [0, "%PDF-", "a PDF. Save it as plain text"],
  [0, "\xba\x16\x4f\x2f", "a fastText model. Use the .vec file that comes with it"],
  [
    0,
    "\x93NUMPY",
    "a NumPy array (.npy), which holds no words. Save it with its words as word2vec text",
  ],
  [0, "\x89HDF", "an HDF5 file. Save its words and vectors as word2vec text"],
  [8, '{"__metadata__"', "a safetensors file. Save its words and vectors as word2vec text"],
  [0, "SQLite format 3\0", "an SQLite database. Export it as plain text"],
  [0, "PAR1\x15", "a Parquet table. Export it as plain text"],
  [0, "\x28\xb5\x2f\xfd", "compressed with zstd. Unpack it first"],
  ...["\x02c", "\x02}", "\x03c", "\x03}", "\x04\x95", "\x05\x95"].map((protocol): WrongKind => [
    0,
    `\x80${protocol}`,
    "a Python pickle. In gensim, export it with save_word2vec_format",
  ]),
  [0, "version https://git-lfs", "a Git LFS pointer. Get the real file with git lfs pull"],
];

/**
 * A thread that waits on a pipe cannot be stopped, and holds up even the exit, so the event loop
 * waits instead. Only Linux tells it reliably when a named pipe has ended.
 */
const openFileOrPipe: OpenFile = (path, entry) => {
  // A parent that Node runs gives a socket, which cannot be opened by name.
  if (path === STANDARD_INPUT && entry.isSocket()) return process.stdin;
  if (!entry.isFIFO() || process.platform !== "linux") return openFile(path, entry);
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  return new Socket({ fd, readable: true, writable: false });
};

/** As `readBytes`, for a file of the user's. `head` is its first few hundred bytes, at least. */
export function readInput<T>(
  path: string,
  options: TaskOptions,
  consume: (chunks: Chunks, head: Buffer) => Promise<T>,
): Promise<T> {
  async function checked(bytes: Chunks): Promise<T> {
    const [head, chunks] = await peek(bytes, 512);
    const wrong = WRONG_KINDS.find(
      ([offset, signature]) =>
        head.toString("latin1", offset, offset + signature.length) === signature,
    );
    if (wrong) throw new InputError(`${path} is ${wrong[2]}.`);
    return consume(chunks, head);
  }
  return readBytes(path, options, checked, openFileOrPipe);
}
