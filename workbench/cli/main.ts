import { join } from "node:path";
import { Command, CommanderError } from "commander";
import { InputError } from "../../lib/core/errors";
import { packageRoot } from "../../lib/core/paths";
import { addAlign } from "./align";
import { addCache } from "./cache";
import { addDoctor } from "./doctor";
import { addInduce } from "./induce";
import { addInit } from "./init";
import { addLab } from "./lab";
import { addFetch } from "./fetch";
import { addMatch } from "./match";
import { addReport } from "./report";
import { addRun } from "./run";
import { addSetup } from "./setup";
import { useTerminal } from "./terminal";
import { addTranslate } from "./translate";
import { addTransliterate } from "./transliterate";
import { addVectors } from "./vectors";

const INTERRUPTED = 130;

function createProgram(): Command {
  const program = new Command("ortholab")
    .description(
      "Align scripts, match names and induce bilingual lexicons, in notebooks or from here.",
    )
    .version(module.require(join(packageRoot, "package.json")).version)
    // An exit at once would hide that the help could not be written.
    .exitOverride();
  const commands = [addSetup, addDoctor, addInit, addLab, addRun, addReport, addFetch];
  const tools = [addAlign, addInduce, addVectors, addTranslate, addMatch, addTransliterate];
  for (const add of [...commands, ...tools, addCache]) add(program);
  return program;
}

/** Runs one command line, and gives its exit code. */
export async function main(argv: string[]): Promise<number> {
  const signal = useTerminal();
  try {
    await createProgram().parseAsync(argv);
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode;
    if (signal.aborted) {
      console.error("Stopped.");
      return INTERRUPTED;
    }
    // A system error (no such file, a full disk) is no bug either, and its message names the file.
    if (!(error instanceof InputError || (error instanceof Error && "syscall" in error)))
      throw error;
    console.error(`ortholab: ${error.message}`);
    return 1;
  }
}
