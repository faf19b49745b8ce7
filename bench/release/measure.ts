// Runs the library of one checkout, through calls and data that every release has.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeAtomically } from "../../lib/core/files";
import { frequencyList, runningText, textVectors, wordPairs } from "../readers/inputs";

export type Timings = Record<string, { seconds: number; result: number }>;

const timings: Timings = {};

async function time<T>(
  name: string,
  call: () => Promise<T>,
  score: (made: T) => number,
): Promise<void> {
  const started = performance.now();
  const made = await call();
  timings[name] = { seconds: (performance.now() - started) / 1000, result: score(made) };
}

type Library = typeof import("../../lib");

async function methods(lab: Library): Promise<void> {
  const cache = false;
  await lab.startEngine();
  const [english, greek] = [
    await lab.loadCorpus("en"),
    await lab.loadCorpus("el", { foldAccents: true }),
  ];
  const text = lab.prepareText([english, greek]);
  const large = {
    layers: 6,
    width: 192,
    heads: 3,
    batchTokens: 2048,
    tokens: 100_000,
    dropout: 0.1,
  };
  for (const [name, size] of Object.entries({ "3x64": { tokens: 1e6 }, "6x192": large })) {
    const train = (): ReturnType<Library["trainCharBert"]> =>
      lab.trainCharBert(text, { ...size, evaluations: 1, cache });
    await time(`BERT ${name}`, train, ({ curve }) => curve.at(-1)!.loss);
  }
  await time(
    "alignLetters",
    () => lab.alignLetters(english, greek, { cache }),
    ({ pairs }) => lab.scoreAlignment(pairs, lab.gold.englishGreek).correct,
  );

  const [en, it] = [await lab.loadEmbeddings("en"), await lab.loadEmbeddings("it")];
  const test = await lab.loadDictionary("en-it", "test");
  const accuracy = (mapping: Parameters<Library["evaluate"]>[0]): number =>
    lab.evaluate(mapping, test).accuracy;
  const shared = { seeds: "identical", warnings: false, cache } as const;
  await time(
    "exact, 5 rounds",
    () => lab.selfLearn(en, it, { ...shared, solver: "exact", maxRounds: 5 }),
    accuracy,
  );
  await time("shortlist", () => lab.selfLearn(en, it, shared), accuracy);
  await time("induceLexicon", () => lab.induceLexicon(en, it, { cache }), accuracy);
}

async function readers(lab: Library, path: string): Promise<void> {
  const words = (read: { words: unknown[] }): number => read.words.length;
  await writeAtomically(path, textVectors(20_000));
  await time("vectors", () => lab.loadEmbeddings(path), words);
  await writeAtomically(path, wordPairs(100_000));
  await time(
    "dictionary",
    () => lab.loadDictionary(path),
    ({ length }) => length,
  );
  await writeAtomically(path, frequencyList(100_000));
  await time("frequency list", () => lab.loadCorpus(path), words);
  await writeAtomically(path, runningText(2e6));
  await time("running text", () => lab.loadCorpus(path), words);
}

async function main(root: string): Promise<void> {
  const lab: Library = module.require(join(root, "lib"));
  const folder = await mkdtemp(join(tmpdir(), "ortholab-release-"));
  await readers(lab, join(folder, "input")).finally(() => rm(folder, { recursive: true }));
  await methods(lab);
  console.log(JSON.stringify(timings));
}

void main(process.argv[2]);
