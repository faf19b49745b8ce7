import type { Command } from "commander";
import { collect, wholeNumber } from "./arguments";
import { encodingOption } from "./files";
import type { TranslateFlags } from "./translate-run";

export function addTranslate(program: Command): void {
  program
    .command("translate")
    .description("Translate words with a saved mapping.")
    .argument("<mapping>", "a file that induce --save wrote")
    .argument("[words...]", "default: a word on each line of standard input")
    .option("-k <count>", "translations of each word (default: 5)", wholeNumber)
    .option("--reverse", "from the mapping's target language to its source")
    .option("--source-words <file>", "read the words from a file, one on each line")
    .option("--target-words <file>", "choose translations only among these words")
    .option("--corrections <file>", "a review sheet, or pairs to accept; may be repeated", collect)
    .option("--review <file>", "write a sheet for checking the words' translations")
    .option("--spreadsheet <file>", "write the result as CSV in which no word runs as a formula")
    .addOption(encodingOption())
    .option("--json", "print one JSON object")
    .action(async (mapping: string, words: string[], flags: TranslateFlags) => {
      const { runTranslate } = await import("./translate-run.js");
      await runTranslate(mapping, words, flags);
    });
}
