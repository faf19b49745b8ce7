// Alphabets, fake languages, edit distance and symmetric delete.
export { alphabetOf, alphabets, letterFrequencies } from "./alphabet";
export { editDistance } from "./edit-distance";
export { encipher, fakeLanguages, type FakeCorpus, type FakeLanguage } from "./fake-language";
export { similarPairs, type SimilarPairs, type SimilarPairsOptions } from "./symmetric-delete";
export { drifted } from "./drift";
export { trigramDistance } from "./trigram-distance";
