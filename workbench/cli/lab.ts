import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { InputError } from "../../lib/core/errors";
import { packageRoot } from "../../lib/core/paths";
import { PRESET_NAMES, presetName } from "../../lib/experiments/preset";
import { choice, wholeNumber } from "./arguments";
import { defaultFolder, runNotebooks } from "./run";
import { loadSetup } from "./setup";

const TOUR = "00-tour.ipynb";

interface Flags {
  preset?: string;
  port?: number;
  browser: boolean;
}

async function lab(given: string | undefined, { preset, port, browser }: Flags): Promise<void> {
  const folder = resolve(given ?? defaultFolder());
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`There is no folder ${folder}. To make one, run: npx ortholab init DIR`);
  }
  process.env.ORTHOLAB_PRESET = presetName(preset);
  const { prepare, condaAdvice, findJupyter, serveNotebooks } = await loadSetup();
  await prepare();
  const jupyter = findJupyter();
  const hasTour = existsSync(join(folder, TOUR));
  if (!jupyter) {
    console.error("There is no JupyterLab, so the tour runs headless instead.");
    const tour = join(hasTour ? folder : join(packageRoot, "notebooks"), TOUR);
    await runNotebooks([tour], { out: "report" });
    // Again, for the run has scrolled it out of sight.
    return console.error(condaAdvice() ?? "For JupyterLab, run: npx ortholab setup");
  }
  process.exitCode = await serveNotebooks(jupyter, folder, [
    ...(hasTour ? [`--LabApp.default_url=/lab/tree/${TOUR}`] : []),
    ...(port === undefined ? [] : [`--port=${port}`]),
    ...(browser ? [] : ["--no-browser"]),
  ]);
}

export function addLab(program: Command): void {
  program
    .command("lab")
    .description("set up if need be, and open JupyterLab on the notebooks")
    .argument("[folder]", "the folder to serve (default: notebooks/, or else this folder)")
    .addOption(choice("--preset", "the size of the experiments", PRESET_NAMES))
    .option("--port <number>", "the port on 127.0.0.1 (default: 8888, or one near it)", wholeNumber)
    .option("--no-browser", "only print the address")
    .action(lab);
}
