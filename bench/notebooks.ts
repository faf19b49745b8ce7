// How long a reader waits: for a notebook from an empty cache and from a full one, and for an edit.
//   --notebooks 02,07   by the starts of their names (default: all)
//   --parts cold,warm,edits
//   --preset quick
//   --against DIR       another checkout, already set up, whose runs take turns with ours
//   --cache DIR         keeps the full cache there, so that a later run need not fill it again
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs, promisify } from "node:util";
import { InputError } from "../lib/core/errors";
import { currentHost } from "../lib/core/host";
import { packageRoot } from "../lib/core/paths";
import { presetName } from "../lib/experiments/preset";
import { timed } from "./measuring";
import { EDITS, timeEdit, TYPING_SECONDS } from "./notebooks/edits";

type Times = { cold?: number; warm?: number };
type Row = Times & { notebook: string; against?: Times };

const PARTS = ["cold", "warm", "edits"];

const notebooksIn = (root: string): string[] =>
  readdirSync(join(root, "notebooks"))
    .filter((name) => name.endsWith(".ipynb"))
    .sort();

/** Those of `all` that start as one of a list does. */
function chosen(option: string, all: string[], list?: string): string[] {
  const starts = list?.split(",") ?? all;
  const unknown = starts.find((start) => !start || !all.some((name) => name.startsWith(start)));
  if (unknown === undefined)
    return all.filter((name) => starts.some((one) => name.startsWith(one)));
  throw new InputError(`Expected some of ${all.join(", ")} for --${option}, got "${unknown}".`);
}

function sums(rows: Row[], part: keyof Times): object {
  const sum = (some: (Times | undefined)[]): number =>
    Math.round(10 * some.reduce((total, times) => total + times![part]!, 0)) / 10;
  const inBoth = rows.filter((row) => row.against);
  const slowest = Math.max(...rows.map((row) => row[part]!));
  if (inBoth.length === 0) return { seconds: sum(rows), slowest };
  const [ours, theirs] = [sum(inBoth), sum(inBoth.map((row) => row.against))];
  const speedup = Math.round((100 * theirs) / ours) / 100;
  return {
    seconds: sum(rows),
    slowest,
    inBoth: { notebooks: inBoth.length, ours, theirs },
    speedup,
  };
}

export async function run(args: string[]): Promise<object> {
  const text = { type: "string" } as const;
  const options = { notebooks: text, parts: text, preset: text, against: text, cache: text };
  const { values } = parseArgs({ args, options });
  const preset = presetName(values.preset);
  const parts = chosen("parts", PARTS, values.parts);
  const notebooks = chosen("notebooks", notebooksIn(packageRoot), values.notebooks);
  const against = values.against && resolve(values.against);
  if (against && !["bin/ortholab.mjs", "notebooks"].every((to) => existsSync(join(against, to)))) {
    throw new InputError(`Expected a checkout of ortholab for --against, got ${against}.`);
  }
  const scratch = mkdtempSync(join(tmpdir(), "ortholab-bench-"));
  const newFolder = (): string => mkdtempSync(join(scratch, "folder-"));
  const full = values.cache ? resolve(values.cache) : newFolder();

  /** Each checkout has a private folder of its own, since its addon must fit its code. */
  async function command(root: string, words: string[], cache: string): Promise<void> {
    const home = root === packageRoot ? process.env.ORTHOLAB_HOME : undefined;
    const env = { ...process.env, ORTHOLAB_HOME: home, ORTHOLAB_CACHE: cache };
    const line = [join(root, "bin", "ortholab.mjs"), ...words];
    const { signal } = currentHost();
    await promisify(execFile)(process.execPath, line, { cwd: root, env, signal }).catch((error) => {
      throw error.stderr ? new InputError(`In ${root}: ${error.stderr.trim()}`) : error;
    });
  }

  /** The whole command, as a user waits for it. */
  async function runOnce(root: string, notebook: string, cache: string): Promise<number> {
    const words = ["run", join("notebooks", notebook), "--preset", preset, "--out", newFolder()];
    return (await timed(() => command(root, words, cache)))[1];
  }

  async function timeRuns(root: string, notebook: string): Promise<Times> {
    const times: Times = {};
    if (parts.includes("cold")) {
      const empty = newFolder();
      times.cold = await runOnce(root, notebook, empty);
      cpSync(empty, full, { recursive: true });
    }
    if (parts.includes("warm")) {
      const before = new Set(readdirSync(full));
      times.warm = await runOnce(root, notebook, full);
      // A run that added an entry was still filling the cache.
      if (readdirSync(full).some((entry) => !before.has(entry)))
        times.warm = await runOnce(root, notebook, full);
    }
    console.error(`${join(root, "notebooks", notebook)}: ${JSON.stringify(times)}`);
    return times;
  }

  try {
    mkdirSync(full, { recursive: true });
    // Any command builds its checkout first, which is no part of a notebook's time.
    for (const root of against ? [packageRoot, against] : [packageRoot])
      await command(root, ["--version"], full);
    const runParts = (["cold", "warm"] as const).filter((part) => parts.includes(part));
    const rows: Row[] = [];
    for (const notebook of runParts.length > 0 ? notebooks : []) {
      const row: Row = { notebook, ...(await timeRuns(packageRoot, notebook)) };
      // A notebook may have got another number since.
      const isSame = (name: string): boolean => name.slice(2) === notebook.slice(2);
      const theirs = against ? notebooksIn(against).filter(isSame) : [];
      const twin = theirs.includes(notebook) ? notebook : theirs.length === 1 && theirs[0];
      if (against && twin) row.against = await timeRuns(against, twin);
      rows.push(row);
    }
    const edits: Record<string, object> = {};
    for (const edit of parts.includes("edits") ? EDITS : []) {
      const notebook = notebooks.find((name) => name.startsWith(edit.notebook));
      if (!notebook) continue;
      if (runParts.length === 0) await runOnce(packageRoot, notebook, full);
      // A copy, so that no later run finds the edit's results.
      const copy = newFolder();
      cpSync(full, copy, { recursive: true });
      const env = { ORTHOLAB_PRESET: preset, ORTHOLAB_CACHE: copy };
      const times = await timeEdit(join(packageRoot, "notebooks", notebook), edit, env);
      edits[edit.name] = { notebook, typingSeconds: TYPING_SECONDS, ...times };
    }
    const machine = { cpu: cpus()[0]?.model, cores: availableParallelism() };
    const totals = Object.fromEntries(runParts.map((part) => [part, sums(rows, part)]));
    return { preset, machine, against, notebooks: rows, ...totals, edits };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
