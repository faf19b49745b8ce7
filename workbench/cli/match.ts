import type { Command } from "commander";
import { wholeNumber } from "./arguments";
import { encodingOption } from "./files";
import type { MatchFlags } from "./match-run";

export function addMatch(program: Command): void {
  program
    .command("match")
    .description("Find each word's counterpart in another list, in any script.")
    .argument("<source>", "a word or a name on each line")
    .argument("<target>", "the same for the other list")
    .option("--blind", "use no romanisation, and read capitals and accents as letters")
    .option("--pairs <file>", "source<TAB>target pairs that you know")
    .option("-k <count>", "candidates for each word (default: 1, and 3 with --json)", wholeNumber)
    .option("--save <file>", "write the learned model, for transliterate --model")
    .option("--spreadsheet <file>", "write the result as CSV in which no word runs as a formula")
    .option("--seed <number>", "fixes every random choice (default: 1)", wholeNumber)
    .addOption(encodingOption())
    .option("--no-cache", "do not reuse an earlier run")
    .option("--json", "print one JSON object")
    .action(async (source: string, target: string, flags: MatchFlags) => {
      const { runMatch } = await import("./match-run.js");
      await runMatch(source, target, flags);
    });
}
