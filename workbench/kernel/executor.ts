import type { Compiler } from "./compiler";
import { Loader } from "./loader";
import { instantiate } from "./sources";
import { stopHooks } from "./stop";
import { KEEP, KEPT, MODULES, STOP } from "./transforms";
import { untilSigint } from "./watchdog";

/** What a cell has declared so far, and can still take back. */
interface Draft {
  declarations: string;
  replaced: Map<string, PropertyDescriptor | undefined>;
}

// Two functions, so that the cell may declare a `require` of its own.
const OPENING = `((${KEPT}, ${KEEP}, ${MODULES}, ${STOP}, require) => async () => {`;

/** Runs cells, and holds what they declare. */
export class Executor {
  /** The types of the kept values, as the text of a declaration file. */
  declarations = "";
  /**
   * No proxy, since the result cache follows a function's `KEPT.name` into it. A name that a cell
   * only `declare`s falls through to the globals.
   */
  private readonly kept: Record<string, unknown> = Object.create(globalThis);
  private readonly loader: Loader;
  private draft?: Draft;

  constructor(private readonly compiler: Compiler) {
    this.loader = new Loader(compiler);
  }

  /**
   * Gives the cell's last value. What it declares is seen at once, even by an earlier cell's
   * functions, but lasts only if `finish` says so. `ready` is awaited just before the cell starts.
   */
  async run(code: string, script: string, ready: () => Promise<void>): Promise<unknown> {
    const compiled = this.compiler.compileCell(this.declarations, code, script);
    if (!compiled) return undefined;
    const draft: Draft = { declarations: compiled.declarations, replaced: new Map() };
    this.draft = draft;
    const keep = (name: string, descriptor: PropertyDescriptor): void => {
      if (this.draft !== draft) return;
      if (!draft.replaced.has(name)) {
        draft.replaced.set(name, Object.getOwnPropertyDescriptor(this.kept, name));
      }
      this.define(name, descriptor);
    };
    const bind = instantiate<(...parts: unknown[]) => () => unknown>(compiled, OPENING, "})");
    this.loader.forgetFailed();
    await this.loader.prepare(compiled.imports);
    await ready();
    const { access } = this.loader;
    return untilSigint(bind(this.kept, keep, access, stopHooks, access.require));
  }

  /** A cell that did not succeed declares nothing, and the names that it took get their values back. */
  finish(succeeded: boolean): void {
    const { draft } = this;
    this.draft = undefined;
    if (succeeded) this.declarations = draft?.declarations ?? this.declarations;
    else for (const [name, earlier] of draft?.replaced ?? []) this.define(name, earlier);
  }

  private define(name: string, descriptor: PropertyDescriptor | undefined): void {
    if (descriptor) Object.defineProperty(this.kept, name, { ...descriptor, configurable: true });
    else delete this.kept[name];
  }
}
