// The papers' set-ups, presets and published figures; sweeps and comparisons.
export { bertPreset, describeBertPreset, type BertPreset } from "./bert-presets";
export { publishedBert, type PublishedBert } from "./bert-published";
export {
  bertSetup,
  loadBertCorpus,
  type BertLanguages,
  type BertSetup,
  type BertSetupName,
} from "./bert-setups";
export {
  extensionCorrections,
  spellingFacts,
  type Correction,
  type SpellingFacts,
} from "./lexicon-measurements";
export { lexiconPreset, type LexiconPreset } from "./lexicon-presets";
export {
  publishedLexicon,
  type LexiconLanguage,
  type LexiconMethod,
  type PublishedLexicon,
} from "./lexicon-published";
export type { LexiconData } from "./lexicon-data";
export { greekSetup, lexiconLanguages, lexiconSetup, type LexiconSetup } from "./lexicon-setups";
export {
  recordedPaperTest,
  type PaperTest,
  type PaperTestAnswer,
  type PaperTestRun,
} from "./paper-test";
export {
  recordedFinnishCollapse,
  type CollapseTrial,
  type RecordedCollapse,
} from "./finnish-collapse";
export { presetName, type PresetName } from "./preset";
export { sweep, type Grid, type SweepOptions, type SweepRow } from "./sweep";
export {
  compare,
  type Answer,
  type CompareOptions,
  type Comparison,
  type Difference,
  type ScoredRun,
} from "./compare";
export {
  describeRecorded,
  recordedBert,
  recordedLadder,
  recordedSeeds,
  type Recorded,
  type RecordedBert,
  type RecordedSeed,
  type RecordedStep,
} from "./recordings";
export { recordedRelatives, type Relative } from "./relatives";
export { rankTrend, type Trend } from "./trend";
export { againstPaper, describeEstimate } from "./wording";
export { lexiconRun } from "./lexicon-runs";
export { figure1Runs, type Figure1Run, type Figure1Runs } from "./figure-1";
export { recordedScales, type Constants, type RecordedScales, type ScaleRun } from "./scales";
export {
  lexiconMethods,
  lexiconTable,
  recordedLargeTable1,
  table1Runs,
  type Table1Run,
  type Table1Runs,
  type TableRow,
} from "./table-1";
export {
  differenceOverRuns,
  meanOverRuns,
  type Estimate,
  type OverRunsOptions,
} from "./statistics";
export { wilson, type Share } from "../core/wilson";
export { bertTrial, lexiconTrial, type BertTrial, type LexiconTrial } from "./trials";
