// Three edits that a reader might make, each timed in a live kernel that has run its whole notebook.
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { InputError } from "../../lib/core/errors";
import { currentHost } from "../../lib/core/host";
import { PLOTLY } from "../../lib/plots/bundle";
import type { DisplayContent, ErrorContent } from "../../workbench/kernel/protocol";
import { KernelClient, type KernelOptions } from "../../workbench/runner/client";
import { readNotebook } from "../../workbench/runner/notebook";

export interface Edit {
  name: string;
  notebook: string;
  from: string;
  to: string;
  /** In the cell that draws what was learned with the edit. */
  result: string;
}

type Drawn = { spec: string; at: number };

export const EDITS: Edit[] = [
  {
    name: "attention",
    notebook: "02",
    from: "true).div(Math.sqrt(d))",
    to: "true).div(d)",
    result: "const similarity =",
  },
  {
    name: "induction",
    notebook: "07",
    from: "all.argMax(1)",
    to: "all.sub(all.max(0)).argMax(1)",
    result: "function overlay(",
  },
  {
    name: "scale",
    notebook: "10",
    from: "extension: [1 / 16,",
    to: "extension: [1 / 12,",
    result: "const liveCurve =",
  },
];

/** The time that a reader takes to type an edit, in which the kernel is idle. */
export const TYPING_SECONDS = 10;

/** The notebook's code, and the places of the edited cell and of its result. */
export async function cellsOf(
  path: string,
  edit: Edit,
): Promise<{ cells: string[]; first: number; last: number }> {
  const { cells: all } = await readNotebook(path);
  const cells = all.filter((cell) => cell.cell_type === "code").map((cell) => cell.source);
  const [first, last] = [edit.from, edit.result].map((text) => {
    const place = cells.findIndex((cell) => cell.includes(text));
    if (place < 0) throw new InputError(`Expected a cell with "${text}" in ${path}.`);
    return place;
  });
  return { cells, first, last };
}

/** The figures that a cell draws, and when each arrived. */
async function figuresOf(kernel: KernelClient, code: string): Promise<Drawn[]> {
  currentHost().signal?.throwIfAborted();
  const figures: Drawn[] = [];
  const reply = await kernel.request<Partial<ErrorContent>>("execute_request", { code }, (sent) => {
    const spec = (sent.content as DisplayContent).data?.[PLOTLY];
    if (spec) figures.push({ spec: JSON.stringify(spec), at: performance.now() });
  });
  if (reply.traceback) throw new InputError(reply.traceback.join("\n"));
  return figures;
}

/** From the edited cell's request, through the cells below it, to the first changed figure and to the result. */
export async function timeEdit(
  path: string,
  edit: Edit,
  env: KernelOptions["env"],
): Promise<{ seconds: number; resultSeconds: number }> {
  const { cells, first, last } = await cellsOf(path, edit);
  const kernel = await KernelClient.start({ cwd: dirname(path), env });
  try {
    const before = [];
    for (const cell of cells) before.push(...(await figuresOf(kernel, cell)));
    await setTimeout(1000 * TYPING_SECONDS, undefined, { signal: currentHost().signal });
    const edited = cells.with(first, cells[first].replace(edit.from, edit.to));
    const pressed = performance.now();
    const after = [];
    for (const cell of edited.slice(first, last + 1))
      after.push(...(await figuresOf(kernel, cell)));
    const drawn = new Set(before.map(({ spec }) => spec));
    const changed = after.filter(({ spec }) => !drawn.has(spec));
    if (changed.length === 0) throw new InputError(`The edit of ${edit.name} changed no figure.`);
    const seconds = ({ at }: Drawn): number => Math.round((at - pressed) / 10) / 100;
    return { seconds: seconds(changed[0]), resultSeconds: seconds(after.at(-1)!) };
  } finally {
    await kernel.close();
  }
}
