// Decipherment: the share of lost words to which blind matchWords gives a right cognate.
// Options: --data DIR, whose .tsv files hold a header and then lost<TAB>known, with | between
// alternatives and _ for none; --seeds N. Each seed has its own shuffle and cipher.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { createRandom } from "../lib/core/random";
import { matchWords } from "../extras/names/match-words";
import { cipher } from "./cipher";
import { countOption, requiredPath, median, percent, timed } from "./measuring";

function readCognates(path: string): { cognates: Map<string, string[]>; known: string[] } {
  const [cognates, known] = [new Map<string, string[]>(), new Set<string>()];
  for (const line of readFileSync(path, "utf8").trim().split(/\r?\n/).slice(1)) {
    const [lost, theirs] = line
      .split("\t")
      .map((cell) => cell.split("|").filter((word) => word !== "_"));
    for (const word of lost) cognates.set(word, [...(cognates.get(word) ?? []), ...theirs]);
    for (const word of theirs) known.add(word);
  }
  return { cognates, known: [...known] };
}

async function measure(path: string, seeds: number): Promise<object> {
  const { cognates, known } = readCognates(path);
  const scored = [...cognates.values()].filter(({ length }) => length > 0).length;
  const runs = [];
  for (let seed = 1; seed <= seeds; seed++) {
    const random = createRandom(seed);
    const lost = random.shuffle([...cognates.keys()]);
    const lists = [lost.map(cipher(lost, random).hide), random.shuffle([...known])] as const;
    const options = { blind: true, seed, cache: false };
    const [{ matches }, seconds] = await timed(() => matchWords(...lists, options));
    const right = matches.filter(({ target }, n) => cognates.get(lost[n])!.includes(target!));
    runs.push({ accuracy: percent(right.length, scored), seconds });
  }
  return {
    name: basename(path, ".tsv"),
    words: [cognates.size, known.length],
    accuracy: runs.map(({ accuracy }) => accuracy),
    median: median(runs.map(({ accuracy }) => accuracy)),
    slowestSeconds: Math.max(...runs.map(({ seconds }) => seconds)),
  };
}

export async function run(args: string[]): Promise<object> {
  const { values } = parseArgs({
    args,
    options: { data: { type: "string" }, seeds: { type: "string", default: "5" } },
  });
  const [folder, seeds] = [requiredPath("data", values.data), countOption("seeds", values.seeds)];
  const sets = [];
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".tsv"))) {
    sets.push(await measure(join(folder, file), seeds));
  }
  return { sets };
}
