import { randomUUID } from "node:crypto";
import { format } from "node:util";
import { BUNDLE, stack, type Displayable, type MimeBundle, type Publish } from "./bundle";
import { isDataFrame } from "./grid";
import { table } from "./table";

export { metadataOf, type MimeBundle, type Publish } from "./bundle";
export { progressDisplay } from "./progress";

interface Outlet {
  publish?: Publish;
  drawing: Set<Promise<void>>;
}

// On globalThis, so that the outlet outlives a reload of the library in a running kernel.
const OUTLET = Symbol.for("ortholab.outlet");
const outlet = ((globalThis as { [OUTLET]?: Outlet })[OUTLET] ??= { drawing: new Set() });

/** Says where `show` sends its values. With no outlet they go to the console as plain text. */
export function setOutlet(publish: Publish | undefined): void {
  outlet.publish = publish;
}

function asDisplayable(value: unknown): Displayable | undefined {
  if (isDataFrame(value)) return table(value);
  const candidate = value as Displayable | null | undefined;
  return typeof candidate?.[BUNDLE] === "function" ? candidate : undefined;
}

/** The rich forms of a figure, table, note or DataFrame; undefined for any other value. */
export function toBundle(value: unknown): MimeBundle | Promise<MimeBundle> | undefined {
  return asDisplayable(value)?.[BUNDLE]();
}

const formsOf = (value: unknown): MimeBundle | Promise<MimeBundle> =>
  toBundle(value) ?? { "text/plain": format(value) };

function awaitBeforeCellEnds(work: Promise<void>): void {
  const drawn = work.finally(() => outlet.drawing.delete(drawn));
  outlet.drawing.add(drawn);
}

function publishValue(value: unknown, publish: Publish): void {
  const bundle = formsOf(value);
  if ("text/plain" in bundle) return publish(bundle);
  // A line of text holds the figure's place, so that whatever the cell prints next comes after it.
  const id = randomUUID();
  publish({ "text/plain": String(value) }, { id, update: false });
  awaitBeforeCellEnds(bundle.then((whole) => publish(whole, { id, update: true })));
}

/**
 * Draws values from anywhere in a cell, in order, with nothing to await. A danfo DataFrame draws as
 * a table. Outside a notebook, it prints plain text.
 */
export function show(...values: unknown[]): void {
  for (const value of values) {
    if (outlet.publish) publishValue(value, outlet.publish);
    else console.log(asDisplayable(value) ?? value);
  }
}

/** What `placeholder` gives. */
export interface Placeholder {
  /** Replaces what the placeholder shows by these values, one under another, from any later cell. */
  show(...values: unknown[]): void;
}

/**
 * Shows `text` in this cell, and keeps the place for what a later cell computes, such as a summary at
 * the top of a notebook. Outside a notebook, the text and then the values are printed in turn.
 */
export function placeholder(text: string): Placeholder {
  if (!outlet.publish) {
    show(text);
    return { show };
  }
  const id = randomUUID();
  outlet.publish({ "text/plain": String(text) }, { id, update: false });
  let calls = 0;
  return {
    show(...values) {
      // The outlet of the cell that runs now: a client may no longer listen to the earlier one.
      const [{ publish }, call] = [outlet, ++calls];
      if (!publish) return show(...values);
      awaitBeforeCellEnds(
        Promise.all(values.map(formsOf)).then((bundles) => {
          // A slow figure must not replace what was shown after it.
          if (call === calls) publish(stack(bundles), { id, update: true });
        }),
      );
    },
  };
}

/** Resolves once every figure given to `show` is drawn. A kernel awaits it before a cell ends. */
export async function flushOutlet(): Promise<void> {
  await Promise.all(outlet.drawing);
}
