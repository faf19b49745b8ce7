import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { InputError } from "../../../lib/core/errors";
import { setHost } from "../../../lib/core/host";

export const scratch = mkdtempSync(join(tmpdir(), "ortholab-io-"));
after(() => rmSync(scratch, { recursive: true, force: true }));

export function file(content: string | Uint8Array, name = "input.txt"): string {
  const path = join(scratch, name);
  writeFileSync(path, content);
  return path;
}

let warnings: string[] = [];
export const notices: string[] = [];
setHost({
  onWarning: (message) => warnings.push(message),
  onNotice: (message) => notices.push(message),
});

/** The result of `work`, and the warnings that it gave. */
export async function withWarnings<T>(work: () => Promise<T>): Promise<[T, string[]]> {
  warnings = [];
  return [await work(), warnings];
}

export function refuses(work: Promise<unknown>, message: RegExp): Promise<void> {
  return assert.rejects(work, (error) => {
    assert.ok(error instanceof InputError, String(error));
    assert.match(error.message, message);
    return true;
  });
}

/** Rows as word2vec's own tool writes them with `-binary 1`. */
export function word2vec(rows: [string, number[]][], ending = "\n", count = rows.length): Buffer {
  const parts = rows.flatMap(([word, numbers]) => [
    Buffer.from(`${word} `),
    Buffer.from(Float32Array.from(numbers).buffer),
    Buffer.from(ending),
  ]);
  return Buffer.concat([Buffer.from(`${count} ${rows[0][1].length}\n`), ...parts]);
}
