import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../lib/core/files";
import { loadEmbeddings } from "../../extras/readers/load-embeddings";
import type { Dictionary, Embeddings } from "../../lib/core/language-data";
import { saveEmbeddings } from "../../lib/io/formats/vector-writer";
import { similarityAdjustment } from "../../lib/words/paper/adjustment";
import { evaluate } from "../../lib/words/mapping/evaluation";
import { createMapping } from "../../lib/words/mapping/mapping";
import type { Mapping } from "../../lib/words/mapping/mapping";
import { identicalWords, numerals } from "../../lib/words/mapping/seeds";
import { selfLearn, type SelfLearnOptions } from "../../lib/words/self-learning";
import { measureApart } from "../measuring";
import { runPeer } from "../peer";
import type { Job, Measured } from "./measure";

export interface Setting {
  /** The peer's checkout. */
  peer: string;
  words: number;
  /** For files that the run may leave behind. */
  folder: string;
  test: Dictionary;
}

interface Part {
  peer: "vecmap" | "authors";
  size: "words" | "large" | "small";
  measure(setting: Setting): Promise<object>;
}

interface PeerRun {
  seconds: number;
  objective: number;
  rounds: number;
}

const BUNDLED_WORDS = 20_000;
const PEER = join(__dirname, "peer.py");
const COMBINED = { extension: 1 / 8, similarity: 1 };

function loadPair(words: number): Promise<Embeddings[]> {
  const suffix = words > BUNDLED_WORDS ? "-full" : "";
  return Promise.all(["en", "de"].map((name) => loadEmbeddings(name + suffix, { limit: words })));
}

/** Both sides read these same two text files. */
async function writePair({ folder, words }: Setting): Promise<string[]> {
  const paths = ["en", "de"].map((name) => join(folder, `${name}.${words}.vec`));
  if (paths.every(existsSync)) return paths;
  for (const [side, vectors] of (await loadPair(words)).entries())
    await saveEmbeddings(paths[side], vectors);
  return paths;
}

async function ours(setting: Setting, options: SelfLearnOptions): Promise<Measured> {
  const path = join(setting.folder, "job.json");
  const job: Job = { files: await writePair(setting), options, test: setting.test };
  await writeAtomically(path, JSON.stringify(job));
  return measureApart(join(__dirname, "measure.ts"), [path]);
}

async function theirs<Result>(task: string, setting: Setting, ...args: string[]): Promise<Result> {
  return runPeer(PEER, [
    task,
    setting.peer,
    setting.folder,
    ...(await writePair(setting)),
    ...args,
  ]);
}

/** The vectors that the peer's last run wrote. */
async function peerMapping({ folder }: Setting): Promise<Mapping> {
  const source = await loadEmbeddings(join(folder, "source.mapped"));
  return createMapping({ source, target: await loadEmbeddings(join(folder, "target.mapped")) });
}

async function timed<T>(work: () => Promise<T>): Promise<{ value: T; seconds: number }> {
  const started = performance.now();
  const value = await work();
  return { value, seconds: (performance.now() - started) / 1000 };
}

/** Neither time includes reading or writing. Ours includes normalising, and the peer's does not. */
async function convergence(setting: Setting): Promise<object> {
  const ortholab = await ours(setting, {});
  console.error("ortholab", JSON.stringify(ortholab));
  const run = await theirs<PeerRun>("converge", setting);
  const vecmap = { ...run, accuracy: evaluate(await peerMapping(setting), setting.test).accuracy };
  const objectiveGap = ortholab.objective - vecmap.objective;
  return { ortholab, vecmap, speedup: vecmap.seconds / ortholab.seconds, objectiveGap };
}

let vecmapRound: Promise<PeerRun> | undefined;
const theirRound = (setting: Setting): Promise<PeerRun> =>
  (vecmapRound ??= theirs("round", setting));

async function round(setting: Setting): Promise<object> {
  const exact = await ours(setting, { solver: "exact", maxRounds: 1 });
  const vecmap = await theirRound(setting);
  return { exact, vecmap, speedup: vecmap.seconds / exact.seconds };
}

/** vecmap would take hours to converge here, so our time is given in rounds of its. */
async function large(setting: Setting): Promise<object> {
  const vecmap = await theirRound(setting);
  const runs: Record<string, object> = {};
  for (const [method, options] of Object.entries({ baseline: {}, combined: COMBINED })) {
    const run = await ours(setting, options);
    runs[method] = { ...run, vecmapRounds: run.seconds / vecmap.seconds };
    console.error(method, JSON.stringify(runs[method]));
  }
  return { ...runs, vecmap };
}

async function reader(setting: Setting): Promise<object> {
  const [path] = await writePair(setting);
  const vecmap = await theirs<{ seconds: number }>("read", setting);
  const { seconds } = await timed(() => loadEmbeddings(path));
  return { ortholab: { seconds }, vecmap, speedup: vecmap.seconds / seconds };
}

async function pairs(setting: Setting): Promise<object> {
  const [source, target] = await loadPair(setting.words);
  const { value, seconds } = await timed(() => similarityAdjustment(source, target));
  const sum = value.values.reduce((total, each) => total + each, 0);
  const authors = await theirs<{ seconds: number }>("pairs", setting);
  const ortholab = { seconds, pairs: value.values.filter((each) => each > 0).length, sum };
  return { ortholab, authors, speedup: authors.seconds / seconds };
}

/**
 * The exact solver against the authors' code. Fewer seeds than dimensions leave the first W open,
 * and each program then makes its own choice, so identical strings are run as well as numerals.
 */
async function agreement(setting: Setting): Promise<object> {
  const [source, target] = await loadPair(setting.words);
  const methods: [string, SelfLearnOptions, string[]][] = [
    ["baseline", {}, []],
    ["extension", { extension: 1 / 8 }, ["--orthographic_ext=8"]],
    ["similarity", { similarity: 1 }, ["--orthographic_sim=1"]],
    ["combined", COMBINED, ["--orthographic_ext=8", "--orthographic_sim=1"]],
  ];
  const runs: object[] = [];
  for (const makeSeeds of [identicalWords, numerals]) {
    const seeds = makeSeeds(source, target);
    const path = join(setting.folder, "seeds.txt");
    await writeAtomically(
      path,
      seeds.map((pair) => `${pair.join(" ")}\n`),
    );
    for (const [method, options, flags] of methods) {
      const authors = await theirs<PeerRun>("authors", setting, `--dictionary=${path}`, ...flags);
      const expected = await (await peerMapping(setting)).lexicon();
      const mapping = await selfLearn(source, target, { ...options, seeds, solver: "exact" });
      const same = (await mapping.lexicon()).filter(
        ({ target }, row) => target === expected[row].target,
      );
      runs.push({
        seeds: makeSeeds.name,
        seedPairs: seeds.length,
        method,
        sameTranslation: same.length / expected.length,
        objectiveGap: mapping.training.objective - authors.objective,
        rounds: { ortholab: mapping.training.history.length, authors: authors.rounds },
      });
      console.error(JSON.stringify(runs.at(-1)));
    }
  }
  return { runs };
}

export const PARTS = new Map<string, Part>([
  ["convergence", { peer: "vecmap", size: "words", measure: convergence }],
  ["round", { peer: "vecmap", size: "large", measure: round }],
  ["large", { peer: "vecmap", size: "large", measure: large }],
  ["reader", { peer: "vecmap", size: "large", measure: reader }],
  ["pairs", { peer: "authors", size: "large", measure: pairs }],
  ["agreement", { peer: "authors", size: "small", measure: agreement }],
]);
