// Every patch of tslab's internals, with its reason. No other file loads tslab, which is pinned
// exactly: after a change of its version, check each of these against its source.
import { createRequire } from "node:module";
import { setTimeout } from "node:timers/promises";
import type { Converter } from "tslab/dist/converter";
import type { ZmqServer } from "tslab/dist/jupyter";
import type * as TypeScript from "typescript";
import type { Router, Socket } from "zeromq";
import { contentsOf } from "./protocol";

type SourceFile = TypeScript.SourceFile;
type Builder = TypeScript.EmitAndSemanticDiagnosticsBuilderProgram;

/** Loads a module as tslab would. */
const load = createRequire(require.resolve("tslab"));
const COMPILER_PATH = load.resolve("@tslab/typescript-for-tslab");

// What we read, and tslab does not make public.

/** Its build of TypeScript 5.0, which also exports some of the compiler's insides. */
export const ts = load(COMPILER_PATH) as typeof TypeScript & {
  findPrecedingToken(position: number, file: SourceFile): TypeScript.Node | undefined;
  getQuickInfoAtPosition(
    file: SourceFile,
    checker: TypeScript.TypeChecker,
    token: TypeScript.CancellationToken,
    position: number,
  ): TypeScript.QuickInfo | undefined;
};

/** The Node types that came with it: newer ones need a newer compiler. */
export const NODE_TYPES: string = load.resolve("@types/node/package.json");

export const { getCodeMetadata }: typeof import("tslab/dist/metadata") = load("./metadata");
export const { printQuickInfo }: typeof import("tslab/dist/inspect") = load("./inspect");

/** It compiles a cell as this file, with a line above (CELL_PREFIX) and a line of exports below. */
export const isCell = ({ fileName }: { fileName: string }): boolean =>
  fileName.endsWith("/__tslab__.ts");

const ADDED_EXPORTS = /\nexport \{(.*)\}$/;

/** Where the cell's own text ends. */
export function endOfCell({ text }: SourceFile): number {
  const added = text.search(ADDED_EXPORTS);
  return added < 0 ? text.length : added;
}

/** It keeps the declarations of the earlier cells in this file. */
export const isEarlierCells = ({ fileName }: SourceFile): boolean =>
  fileName.endsWith("/__prev__.d.ts");

// The converter, which checks a cell against the earlier ones and works out the next declarations.

/** What the kernel decides in the converter's place. */
export interface ConverterHooks {
  options: TypeScript.CompilerOptions;
  watchFile: NonNullable<TypeScript.System["watchFile"]>;
  /** Called just before each look at the disk. */
  onLook(path: string): void;
  /** Called once. `system` has the disk, and the cells that are marked `@module`. */
  onHost(
    host: TypeScript.WatchCompilerHostOfFilesAndCompilerOptions<Builder>,
    system: TypeScript.System,
  ): void;
  /** Called with each new program. */
  onProgram(builder: Builder): void;
  /** Throws if the files have errors. */
  check(program: TypeScript.Program, files: SourceFile[]): void;
  /** How to turn the cell into JavaScript, and where that and its source map go. */
  emitter(program: TypeScript.Program): {
    after: TypeScript.TransformerFactory<SourceFile>[];
    write(name: string, text: string): void;
  };
}

let hooks: ConverterHooks;

/**
 * Patch: a top-level `await (…)` or `await […]` could be a call or an index, so the compiler parses
 * the file twice. It then takes the first tree, which has no path, for the file itself, and ends in
 * "Debug Failure" when it has to name an imported type from there.
 */
function forgetFirstParse(file: SourceFile): void {
  (file as { original?: SourceFile }).original = undefined;
}

/**
 * Patch: its emit gives no source map, runs earlier cells' names through `exports`, and fails on a
 * file outside the notebook's folder. So the kernel emits the cell, and tslab gets only its types.
 */
