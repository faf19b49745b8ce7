import type { Command } from "commander";
import { homePath } from "../../lib/core/paths";
import { loadSetup } from "./setup";

async function doctor({ json }: { json?: boolean }): Promise<void> {
  const { startEngine } = await import("../../lib/engine/backend.js");
  const { addon } = await import("../../lib/engine/addon.js");
  const { gpuName } = await import("../../lib/engine/gpu.js");
  const { listData } = await import("../../lib/io/datasets/catalogue.js");
  const { condaAdvice, findConda, findJupyter } = await loadSetup();
  const report = {
    engine: await startEngine(),
    addon: addon() ? { search: addon()!.instructionSets[0] ?? "tfjs" } : null,
    adapter: gpuName() ?? null,
    node: process.version,
    jupyter: findJupyter() ?? null,
    conda: findConda() ?? null,
    home: homePath(),
    data: listData().map(({ name, kind, bundled, present }) => ({ name, kind, bundled, present })),
  };
  const lost = report.data.filter(({ bundled, present }) => bundled && !present);
  if (lost.length > 0) process.exitCode = 1;
  if (json) return console.log(JSON.stringify(report));

  const here = report.data.filter(({ present }) => present);
  const lines: string[][] = [
    ["engine", report.engine],
    ["addon", report.addon ? `built, searching with ${report.addon.search}` : "none"],
    ...(report.adapter ? [["adapter", report.adapter]] : []),
    ["node", `${report.node} (${process.execPath})`],
    ["jupyter", report.jupyter ?? "none: run `npx ortholab setup`"],
    ["conda", report.conda ?? condaAdvice()!],
    ["home", report.home],
    ...[...new Set(here.map(({ kind }) => kind))].map((kind) => [
      kind,
      here.flatMap((entry) => (entry.kind === kind ? entry.name : [])).join(" "),
    ]),
    ...lost.map(({ name, kind }) => ["missing", `${kind} ${name}: install the package again`]),
  ];
  for (const [label, value] of lines) console.log(label.padEnd(11), value);
}

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .description("report the engine, Jupyter and the data")
    .option("--json", "print the result as one JSON object")
    .action(doctor);
}
