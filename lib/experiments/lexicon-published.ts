// Figures of Riley and Gildea (2018), "Orthographic Features for Bilingual Lexicon Induction".
// None of them is ours. Accuracies are in percent.

/** A target language of the paper. */
export type LexiconLanguage = "de" | "it" | "fi";
/** A row of Table 1. */
export type LexiconMethod = "baseline" | "extension" | "similarity" | "combined";

type ByLanguage<T> = Record<LexiconLanguage, T>;

/** The shape of `publishedLexicon`. */
export interface PublishedLexicon {
  table1: Record<LexiconMethod, { alone: ByLanguage<number>; withIdentity: ByLanguage<number> }>;
  /** Development accuracy, from the debug branch of the authors' repository. */
  figure1: Record<"extension" | "similarity", { scales: number[] } & ByLanguage<number[]>>;
  table2: { language: LexiconLanguage; source: string; extension: string; baseline: string }[];
  /** The size of the union of the two alphabets. */
  alphabet: ByLanguage<number>;
  translationsPerWord: ByLanguage<number>;
  /** These four are given roughly, for all three languages at once. */
  similarPairs: number;
  allPairs: number;
  mostSkippedShare: number;
  identicalShare: number;
}

/** The figures of Riley and Gildea (2018), on their own data. Accuracies are in percent. */
export const publishedLexicon: PublishedLexicon = {
  table1: {
    baseline: {
      alone: { de: 40.27, it: 39.4, fi: 26.47 },
      withIdentity: { de: 51.73, it: 44.07, fi: 42.63 },
    },
    extension: {
      alone: { de: 50.33, it: 48.4, fi: 29.63 },
      withIdentity: { de: 55.4, it: 47.13, fi: 43.54 },
    },
    similarity: {
      alone: { de: 43.73, it: 39.93, fi: 28.16 },
      withIdentity: { de: 52.2, it: 44.27, fi: 41.99 },
    },
    combined: {
      alone: { de: 53.53, it: 49.13, fi: 32.51 },
      withIdentity: { de: 55.53, it: 46.27, fi: 41.78 },
    },
  },
  figure1: {
    extension: {
      scales: [1e-6, 1 / 16, 1 / 8, 1 / 6, 1 / 4, 1 / 2, 1],
      de: [64.9, 64.8, 63.8, 61.9, 49.6, 0.2, 0],
      it: [66.8, 68, 69.5, 65.3, 44, 0.1, 0],
      fi: [47.6, 46.2, 43.1, 38.4, 12.9, 0, 0],
    },
    similarity: {
      scales: [1e-6, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2],
      de: [65.4, 65.7, 65.6, 65.7, 65.9, 66.3, 65.6],
      it: [67.7, 67.4, 68, 68, 67.8, 66.4, 66.2],
      fi: [45.5, 45.5, 45.7, 47, 47.9, 47.4, 48.4],
    },
  },
  table2: [
    { language: "de", source: "caesium", extension: "cäsium", baseline: "isotope" },
    { language: "de", source: "unevenly", extension: "ungleichmäßig", baseline: "gleichmäßig" },
    { language: "de", source: "Ethiopians", extension: "Äthiopier", baseline: "Afrikaner" },
    { language: "it", source: "autumn", extension: "autunno", baseline: "primavera" },
    { language: "it", source: "Brueghel", extension: "Bruegel", baseline: "Dürer" },
    { language: "fi", source: "Latvians", extension: "latvialaiset", baseline: "ukrainalaiset" },
  ],
  alphabet: { de: 200, it: 199, fi: 287 },
  translationsPerWord: { de: 1.3, it: 1.2, fi: 1.4 },
  similarPairs: 2e6,
  allPairs: 40e9,
  mostSkippedShare: 0.001,
  identicalShare: 0.2,
};
