// The start of a download that was cut, kept for the next try or the next run.
import { readdir, stat } from "node:fs/promises";
import type { IncomingHttpHeaders } from "node:http";
import { basename } from "node:path";
import { fingerprint } from "../../core/fingerprint";
import { homePath } from "../../core/paths";

export interface Part {
  path: string;
  /** Of the file on the server. Bytes of two versions must never be joined. */
  version: string;
  size: number;
}

/** A longer one would not fit in a file's name. */
const MAX_VERSION = 120;

/** What `If-Range` takes: a strong ETag, or else a date. Bytes encoded on the way have none. */
export function versionOf(headers: IncomingHttpHeaders): string | undefined {
  const version = headers.etag?.startsWith?.('"') ? headers.etag : headers["last-modified"];
  const isUsable = typeof version === "string" && version.length <= MAX_VERSION;
  return isUsable && !headers["content-encoding"] ? version : undefined;
}

const stemOf = (url: string): string => `${basename(url)}.${fingerprint(url).slice(0, 8)}.`;

/** The version is in the name, so the two cannot get out of step. */
export const partPath = (url: string, version: string): string =>
  homePath("data", `${stemOf(url)}${Buffer.from(version).toString("base64url")}.download`);

export async function findPart(url: string): Promise<Part | undefined> {
  const name = (await readdir(homePath("data"))).find((each) => each.startsWith(stemOf(url)));
  if (!name) return undefined;
  const path = homePath("data", name);
  const version = Buffer.from(name.split(".").at(-2)!, "base64url").toString();
  return { path, version, size: (await stat(path)).size };
}
