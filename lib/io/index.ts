// The named data sets, and the papers' file formats.
export {
  hasData,
  listData,
  type DataKind,
  type DataSet,
  type DictionaryPart,
} from "./datasets/catalogue";
export { saveEmbeddings } from "./formats/vector-writer";
export {
  loadNamedCorpus,
  loadNamedDictionary,
  loadNamedEmbeddings,
  type NamedCorpusOptions,
  type NamedEmbeddingsOptions,
} from "./named-data";