const createProgram: TypeScript.CreateProgram<Builder> = (...parts) => {
  const builder = ts.createEmitAndSemanticDiagnosticsBuilderProgram(...parts);
  for (const file of builder.getSourceFiles()) forgetFirstParse(file);
  builder.emit = (file, toTslab, token, _, theirs) => {
    if (!isCell(file!)) return { emitSkipped: true, diagnostics: [] };
    const program = builder.getProgram();
    const { after, write } = hooks.emitter(program);
    const route = (name: string, text: string): void =>
      name.endsWith(".d.ts") ? toTslab!("outDir/__tslab__.d.ts", text, false) : write(name, text);
    // The last argument is not public. It writes the declarations in spite of their errors, so a
    // value whose type cannot be written down is kept as `any`.
    const emit = program.emit as (...parts: unknown[]) => TypeScript.EmitResult;
    return emit(file, route, token, false, { ...theirs, after }, true);
  };
  hooks.onProgram(builder);
  return builder;
};

/** Patch: the converter takes no compiler options, and prints the compiler's own remarks. */
function createWatchCompilerHost(
  roots: string[],
  theirs: TypeScript.CompilerOptions,
  system: TypeScript.System,
): object {
  // Its own two forbid a top-level `for await`, and an import from a folder above.
  const options = { ...theirs, disableTopLevelAwait: false, rootDir: undefined, ...hooks.options };
  const ignore = (): void => {};
  const host = ts.createWatchCompilerHost(roots, options, system, createProgram, ignore, ignore);
  host.readFile = (fileName) => {
    const text = system.readFile(fileName);
    return text && isCell({ fileName }) ? withPlainNames(text) : text;
  };
  hooks.onHost(host, system);
  return host;
}

/** Patch: it fails a cell on an error in its declarations, and drops errors in a folder above. */
function diagnosticsOf(program: TypeScript.Program, files: SourceFile | SourceFile[]): [] {
  hooks.check(program, [files].flat());
  return [];
}

const FOLDER = process.cwd();

const looking =
  <T>(look: (path: string) => T) =>
  (path: string): T => (hooks.onLook(path), look(path));

// The converter gets its compiler from Node's cache of modules, so that is where the patches go in.
load.cache[COMPILER_PATH]!.exports = {
  ...ts,
  // Patch: a real watcher may tell of an edit after the cell that needs it has been compiled.
  sys: {
    ...ts.sys,
    watchFile: (...parts) => hooks.watchFile(...parts),
    watchDirectory: () => ({ close() {} }),
    // Patch: it asks only as it is made, when a cell may have moved to another folder.
    getCurrentDirectory: () => FOLDER,
    // Patch: it does not tell which files a cell's outcome rests on.
    readFile: looking(ts.sys.readFile),
    fileExists: looking(ts.sys.fileExists),
    directoryExists: looking(ts.sys.directoryExists),
  } satisfies TypeScript.System,
  createWatchCompilerHost,
  getPreEmitDiagnostics: diagnosticsOf,
  getPreEmitDiagnosticsOfFiles: diagnosticsOf,
  // Patch: its second pass, to CommonJS, has nothing left to do.
  transpileModule: () => ({}),
};

const statementsOf = (code: string): readonly TypeScript.Statement[] =>
  ts.createSourceFile("a.ts", code, ts.ScriptTarget.Latest, true).statements;

/** Patch: its line of exports clashes with a cell's own `export`, as in code pasted from a file. */
function withoutExports(code: string): string {
  if (!code.includes("export")) return code;
  const { ExportKeyword, DefaultKeyword } = ts.SyntaxKind;
  for (const node of statementsOf(code)) {
    const isNamed = ts.isVariableStatement(node) || (node as TypeScript.ClassDeclaration).name;
    for (const word of (isNamed && ts.canHaveModifiers(node) && node.modifiers) || []) {
      if (word.kind !== ExportKeyword && word.kind !== DefaultKeyword) continue;
      code = code.slice(0, word.getStart()) + " ".repeat(word.getWidth()) + code.slice(word.end);
    }
  }
  return code;
}

/** Patch: that line has the compiler's inner names: `___x` for `__x`, and `__global`. */
function withPlainNames(cell: string): string {
  return cell.replace(ADDED_EXPORTS, (_, list: string) => {
    const names = list.split(", ").filter((name) => !/^__[^_]/.test(name));
    return `\nexport {${names.map((name) => name.replace(/^___/, "__")).join(", ")}}`;
  });
}

