// One uncached run of induceLexicon. Arguments: the two vector names, and a limit on their words.
import { startEngine, type EngineName } from "../../lib/engine/backend";
import { loadEmbeddings } from "../../extras/readers/load-embeddings";
import { induceLexicon } from "../../extras/lexicons/induce-lexicon";

export interface Measured {
  engine: EngineName;
  sourceWords: number;
  targetWords: number;
  fitSeconds: number;
  /** For 1,500 words, spread over the vocabulary. */
  translateSeconds: number;
  /** Of the whole process, reading and translating included. */
  peakMB: number;
}

const TRANSLATED = 1500;

async function measure([from, to, words]: string[]): Promise<Measured> {
  const engine = await startEngine();
  const source = await loadEmbeddings(from, { limit: Number(words) });
  const target = await loadEmbeddings(to, { limit: Number(words) });
  const started = performance.now();
  const mapping = await induceLexicon(source, target, { cache: false });
  const fitted = performance.now();
  const stride = Math.ceil(source.words.length / TRANSLATED);
  mapping.translateAll(source.words.filter((_, row) => row % stride === 0));
  return {
    engine,
    sourceWords: source.words.length,
    targetWords: target.words.length,
    fitSeconds: (fitted - started) / 1000,
    translateSeconds: (performance.now() - fitted) / 1000,
    peakMB: Math.round(process.resourceUsage().maxRSS / 1024),
  };
}

void measure(process.argv.slice(2)).then((measured) => console.log(JSON.stringify(measured)));
