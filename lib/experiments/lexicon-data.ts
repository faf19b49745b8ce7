// The data of a set-up of the second paper: which sets a language stands for, and a reader's own.
import { existsSync } from "node:fs";
import { z } from "zod";
import { commonest } from "../core/embeddings";
import { InputError } from "../core/errors";
import { warn } from "../core/host";
import type { Dictionary, Embeddings } from "../core/language-data";
import { parseOptions } from "../core/options";
import { createRandom } from "../core/random";
import { hasData, namesOf } from "../io/datasets/catalogue";
import { loadNamedDictionary, loadNamedEmbeddings } from "../io/named-data";

/**
 * A pair of languages of your own. Each part is the name of a data set, or what a loader gave. With
 * `ortholab/experiments`, it may also be a file that `loadEmbeddings` or `loadDictionary` reads.
 */
export interface LexiconData {
  /** Default: "en-fasttext". */
  source?: string | Embeddings;
  target: string | Embeddings;
  /** A named one has its own test part. Of any other, a fixed random half of the source words are tested. */
  dictionary: string | Dictionary;
  /** Pairs to test on instead. Their source words are then left out of `dictionary`. */
  test?: string | Dictionary;
  /** For tables and figures. Default: that of the target's vectors. */
  name?: string;
}

/** The English of every set-up: its vectors are of the same kind as the other languages'. */
export const ENGLISH = "en-fasttext";

const vectors = z.union(
  [z.string(), z.custom<Embeddings>((given) => Array.isArray((given as Embeddings)?.words))],
  "expected a name, a file or vectors",
);
const pairs = z.union(
  [z.string(), z.array(z.tuple([z.string(), z.string()]))],
  "expected a name, a file or a list of [source, target] pairs",
);
const schema = z.strictObject({
  source: vectors.optional(),
  target: vectors,
  dictionary: pairs,
  test: pairs.optional(),
  name: z.string().optional(),
});

export const checkedData = (data: LexiconData): LexiconData =>
  parseOptions("lexiconSetup", schema, data);

/** Of every language that has both vectors and a dictionary from English. */
export const NAMES: Record<string, string> = {
  de: "German",
  it: "Italian",
  fi: "Finnish",
  el: "Greek",
  ru: "Russian",
};

/** The bundled sets of a language, or else those that can be fetched. */
function usualData(language: string): LexiconData {
  if (!Object.hasOwn(NAMES, language)) {
    throw new InputError(
      `lexiconSetup: there are vectors and a dictionary for ${Object.keys(NAMES).join(", ")}, but not for ` +
        `"${language}". For data of your own, pass { target: "xx.vec", dictionary: "en-xx.tsv" }.`,
    );
  }
  const target = hasData(language) ? language : `${language}-full`;
  const dictionary = hasData(`en-${language}`) ? `en-${language}` : `en-${language}-muse`;
  const absent = [target, dictionary].filter((name) => !hasData(name));
  if (absent.length === 0) return { target, dictionary };
  throw new InputError(`lexiconSetup: first run: npx ortholab fetch ${absent.join(" ")}`);
}

/** With `largest`, the paper's own data where it was fetched, or else the largest that is here. */
export function dataOf(language: string, largest: boolean): LexiconData {
  const usual = usualData(language);
  if (!largest) return usual;
  const theirs = {
    source: "en-dinu",
    target: `${language}-dinu`,
    dictionary: `en-${language}-dinu`,
  };
  if (Object.values(theirs).every(hasData)) return theirs;
  if (namesOf("vectors").includes(theirs.target)) {
    warn(
      `The paper's own ${NAMES[language]} data is not here, so other data stands in. To use it, run: ` +
        `npx ortholab fetch ${Object.values(theirs).join(" ")}`,
    );
  }
  const [source, target] = [[`${ENGLISH}-full`, "en-full"].find(hasData), `${language}-full`];
  const dictionary = [`en-${language}-muse`].find(hasData) ?? usual.dictionary;
  return { ...usual, ...(source && hasData(target) && { source, target }), dictionary };
}

/** The readers of users' files are in extras/, which reads them before it calls this. */
function knownName(kind: "vectors" | "dictionary", given: string): string {
  if (namesOf(kind).includes(given)) return given;
  throw new InputError(
    existsSync(given)
      ? `For a file such as ${given}, import lexiconSetup from "ortholab/experiments".`
      : `lexiconSetup: "${given}" is no file, and none of the names ${namesOf(kind).join(", ")}.`,
  );
}

/** The commonest `limit` words. */
export async function vectorsOf(given: string | Embeddings, limit: number): Promise<Embeddings> {
  if (typeof given !== "string") return commonest(given, limit);
  return loadNamedEmbeddings(knownName("vectors", given), { limit });
}

async function pairsOf(given: string | Dictionary, part: "dev" | "test"): Promise<Dictionary> {
  if (typeof given !== "string") return given;
  return loadNamedDictionary(knownName("dictionary", given), part);
}

/** The split looks at no vocabulary, so a word is a test word at every size. */
export async function partsOf({
  dictionary,
  test,
}: LexiconData): Promise<{ training: Dictionary; test: Dictionary }> {
  const all = await pairsOf(dictionary, "dev");
  if (!test && typeof dictionary === "string")
    return { training: all, test: await pairsOf(dictionary, "test") };
  const given = test === undefined ? undefined : await pairsOf(test, "test");
  const words = [...new Set((given ?? all).map(([word]) => word))].sort();
  const tested = new Set(
    given
      ? words
      : createRandom(0)
          .shuffle(words)
          .slice(words.length / 2),
  );
  return {
    training: all.filter(([word]) => !tested.has(word)),
    test: given ?? all.filter(([word]) => tested.has(word)),
  };
}