/** Patch: it carries no `namespace` or `declare global` on from the earlier cells. */
function withNamespaces(after: string, before: string): string {
  if (!/\b(namespace|global)\b/.test(before)) return after;
  const nameOf = (node: TypeScript.Node): string | undefined =>
    node.flags & ts.NodeFlags.GlobalAugmentation
      ? node.getText()
      : (node as TypeScript.ModuleDeclaration).name?.text;
  const taken = statementsOf(after).flatMap((node) =>
    ts.isVariableStatement(node) ? node.declarationList.declarations.map(nameOf) : nameOf(node),
  );
  const lost = statementsOf(before).filter(
    (node) => ts.isModuleDeclaration(node) && !taken.includes(nameOf(node)),
  );
  return after + lost.map((node) => `${node.getText()}\n`).join("");
}

/** A process can have only one. */
export function createConverter(given: ConverterHooks): Converter {
  hooks = given;
  const converter: Converter = load("./converter").createConverter({});
  return {
    ...converter,
    convert(declarations, code) {
      const result = converter.convert(declarations, withoutExports(code));
      return { ...result, declOutput: withNamespaces(result.declOutput ?? "", declarations) };
    },
  };
}

// The server, of which we keep the sockets and the wire format.

const jupyter: typeof import("tslab/dist/jupyter") = load("./jupyter");

/** Patch: only its own executor tells its `display` where to send, and the kernel has another. */
export function redirectDisplay(send: (content: object, update?: boolean) => void): void {
  Object.assign(jupyter, { lastWriteDisplayData: send });
}

export type Request = Parameters<ZmqServer["handleExecute"]>[1];

/** The time for the last messages to leave. */
const CLOSING_MS = 50;

/**
 * A subclass replaces the handlers: tslab's run cells on its own executor, count cursor positions
 * in UTF-16 units, and answer `comm_info_request` with the wrong type of message.
 */
export abstract class PatchedServer extends jupyter.ZmqServer {
  private queue: Promise<void> = Promise.resolve();

  constructor(connectionFile: string) {
    // With no executor, its handler still describes the kernel and tells whether code is complete.
    super(new jupyter.JupyterHandlerImpl(undefined as never, false), connectionFile);
    this["bindSocket"] = (socket: Socket, port: number) => {
      // Patch: with a time-out, zeromq defers every 513th send. tslab awaits none, and loses output.
      Object.assign(socket, { sendTimeout: 0, sendHighWaterMark: 0 });
      const { transport, ip } = this.connInfo;
      // Patch: it writes every address as TCP's. With `ipc`, Jupyter's are the files IP-PORT.
      const address = `${transport}://${ip}${transport === "ipc" ? "-" : ":"}${port}`;
      // Patch: tslab already listens, and any use of a socket that is still binding would throw.
      socket.bindSync(address);
    };
  }

  /** Called as a shell request arrives. What it gives is called when the request's turn comes. */
  protected abstract onArrival(): () => void;

  /** Called with each message once tslab has dealt with it. */
  protected abstract onHandled(request: Request): void;

  /** Patch: it takes shell requests all at once. The protocol has one at a time. */
  override handleShellMessage(socket: Router, ...frames: Buffer[]): Promise<void> {
    if (socket !== this.shell) return this.dispatch(socket, frames);
    const onTurn = this.onArrival();
    this.queue = this.queue
      .then(onTurn)
      .then(() => this.dispatch(socket, frames))
      .catch(console.error);
    return this.queue;
  }

  /** Patch: it has no hook for a type of message that it does not know, but all pass here. */
  override publishStatus(status: string, request: Request): void {
    if (status === "idle") this.onHandled(request);
    super.publishStatus(status, request);
  }

  /** Patch: it only closes its sockets, and a cell's timers would keep the process alive. */
  override close(): void {
    void setTimeout(CLOSING_MS).then(() => process.exit(0));
  }

  protected send(socket: Socket, request: Request, type: string, content: object): void {
    const message = request.createReply();
    message.header.msg_type = type;
    message.content = content;
    message.signAndSend(this.connInfo.key, socket);
  }

  /** Patch: it warns of a type of message that it does not know, which would show in a cell. */
  private dispatch(socket: Router, frames: Buffer[]): Promise<void> {
    const { warn } = console;
    if (contentsOf(frames).header.msg_type !== "execute_request") console.warn = () => {};
    const handled = super.handleShellMessage(socket, ...frames);
    console.warn = warn;
    return handled;
  }
}
