/**
 * Alphabets, fake languages, edit distance and the learned edit model, with which it transliterates.
 * @module ortholab/spelling
 */
export * from "../lib/spelling";
export {
  alignSpelling,
  spellingScore,
  spellingScorer,
  type Edit,
  type EditContext,
  type EditModel,
  type EditNetwork,
  type EditStep,
} from "../extras/respelling/edit-model";
export { loadEditModel, saveEditModel } from "../extras/respelling/edit-model-file";
export { trainEditModel, type EditModelOptions } from "../extras/respelling/edit-training";
export { romanisationPrior } from "../extras/respelling/priors";
export {
  transliterate,
  transliterations,
  type Transliteration,
  type TransliterationOptions,
} from "../extras/respelling/transliteration";
export {
  trainTransliterator,
  type TransliteratorOptions,
} from "../extras/respelling/transliterator";
