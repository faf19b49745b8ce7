import { Option, type Command } from "commander";
import { wholeNumber } from "./arguments";
import { encodingOption } from "./files";
import type { TransliterateFlags } from "./transliterate-run";

export function addTransliterate(program: Command): void {
  const saved = new Option("--model <file>", "a model that --save wrote, here or in match");
  program
    .command("transliterate")
    .description("Spell words in another script, as some known pairs do.")
    .argument("<words>", "a file with a word or a name on each line")
    .option("--pairs <file>", "source<TAB>target pairs to learn from")
    .addOption(saved.conflicts(["pairs", "save", "blind"]))
    .option("-k <count>", "spellings for each word (default: 5)", wholeNumber)
    .option("--reverse", "from the pairs' target script to their source script")
    .option("--blind", "use no romanisation, and read capitals as letters of their own")
    .option("--save <file>", "write the model")
    .option("--spreadsheet <file>", "write the result as CSV in which no word runs as a formula")
    .addOption(encodingOption())
    .option("--json", "print one JSON object")
    .action(async (words: string, flags: TransliterateFlags) => {
      const { runTransliterate } = await import("./transliterate-run.js");
      await runTransliterate(words, flags);
    });
}
