import type { Command } from "commander";
import { listData, type DataSet } from "../../lib/io/datasets/catalogue";

interface Flags {
  mirror?: string;
  force?: boolean;
  json?: boolean;
}

function describe({ name, kind, description, bundled, present }: DataSet): string {
  const state = bundled ? "bundled" : present ? "fetched" : "not fetched";
  return `${name.padEnd(18)}${kind.padEnd(12)}${state.padEnd(13)}${description}`;
}

async function fetchAll(names: string[], { mirror, force, json }: Flags): Promise<void> {
  if (names.length === 0) {
    const data = listData();
    return console.log(json ? JSON.stringify({ data }) : data.map(describe).join("\n"));
  }
  const { fetchData, findData } = await import("../../lib/io/datasets/fetch.js");
  // A misspelt last name should not wait for the first download.
  names.forEach(findData);
  const fetched: string[] = [];
  for (const name of names) {
    const isNew = await fetchData(name, { mirror, force });
    if (isNew) fetched.push(name);
    console.error(isNew ? `Fetched ${name}.` : `${name} is already here.`);
  }
  if (json) console.log(JSON.stringify({ fetched, data: listData() }));
}

export function addFetch(program: Command): void {
  program
    .command("fetch")
    .description("download named data sets, or with no name list them all")
    .argument("[names...]", "such as en-full, de-dinu, en-de-muse or el-europarl")
    .option(
      "--mirror <url>",
      "a folder with the publisher's files or, for the -full sets, a copy of conda-forge",
    )
    .option("--force", "fetch again what is already here")
    .option("--json", "print the result as one JSON object")
    .action(fetchAll);
}
