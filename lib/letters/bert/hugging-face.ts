// What Hugging Face's transformers needs, beside the weights, to open a saved model.
import type { StoredTensor } from "../../io/formats/safetensors";
import { customParts, type CharBert } from "./char-bert";
import { LAYER_NORM_EPSILON } from "./layers";
import { OUTPUT_BIAS, WORD_EMBEDDINGS, type BertConfig } from "./model";
import { INITIAL_SPREAD } from "./parameters";
import { END, MASK, PAD, SPECIAL_TOKENS, START } from "./vocabulary";

const UNKNOWN = "[UNK]";
const NEVER_PREDICTED = -1e4;

/** A tokenizer needs [UNK], which training never meets. It comes last, so that no id changes. */
const withUnknown = (vocabulary: string[]): string[] => [...new Set([...vocabulary, UNKNOWN])];

/** Gives [UNK] an embedding of zeros, and a bias that leaves every other probability as it is. */
export function addUnknownRow(tensors: Map<string, StoredTensor>, vocabulary: string[]): void {
  const rows = withUnknown(vocabulary).length;
  for (const name of [WORD_EMBEDDINGS, OUTPUT_BIAS]) {
    const { shape, values } = tensors.get(name)!;
    const longer = new Float32Array(rows * (shape[1] ?? 1));
    longer.fill(name === OUTPUT_BIAS ? NEVER_PREDICTED : 0).set(values);
    tensors.set(name, { shape: [rows, ...shape.slice(1)], values: longer });
  }
}

export function huggingFaceConfig(config: BertConfig): object {
  return {
    architectures: ["BertForMaskedLM"],
    model_type: "bert",
    vocab_size: config.vocabularySize,
    max_position_embeddings: config.maxPositions,
    num_hidden_layers: config.layers,
    hidden_size: config.width,
    num_attention_heads: config.heads,
    intermediate_size: config.innerWidth,
    hidden_dropout_prob: config.dropout,
    attention_probs_dropout_prob: config.dropout,
    hidden_act: "gelu",
    layer_norm_eps: LAYER_NORM_EPSILON,
    initializer_range: INITIAL_SPREAD,
    type_vocab_size: 1,
    pad_token_id: PAD,
    tie_word_embeddings: true,
  };
}

/** Splits a word into letters. A longer token, such as a fake language's 100, stands between spaces. */
function tokenizer(tokens: string[]): object {
  const special = [...SPECIAL_TOKENS, UNKNOWN];
  const literal = (token: string): string => token.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const whole = tokens.filter((token) => [...token].length > 1).map(literal);
  const pattern = { Regex: `\\A(?:${whole.join("|")})\\z|.` };
  const flags = { single_word: false, lstrip: false, rstrip: false, normalized: false };
  return {
    version: "1.0",
    added_tokens: special.map((content) => ({
      id: tokens.indexOf(content),
      content,
      special: true,
      ...flags,
    })),
    normalizer: { type: "NFC" },
    pre_tokenizer: {
      type: "Sequence",
      pretokenizers: [
        ...(tokens.some((token) => /\s/.test(token)) ? [] : [{ type: "WhitespaceSplit" }]),
        { type: "Split", pattern, behavior: "Isolated", invert: false },
      ],
    },
    post_processor: {
      type: "BertProcessing",
      cls: [tokens[START], START],
      sep: [tokens[END], END],
    },
    model: {
      type: "WordLevel",
      vocab: Object.fromEntries(tokens.map((token, id) => [token, id])),
      unk_token: UNKNOWN,
    },
  };
}

/** The text of each file, by its name. */
export function huggingFaceFiles(model: CharBert, formatVersion: number): Record<string, string> {
  const tokens = withUnknown(model.vocabulary);
  const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  // Under BERT's name, transformers would run these weights through the standard architecture.
  const ownType = { model_type: "ortholab-custom-bert", architectures: undefined };
  return {
    "config.json": json({
      ortholab_format_version: formatVersion,
      ...huggingFaceConfig({ ...model.config, vocabularySize: tokens.length }),
      ...(customParts(model).length > 0 && ownType),
    }),
    "vocab.txt": `${tokens.join("\n")}\n`,
    "tokenizer.json": json(tokenizer(tokens)),
    "tokenizer_config.json": json({
      tokenizer_class: "PreTrainedTokenizerFast",
      model_max_length: model.config.maxPositions,
      model_input_names: ["input_ids", "attention_mask"],
      pad_token: tokens[PAD],
      cls_token: tokens[START],
      sep_token: tokens[END],
      mask_token: tokens[MASK],
      unk_token: UNKNOWN,
    }),
  };
}
