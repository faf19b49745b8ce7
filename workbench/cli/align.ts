import type { Command } from "commander";
import type { AlignFlags } from "./align-run";
import { choice, commaList, wholeNumber } from "./arguments";
import { encodingOption } from "./files";

export function addAlign(program: Command): void {
  program
    .command("align")
    .description("Align the letters of two languages, from a text of each.")
    .argument("<source>", "running text, a word list or word<TAB>count, or a corpus such as en")
    .argument("<target>", "the same for the other language")
    .addOption(
      choice("--method", "cognate mining, the paper's BERT, or our frozen one", [
        "best",
        "bert",
        "frozen-bert",
      ]).default("best"),
    )
    .option("--blind", "use no romanisation, but only the statistics of the two texts")
    .option("--hints <file>", "source<TAB>target pairs of letters or words that you know")
    .option("--keep-accents", "read é, ά and ς as letters of their own")
    .option(
      "--tokens <count>",
      "how long BERT trains (default: 3000000, or 4000000 if frozen)",
      wholeNumber,
    )
    .option("--seed <number>", "fixes every random choice (default: 1)", wholeNumber)
    .addOption(encodingOption())
    .option("--columns <names>", "of both files, such as rank,word,count, or text", commaList)
    .option("--source-columns <names>", "the same for the source alone", commaList)
    .option("--target-columns <names>", "the same for the target alone", commaList)
    .option("--no-cache", "do not reuse an earlier run")
    .option("--json", "print one JSON object")
    .action(async (source: string, target: string, flags: AlignFlags) => {
      // Loaded here, so that the other commands start without it.
      const { runAlign } = await import("./align-run.js");
      await runAlign(source, target, flags);
    });
}
