// A plain script, loaded as the kernel loads a file that a cell imports. Its types are not checked.
import { isAbsolute } from "node:path";
import { Loader, type OwnFiles } from "./loader";
import { compileFile, isSource } from "./own-files";
import { isUsersFile, readUtf8 } from "./sources";
import { StopButton } from "./stop";
import { describeError } from "./traceback";
import { ts } from "./tslab";

/** Those that cells get, but for the ones that only type-checking reads. */
const OPTIONS = {
  target: ts.ScriptTarget.ES2022,
  jsx: ts.JsxEmit.React,
  moduleResolution: ts.ModuleResolutionKind.Node10,
  esModuleInterop: true,
  experimentalDecorators: true,
  allowJs: true,
  noDtsResolution: true,
};

/** Each is read once, so that an edit during a long run does not load it again. */
function filesOf(script: string): OwnFiles {
  const texts = new Map<string, string>();
  const read = (file: string): string =>
    texts.get(file) ?? texts.set(file, readUtf8(file)).get(file)!;
  return {
    read,
    compileFile: (file) => compileFile(file, read(file), OPTIONS),
    ownFile(name, from) {
      // The compiler would take job.ts for job.js.
      if (name === script) return script;
      if (!name.startsWith(".") && !isAbsolute(name)) return undefined;
      const { resolvedModule } = ts.resolveModuleName(name, from, OPTIONS, ts.sys);
      const file = resolvedModule?.resolvedFileName;
      return file && isSource(file) && isUsersFile(file) ? file : undefined;
    },
  };
}

/**
 * Runs the file at the real path `script` until nothing is left to do. As under Node, an error that
 * nothing handles ends the process. After `signal` every call that is under way may still save.
 */
export async function runScript(
  script: string,
  args: string[],
  signal: AbortSignal,
): Promise<void> {
  process.argv = [process.execPath, script, ...args];
  Error.stackTraceLimit = 40;
  const stop = StopButton.forNewCell();
  signal.throwIfAborted();
  signal.addEventListener("abort", () => stop.press());
  function fail(thrown: unknown): void {
    if (signal.aborted) return;
    console.error(describeError(thrown).traceback.join("\n"));
    process.exit(1);
  }
  process.on("uncaughtException", (error) => {
    // A listener of the script's own has the last word.
    if (process.listenerCount("uncaughtException") === 1) fail(error);
  });

  let hasEnded = false;
  // Not awaited, or the command line's own frames would join those of an error.
  new Loader(filesOf(script)).access.import(script).then(() => (hasEnded = true), fail);
  await new Promise((resolve) => process.once("beforeExit", resolve));
  signal.throwIfAborted();
  if (!hasEnded) fail(new Error("The script stopped at an await whose promise can never settle."));
}
