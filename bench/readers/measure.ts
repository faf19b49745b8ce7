// measure.ts LOADER PATH OPTIONS reads one file, and prints what that cost.
import { loadCorpus } from "../../extras/readers/load-corpus";
import { loadDictionary } from "../../extras/readers/load-dictionary";
import { loadEmbeddings } from "../../extras/readers/load-embeddings";

const loaders = { loadCorpus, loadDictionary, loadEmbeddings };
export type Loader = keyof typeof loaders;

export interface Reading {
  seconds: number;
  cpuSeconds: number;
  /** Of the whole process. */
  peakMB: number;
}

async function measure([loader, path, options]: string[]): Promise<Reading> {
  const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
  await loaders[loader as Loader](path, JSON.parse(options));
  const { user, system } = process.cpuUsage(cpuBefore);
  return {
    seconds: Math.round(performance.now() - started) / 1000,
    cpuSeconds: Math.round((user + system) / 1000) / 1000,
    peakMB: Math.round((process.resourceUsage().maxRSS * 1024) / 1e6),
  };
}

void measure(process.argv.slice(2)).then((reading) => console.log(JSON.stringify(reading)));
