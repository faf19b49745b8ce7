import { InputError } from "../../core/errors";

/** A vocabulary starts with these, under BERT's names. [CLS] and [SEP] start and end a word. */
export const SPECIAL_TOKENS = ["[PAD]", "[CLS]", "[SEP]", "[MASK]"];
export const [PAD, START, END, MASK] = [0, 1, 2, 3];

/** One side of a model. */
export interface Language {
  name: string;
  /** The tokens of each letter: the letter itself, except in a fake language. */
  spelling: Map<string, string[]>;
}

/** The first or the second language of a model. */
export type Side = "source" | "target";

export const SIDES: readonly Side[] = ["source", "target"];

export function languageOn({ languages }: { languages: Language[] }, side: Side): Language {
  const language = languages[SIDES.indexOf(side)];
  if (language) return language;
  throw new InputError(
    side === "target"
      ? `There is no target language, only ${languages[0].name}. To add one to a model, train on both corpora with { from: model, read: "target" }.`
      : `A side is "source" or "target", got ${side}.`,
  );
}

export const tokensOf = ({ spelling }: Language): Set<string> =>
  new Set([...spelling.values()].flat());

export function buildVocabulary(languages: Language[]): string[] {
  return [...new Set([...SPECIAL_TOKENS, ...languages.flatMap((one) => [...tokensOf(one)])])];
}

/** The tokens that a model reads for a word, without its start and end. */
export function tokenize({ name, spelling }: Language, word: string): string[] {
  return [...word].flatMap((letter) => {
    const tokens = spelling.get(letter);
    if (tokens) return tokens;
    const known = [...spelling.keys()].join("");
    throw new InputError(`The model never saw "${letter}" in ${name}, whose letters are ${known}.`);
  });
}

/** Gives a function from tokens to their ids. */
export function createEncoder(vocabulary: readonly string[]): (tokens: string[]) => number[] {
  const ids = new Map(vocabulary.map((token, id) => [token, id]));
  return (tokens) =>
    tokens.map((token) => {
      const id = ids.get(token);
      if (id === undefined) throw new InputError(`The token "${token}" is in neither language.`);
      return id;
    });
}
