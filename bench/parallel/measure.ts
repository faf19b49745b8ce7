// Reads and aligns a large text. Arguments: two files, and the number of lines to make from them.
// Each copy of the text renames a tenth of its rarer words, so that the vocabulary grows as a real one does.
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createRandom } from "../../lib/core/random";
import { loadParallel } from "../../entries/io";
import { induceFromParallel } from "../../entries/words";
import { peakMB, timed } from "../measuring";

function enlarge(from: string, to: string, size: number): string {
  const [lines, random] = [readFileSync(from, "utf8").trimEnd().split("\n"), createRandom(1)];
  for (let copy = 0; copy * lines.length < size; copy++) {
    const ending = String.fromCharCode(97 + (copy % 26), 97 + (Math.floor(copy / 26) % 26));
    const rename = (word: string): string => (random.uniform() < 0.1 ? word + ending : word);
    const part = lines.slice(0, size - copy * lines.length).join("\n");
    appendFileSync(to, `${part.replace(/\p{L}{5,}/gu, rename)}\n`);
  }
  return to;
}

async function measure([source, target, size]: string[]): Promise<object> {
  const folder = mkdtempSync(join(tmpdir(), "ortholab-parallel-"));
  try {
    const files = [source, target].map((file, side) =>
      enlarge(file, join(folder, `${side}`), Number(size)),
    );
    const [mapping, seconds] = await timed(async () =>
      induceFromParallel(await loadParallel(files), { cache: false }),
    );
    const words = [mapping.source.words.length, mapping.target.words.length];
    return { lines: Number(size), words, seconds, peakMB: peakMB() };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

void measure(process.argv.slice(2)).then((result) => console.log(JSON.stringify(result)));
