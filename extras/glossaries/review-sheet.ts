// A spreadsheet in which a person marks translations right or wrong. `loadCorrections` reads it back.
import { z } from "zod";
import { isDescriptor } from "../../lib/core/files";
import { parseOptions } from "../../lib/core/options";
import type { OutputForm } from "../../lib/core/outputs";
import { saveSpreadsheet } from "../../lib/core/spreadsheet";
import type { Mapping } from "../lexicons/mapping/mapping";
import { lookUp } from "./look-up";

/** Options of `saveReviewSheet`. */
export interface ReviewOptions {
  /** How many words to list. Default: 200. */
  count?: number;
  /** The words to choose among, the most important first. Default: the 5,000 commonest that have letters. */
  words?: readonly string[];
}

/** "suggested" repeats the target, so that one which was typed over can be told. */
const HEADINGS = [
  "source",
  "target",
  "right (y/n)",
  "correction",
  "confidence",
  "alternatives",
  "suggested",
];
const COMMON_WORDS = 5000;

/** A sheet with no answer, no note and no changed target. */
export const REVIEW_FORM: OutputForm = {
  start: /^\ufeff"source"[,\t]"target"[,\t]"right \(y\/n\)".*"(alternatives|suggested)"\n/,
  row: /^(?:"[^"]*")+([,\t])((?:"[^"]*")*)\1\1\1(?:[\d.]*|"\w+")\1(?:"[^"]*")*(?:\1\2)?$/,
};

const schema = z.strictObject({
  count: z.int().min(1).default(200),
  words: z.array(z.string()).optional(),
});

/**
 * Writes the translations that are most worth checking, first things first: those of common words that
 * may be wrong. Words with an accepted pair are left out. A sheet that was edited is never replaced.
 */
export async function saveReviewSheet(
  path: string,
  mapping: Mapping,
  options: ReviewOptions = {},
): Promise<void> {
  const { count, words: given } = parseOptions("saveReviewSheet", schema, options);
  const words =
    given ??
    mapping.source.words
      .filter((word) => /^[\p{L}\p{M}'’-]+$/u.test(word))
      .slice(0, Math.max(count, COMMON_WORDS));
  const rows = lookUp(mapping, words, { k: 4 })
    .map(([first, ...others], place) => {
      // A word's frequency falls as 1 / rank. The root leaves room for rarer words that are surely wrong.
      const worth = (1 - (first?.confidence ?? 0)) / Math.sqrt(place + 50);
      return { source: words[place], first, others, worth };
    })
    .filter(({ first }) => first?.basis !== "accepted")
    .sort((a, b) => b.worth - a.worth)
    .slice(0, count)
    .map(({ source, first, others }) => {
      const confidence =
        first?.confidence === undefined ? first?.basis : Number(first.confidence.toFixed(2));
      const alternatives = others.map(({ word }) => word).join(" | ");
      return [source, first?.word, null, null, confidence, alternatives, first?.word];
    });
  // Standard output is read by a program or a terminal, and a file by a spreadsheet.
  const tabs = !isDescriptor(path);
  await saveSpreadsheet(path, [HEADINGS, ...rows], { tabs, form: REVIEW_FORM });
}
