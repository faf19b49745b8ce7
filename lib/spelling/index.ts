/**
 * Alphabets, fake languages, edit distance and the learned edit model.
 * @module ortholab/spelling
 */
export { alphabetOf, alphabets, letterFrequencies } from "./alphabet";
export { editDistance } from "./edit-distance";
export {
  alignSpelling,
  spellingScore,
  spellingScorer,
  transliterate,
  type Edit,
  type EditModel,
  type EditStep,
} from "./edit-model";
export { trainEditModel, type EditModelOptions } from "./edit-training";
export { encipher, fakeLanguages, type FakeCorpus, type FakeLanguage } from "./fake-language";
export { similarPairs, type SimilarPairs, type SimilarPairsOptions } from "./symmetric-delete";
