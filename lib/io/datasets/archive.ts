import { createReadStream, existsSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { InputError } from "../../core/errors";
import { runTask } from "../../core/task";
import { MAX_BYTES, type TransferOptions } from "./download";
import { gunzipped } from "../formats/bytes";

/**
 * Puts the files called `names` from a .tar.gz directly into `folder`. The archive's own paths,
 * links and other entries are never followed, so nothing can land elsewhere.
 */
export async function unpack(
  archive: string,
  folder: string,
  names: string[],
  options: TransferOptions,
): Promise<void> {
  const { maxBytes = MAX_BYTES } = options;
  const label = basename(archive);
  const { extract } = await import("tar");
  let room = maxBytes;
  const files = extract({
    cwd: folder,
    sync: true,
    strict: true,
    preserveOwner: false,
    filter: (path, entry) =>
      "type" in entry &&
      entry.type === "File" &&
      names.includes(posix.basename(path)) &&
      (room -= entry.size) >= 0,
    onReadEntry: (entry) => (entry.path = posix.basename(entry.path)),
  });
  try {
    // Unzipped here, so that the bytes can be counted and gzip's checksum is met.
    await runTask({ label: `Unpacking ${label}` }, options, async (advance) => {
      let size = 0;
      for await (const chunk of gunzipped(createReadStream(archive))) {
        size += chunk.length;
        if (size > maxBytes) {
          throw new InputError(`${label} unpacks to more than the limit of ${maxBytes} bytes.`);
        }
        await advance(size, { note: `${Math.round(size / 1e6)} MB` });
        files.write(chunk);
      }
      files.end();
    });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!/^(Z|TAR)_/.test(String(code))) throw error;
    throw new InputError(`${label} is cut or damaged (${message}).`);
  }
  const missing = names.filter((name) => !existsSync(join(folder, name)));
  if (missing.length > 0) throw new InputError(`Expected ${missing.join(", ")} in ${label}.`);
}
