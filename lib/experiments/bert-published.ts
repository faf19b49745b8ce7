import type { LetterPair } from "../letters/similarity/matchers";
import { alphabets } from "../spelling/alphabet";

/** Figures from "BERT Cannot Align Characters" (Maronikolakis, Dufter and Schütze 2021). */
export interface PublishedBert {
  /** §4.2: letters right of 26, as the paper counts them. */
  correct: Record<"EngFake" | "EngDeu" | "EngEll", number>;
  table1: Record<"EngDeu" | "EngEll", LetterPair[]>;
  /**
   * The best cosine of each English letter. Our copy of the paper has lost the Greek letters,
   * so the Greek words are reconstructed, without accents.
   */
  table2: { english: string; greek: string; cosines: number[] }[];
}

const column = (targets: string, hundredths: string): LetterPair[] =>
  hundredths.split(" ").map((score, at) => ({
    source: alphabets.latin[at],
    target: targets[at],
    score: Number(score) / 100,
  }));

/** The first paper's own counts and tables. */
export const publishedBert: PublishedBert = {
  correct: { EngFake: 26, EngDeu: 11, EngEll: 3 },
  table1: {
    EngDeu: column(
      "azlxhfgxizczmnopcrxkzhwxcc",
      "96 94 95 92 96 94 97 93 97 97 95 96 96 98 98 97 96 98 94 93 93 94 96 98 97 94",
    ),
    EngEll: column(
      "ρξισοιλττηννψηαπρλντφπτνντ",
      "98 98 96 96 98 98 98 98 98 96 97 98 96 95 97 97 97 99 99 98 97 99 98 99 98 98",
    ),
  },
  table2: [
    {
      english: "monastery",
      greek: "μοναστηρι",
      cosines: [0.63, 0.5, 0.37, 0.49, 0.23, 0.43, 0.34, 0.31, 0.22],
    },
    { english: "test", greek: "τεστ", cosines: [0.29, 0.21, 0.13, 0.34] },
    { english: "cardiac", greek: "καρδιακοσ", cosines: [0.77, 0.63, 0.55, 0.19, 0.24, 0.49, 0.52] },
  ],
};
