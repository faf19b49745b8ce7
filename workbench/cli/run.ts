import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, dirname, join, parse, resolve } from "node:path";
import { Option, type Command } from "commander";
import { InputError } from "../../lib/core/errors";
import { writeAtomically } from "../../lib/core/files";
import { currentHost, setHost } from "../../lib/core/host";
import { writeOutput } from "../../lib/core/outputs";
import { PRESET_NAMES, presetName } from "../../lib/experiments/preset";
import { wholeNumber } from "./arguments";
import { checkFiles, type Output } from "./files";

interface Flags {
  preset?: string;
  out: string;
  inPlace?: boolean;
  timeout?: number;
  jobs?: number;
  json?: boolean;
}

export function notebooksAt(path: string): string[] {
  if (!existsSync(path)) throw new InputError(`There is no notebook or folder named ${path}.`);
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => name.endsWith(".ipynb"));
  if (names.length === 0) throw new InputError(`There is no notebook in ${path}.`);
  return names.sort().map((name) => join(path, name));
}

const isSameFile = (a: string, b: string): boolean =>
  resolve(a) === resolve(b) ||
  (existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b));

/** Where --in-place saves a run: in the notebook, unless that no longer holds `original`. */
function placeForRun(path: string, original: Buffer): string {
  if (existsSync(path) && readFileSync(path).equals(original)) return path;
  const { dir, name } = parse(path);
  for (let count = 1; ; count++) {
    const beside = join(dir, `${name}.run${count > 1 ? count : ""}.ipynb`);
    if (!existsSync(beside)) return beside;
  }
}

/** Refuses before any work, when a copy would replace another, a notebook, or an edited copy. */
async function checkCopies(paths: string[], { out, inPlace }: Flags): Promise<void> {
  const names = paths.map((path) => basename(path));
  const twin = names.find((name, position) => names.indexOf(name) !== position);
  if (twin) throw new InputError(`Two notebooks are named ${twin}: run them with an --out each.`);
  const outputs: Output[] = [[join(out, "index.html")]];
  for (const path of paths) {
    const copy = join(out, basename(path));
    if (!isSameFile(copy, path)) outputs.push([copy]);
    else if (!inPlace) {
      throw new InputError(`--out ${out} would replace ${path}. If you mean that, add --in-place.`);
    }
  }
  await checkFiles(paths, outputs);
}

export const defaultFolder = (): string => (existsSync("notebooks") ? "notebooks" : ".");

export async function runNotebooks(given: string[], flags: Flags): Promise<void> {
  const { runNotebook } = await import("../runner/runner.js");
  const { notebookText } = await import("../runner/notebook.js");
  const preset = presetName(flags.preset);
  const roots = given.length > 0 ? given : [defaultFolder()];
  const paths = roots.flatMap(notebooksAt);
  await checkCopies(paths, flags);

  const { signal } = currentHost();
  const results: object[] = [];
  const copies: {
    name: string;
    folder: string;
    notebook: Awaited<ReturnType<typeof runNotebook>>;
  }[] = [];
  async function runOne(path: string, place: number): Promise<void> {
    const started = performance.now();
    try {
      const original = readFileSync(path);
      const notebook = await runNotebook(path, { preset, signal, timeoutSeconds: flags.timeout });
      const inOut = join(flags.out, basename(path));
      const isApart = !isSameFile(inOut, path);
      const saved = flags.inPlace ? placeForRun(path, original) : undefined;
      if (saved) await writeAtomically(saved, notebookText(notebook));
      if (isApart) await writeOutput(inOut, notebookText(notebook));
      const copy = isApart ? inOut : (saved ?? path);
      copies[place] = { name: basename(path), folder: dirname(path), notebook };
      const seconds = Math.round(performance.now() - started) / 1000;
      results[place] = {
        notebook: path,
        ok: true,
        copy: resolve(copy),
        saved: saved && resolve(saved),
        seconds,
      };
      console.error(`${path} ran in ${seconds.toFixed(1)} s: ${saved === path ? "saved" : copy}`);
      if (saved && saved !== path) {
        console.error(`${path} changed while it ran, so it is left as it is. The run is ${saved}`);
      }
    } catch (error) {
      // One broken notebook should not cost the night's other runs.
      if (!(error instanceof InputError) || signal?.aborted) throw error;
      results[place] = { notebook: path, ok: false, error: error.message };
      console.error(`ortholab: ${error.message}`);
      process.exitCode = 1;
    }
  }
  const jobs = Math.max(1, Math.min(flags.jobs ?? 1, paths.length));
  // TensorFlow gains less from a second thread than a second notebook does from that core.
  if (jobs > 1)
    process.env.TF_NUM_INTRAOP_THREADS ??= `${Math.ceil(availableParallelism() / jobs)}`;
  const queue = paths.entries();
  await Promise.all(
    Array.from({ length: jobs }, async () => {
      for (const [place, path] of queue) await runOne(path, place);
    }),
  );
  const finished = copies.filter(Boolean);
  const report = finished.length > 0 ? resolve(flags.out, "index.html") : null;
  if (report) {
    const { renderReport } = await import("../report/report.js");
    await writeOutput(report, renderReport(finished));
    console.error(`The report of ${finished.length} of ${paths.length} notebooks is ${report}`);
  }
  if (flags.json) console.log(JSON.stringify({ preset, report, notebooks: results }));
}

const isScript = (path: string): boolean => /\.[cm]?[jt]s$/.test(path);

async function runAsScript(
  [path, ...args]: string[],
  flags: Flags,
  command: Command,
): Promise<void> {
  const stray = command.options.find(
    (option) =>
      option.long !== "--preset" && command.getOptionValueSource(option.attributeName()) === "cli",
  );
  if (stray) {
    throw new InputError(`${stray.long} is for notebooks. A script's own options go after --.`);
  }
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new InputError(`There is no script named ${path}.`);
  }
  if (flags.preset) process.env.ORTHOLAB_PRESET = flags.preset;
  const { scriptProgress } = await import("./script-progress.js");
  setHost({ ...currentHost(), onProgress: scriptProgress() });
  const tslab = await (await import("../kernel/install.js")).ensureTslab();
  // Only from here on can tslab's compiler be loaded.
  (await import("../kernel/modules.js")).redirectImports(tslab);
  const { runScript } = await import("../kernel/script.js");
  await runScript(realpathSync(path), args, currentHost().signal!);
}

function run(given: string[], flags: Flags, command: Command): Promise<void> {
  const script = given.find(isScript);
  if (!script) return runNotebooks(given, flags);
  if (script === given[0]) return runAsScript(given, flags, command);
  throw new InputError(`${script} is a script, so run it by itself.`);
}

export function addRun(program: Command): void {
  program
    .command("run")
    .description("run notebooks headless, into executed copies and an HTML report, or run a script")
    .usage(
      "[options] [notebooks...]\n       ortholab run [--preset <name>] <script> [-- arguments...]",
    )
    .argument("[notebooks...]", "files or folders (default: notebooks/, or else this folder)")
    .addOption(new Option("--preset <name>", "the size of the experiments").choices(PRESET_NAMES))
    .option("--out <folder>", "where the copies and the report go", "report")
    .option("--in-place", "also save the new outputs in the notebooks themselves")
    .option("--timeout <seconds>", "the most that one cell may take", wholeNumber)
    .option("--jobs <count>", "how many notebooks run at once (default: 1)", wholeNumber)
    .option("--json", "print the result as one JSON object")
    .showHelpAfterError("A script's own options go after --.")
    .action(run);
}
