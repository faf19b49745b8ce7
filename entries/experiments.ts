/**
 * The papers' set-ups, presets and published figures.
 * @module ortholab/experiments
 */
export * from "../lib/experiments";
export { bertSetup } from "../extras/experiments/own-bert-setup";
export { figure1Runs, lexiconSetup, table1Runs } from "../extras/experiments/own-lexicon-setup";
export { inductionPreset, type InductionPreset } from "../extras/experiments/induction-presets";
export { inductionSteps } from "../extras/experiments/induction-setups";
