// The one rule for files that a user names: only our own untouched output is ever replaced.
// To know that, the private folder keeps the hashes of all that we wrote under each path.
import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import * as fs from "node:fs/promises";
import { dirname, join, parse } from "node:path";
import { pipeline, type Readable } from "node:stream";
import { createGunzip, createGzip } from "node:zlib";
import { InputError } from "./errors";
import { chunksOf, writeAtomically, type Content } from "./files";
import { warn } from "./host";
import { homePath } from "./paths";

/** How a writer's files start, and how each line after the first looks. It tells them from a person's. */
export interface OutputForm {
  start: RegExp;
  row?: RegExp;
}

/** "unrecorded" has the form of our output, but may have been edited. "foreign" has not. */
type Standing = "replaceable" | "changed" | "unrecorded" | "foreign";

const FORM_BYTES = 2 ** 24;
const REFUSALS = {
  changed: "has changed since ortholab wrote it",
  foreign: "does not look as ortholab would have left it",
};

const ignore = (): undefined => undefined;
const isGzipName = (path: string): boolean => /\.gz$/i.test(path);

const recordOf = (file: string): string =>
  homePath("written", createHash("sha256").update(file).digest("hex"));

async function hashOf(file: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20 })) hash.update(chunk);
  return hash.digest("hex");
}

async function hasForm(file: string, { start, row = /^/ }: OutputForm): Promise<boolean> {
  let stream: Readable = createReadStream(file);
  if (isGzipName(file)) stream = pipeline(stream, createGunzip(), ignore);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    if ((size += chunk.length) >= FORM_BYTES) break;
  }
  const bytes = Buffer.concat(chunks);
  const text = bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8");
  const lines = text.split("\n").slice(1);
  if (size >= FORM_BYTES || lines.at(-1) === "") lines.pop();
  return start.test(text) && lines.every((line) => row.test(line));
}

async function standingOf(file: string, form?: OutputForm, newHash?: string): Promise<Standing> {
  const entry = await fs.stat(file).catch(ignore);
  if (!entry?.isFile() || entry.size === 0) return "replaceable";
  const [hash, written] = [await hashOf(file), await fs.readFile(recordOf(file)).catch(ignore)];
  if (hash === newHash || written?.includes(hash)) return "replaceable";
  if (written) return "changed";
  return !form || (await hasForm(file, form).catch(ignore)) ? "unrecorded" : "foreign";
}

const isRefused = (standing: Standing): standing is keyof typeof REFUSALS => standing in REFUSALS;

/** NAME.new.csv, NAME.new2.csv and so on: the first that no file has. */
function nameBeside(file: string, label: "new" | "old"): string {
  const { dir, base } = parse(file);
  for (let count = 1; ; count++) {
    const mark = `.${label}${count > 1 ? count : ""}`;
    const name = join(dir, base.replace(/(?=(\.[^.]+)?\.gz$|\.[^.]+$|$)/i, mark));
    if (!existsSync(name)) return name;
  }
}

/** Without its record a file is only treated with more care, so a failure here loses nothing. */
async function record(file: string, hash: string): Promise<void> {
  await fs.mkdir(dirname(recordOf(file)), { recursive: true }).catch(ignore);
  await fs.appendFile(recordOf(file), `${hash}\n`).catch(ignore);
}

/** Refuses, before the work that would fill it, a file that `writeOutput` would not replace. */
export async function checkOutput(path: string, form?: OutputForm): Promise<void> {
  const standing = await standingOf(await fs.realpath(path).catch(() => path), form);
  if (isRefused(standing)) {
    throw new InputError(
      `${path} ${REFUSALS[standing]}, so work in it would be lost. Choose another name, or move or delete it.`,
    );
  }
}

/**
 * Writes a file that a user named, gzipped if the name ends in .gz. A file that was changed, or is
 * somebody's own, stays: the content goes beside it as NAME.new, and an error says so. One that we
 * have no record of, but which has the `form`, is first renamed to NAME.old.
 */
export async function writeOutput(
  path: string,
  content: Content,
  form?: OutputForm,
): Promise<void> {
  async function* gzipped(): AsyncGenerator<Uint8Array> {
    // An error in either stream reaches whoever reads the last, so the callback has nothing to do.
    yield* pipeline(chunksOf(content), createGzip(), ignore);
  }
  await writeAtomically(path, isGzipName(path) ? gzipped() : content, async (finished, file) => {
    const hash = await hashOf(finished);
    const standing = await standingOf(file, form, hash);
    if (standing === "unrecorded") {
      const old = nameBeside(file, "old");
      await fs.rename(file, old);
      warn(`ortholab has no record of writing ${path}, so the earlier file is kept as ${old}.`);
    }
    const place = isRefused(standing) ? nameBeside(file, "new") : file;
    // The record comes first, so that a kill between the two leaves no file that seems changed.
    await record(place, hash);
    await fs.rename(finished, place);
    if (isRefused(standing)) {
      throw new InputError(
        `${path} ${REFUSALS[standing]}, so work in it would be lost. It is kept, and the result is in ${place}.`,
      );
    }
  });
}
