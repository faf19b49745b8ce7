import { Option, type Command } from "commander";
import {
  choice,
  collect,
  commaList,
  pattern,
  positiveNumber,
  probability,
  wholeNumber,
} from "./arguments";
import { encodingOption } from "./files";
import type { InduceFlags } from "./induce-flags";

const METHODS = ["baseline", "extension", "similarity", "combined", "best"];
const SOLVERS = ["exact", "shortlist"];
const VECTOR_OPTIONS = [
  ...["text", "method", "seeds", "solver", "limit", "cutoff", "supervised", "vectors"],
  ...["stripTags", "stripPattern"],
];

export function addInduce(program: Command): void {
  const parallel = new Option(
    "--parallel",
    "the inputs translate each other line by line, or are one TSV or TMX file",
  );
  program
    .command("induce")
    .description("Induce a bilingual lexicon from two sets of word vectors, or from texts.")
    .argument("<source>", "a vector file, or the name of bundled or fetched vectors")
    .argument("[target]", "the same for the language to translate into")
    .addOption(parallel.conflicts(VECTOR_OPTIONS))
    .option("--text", "the inputs are unrelated texts, to train vectors on first")
    .addOption(choice("--method", "how to learn", METHODS).default("best"))
    .option(
      "--seeds <seeds>",
      "numerals, identical, a dictionary file or, for best, unsupervised (default: identical for best, else numerals)",
    )
    .addOption(choice("--solver", "for the paper's methods (default: shortlist)", SOLVERS))
    .option("--limit <words>", "read only the first words of each file", wholeNumber)
    .option("--extension <c_e>", "weight of letter counts (default: 1/8)", positiveNumber)
    .option("--similarity <c_s>", "weight of edit similarity (default: 1)", positiveNumber)
    .option("-k, --deletions <count>", "k of symmetric delete, 1 to 3 (default: 1)", wholeNumber)
    .option("--max-rounds <count>", "a cap on rounds", wholeNumber)
    .option("--max-minutes <minutes>", "then end with one more full round", positiveNumber)
    .option(
      "--cutoff <words>",
      "for best: the commonest words that it learns from (default: 20000)",
      wholeNumber,
    )
    .option("--supervised", "for best: fit once to the seeds, with no self-learning")
    .option("--min-confidence <p>", "for best: write only translations this sure", probability)
    .option("--seed <number>", "fixes every random choice (default: 0)", wholeNumber)
    .option("--corrections <file>", "a review sheet, or pairs to accept; may be repeated", collect)
    .option("--source-words <file>", "translate only these words, one on each line")
    .option("--target-words <file>", "choose translations only among these words")
    .option("--identity", "translate a word as itself if the target vocabulary holds it")
    .option("--test <file>", "a dictionary to score against, or a named one such as en-de")
    .option("--out <file>", "write source, target and score, separated by tabs")
    .option("--spreadsheet <file>", "write the lexicon as CSV in which no word runs as a formula")
    .option("--vectors <folder>", "write the mapped vectors as source.vec and target.vec")
    .option("--keep-target", "with --vectors: leave the target's vectors as they are")
    .option("--review <file>", "write a sheet of the translations that are most worth checking")
    .option("--review-size <words>", "its length (default: 200)", wholeNumber)
    .option("--save <file>", "save the mapping, for translate and loadMapping")
    .addOption(encodingOption())
    .option("--columns <names>", "of both dictionaries, such as score,source,target", commaList)
    .option("--seeds-columns <names>", "the same for --seeds alone", commaList)
    .option("--test-columns <names>", "the same for --test alone", commaList)
    .option(
      "--text-columns <names>",
      "of a parallel TSV file, such as skip,source,target",
      commaList,
    )
    .option("--languages <codes>", "of a parallel text, the source first, such as en,de", commaList)
    .option("--strip-tags", "read a vector's word river_NOUN or /c/en/river as river")
    .option("--strip-pattern <regex>", "remove what this matches from the vectors' words", pattern)
    .option("--no-cache", "neither reuse nor resume an earlier run")
    .option("--json", "print one JSON object")
    .action(async (source: string, target: string | undefined, flags: InduceFlags) => {
      // Loaded here, so that the other commands start without tfjs.
      const { runInduce } = await import("./induce-run.js");
      await runInduce(source, target, flags);
    });
}
