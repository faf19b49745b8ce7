import type { Command } from "commander";
import { cacheLimitBytes, cachePath, listEntries, removeEntry } from "../../lib/core/cache-folder";
import type { CacheEntry } from "../../lib/core/cache-folder";
import { removeAbandoned } from "../../lib/core/files";

interface Size {
  entries: number;
  bytes: number;
}

const kindOf = ({ name }: CacheEntry): string =>
  name.replace(/-[0-9a-f]{64}/, "").replace(".stopped", " checkpoint");

const sizeOf = (entries: CacheEntry[]): Size => ({
  entries: entries.length,
  bytes: entries.reduce((sum, { bytes }) => sum + bytes, 0),
});

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

const describe = ({ entries, bytes }: Size): string =>
  `${megabytes(bytes)} in ${entries} ${entries === 1 ? "entry" : "entries"}`;

async function clearCache(): Promise<Size> {
  const entries = await listEntries();
  for (const { name } of entries) await removeEntry(name);
  await removeAbandoned(cachePath());
  return sizeOf(entries);
}

async function showCache({ clear, json }: { clear?: boolean; json?: boolean }): Promise<void> {
  const [folder, limitBytes] = [cachePath(), cacheLimitBytes()];
  const cleared = clear ? await clearCache() : undefined;
  const entries = await listEntries();
  const kinds = [...new Set(entries.map(kindOf))]
    .sort()
    .map((kind) => ({ kind, ...sizeOf(entries.filter((entry) => kindOf(entry) === kind)) }));
  const size = sizeOf(entries);
  if (json) return console.log(JSON.stringify({ folder, ...size, limitBytes, kinds, cleared }));
  if (cleared) console.log(`Cleared ${describe(cleared)}.`);
  console.log(`${folder} holds ${describe(size)}. Its limit is ${megabytes(limitBytes)}.`);
  for (const each of kinds) console.log(`  ${each.kind}: ${describe(each)}`);
}

export function addCache(program: Command): void {
  program
    .command("cache")
    .description("show the cached results and checkpoints, or clear them")
    .option("--clear", "remove them all")
    .option("--json", "print the result as one JSON object")
    .action(showCache);
}
