// npm run -s bench -- NAME [--json] [options] calls `run(options)` of bench/NAME.ts.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { inspect } from "node:util";
import { useTerminal } from "../workbench/cli/terminal";
import { InputError } from "../lib/core/errors";

interface Benchmark {
  run(args: string[]): Promise<object>;
}

function benchmarkNames(): string[] {
  return readdirSync(__dirname)
    .filter((file) => file.endsWith(".ts"))
    .filter((file) =>
      /^export async function run\(/m.test(readFileSync(join(__dirname, file), "utf8")),
    )
    .map((file) => basename(file, ".ts"));
}

async function main(argv: string[]): Promise<void> {
  const [name, ...args] = argv.filter((arg) => arg !== "--json");
  const names = benchmarkNames();
  if (!names.includes(name)) {
    throw new InputError(`Expected one of ${names.join(", ")}, got ${name ?? "no name"}.`);
  }
  // Standard output is for the result alone.
  const print = console.log;
  console.log = console.error;
  const result = await (module.require(`./${name}`) as Benchmark).run(args);
  print(argv.includes("--json") ? JSON.stringify(result) : inspect(result, { depth: null }));
}

const signal = useTerminal();
main(process.argv.slice(2)).catch((error: NodeJS.ErrnoException) => {
  const isPlain =
    ["InputError", "SetupError"].includes(error.name) ||
    error.syscall !== undefined ||
    error.code?.startsWith?.("ERR_PARSE_ARGS");
  console.error(signal.aborted ? "Stopped." : isPlain ? `bench: ${error.message}` : error);
  process.exitCode = signal.aborted ? 130 : 1;
});
