import { randomUUID } from "node:crypto";
import { StringDecoder } from "node:string_decoder";
import { escapeHtml, NO_MATH } from "../../lib/plots/html";
import type { Publish } from "../../lib/plots/outlet";
import type { Message } from "./protocol";

// Jupyter's server drops output above 1,000 messages a second, so text past this is joined up.
const WRITES_PER_WINDOW = 20;
const WINDOW_MS = 100;

/** The output of one cell, in order. It leaves at once, so that a busy loop's shows as it runs. */
export class CellOutput {
  private held?: { name: string; text: string };
  private window = { opened: -Infinity, writes: 0 };

  constructor(private readonly publish: (message: Message) => void) {}

  write(name: "stdout" | "stderr", text: string): void {
    if (this.held?.name !== name) this.flush();
    const isFirst = !this.held;
    this.held = { name, text: (this.held?.text ?? "") + text };
    const now = performance.now();
    if (now - this.window.opened > WINDOW_MS) this.window = { opened: now, writes: 0 };
    if (++this.window.writes <= WRITES_PER_WINDOW) this.flush();
    else if (isFirst) setTimeout(() => this.flush(), WINDOW_MS);
  }

  send(type: string, content: object): void {
    this.flush();
    this.publish({ type, content });
  }

  flush(): void {
    const content = this.held;
    this.held = undefined;
    if (content) this.publish({ type: "stream", content });
  }
}

/** Sends whatever is printed from now on to `output`, as IPython does even after the cell ends. */
export function captureStreams(output: CellOutput): void {
  for (const name of ["stdout", "stderr"] as const) {
    // It holds back the start of a character until the next chunk brings the rest.
    const decoder = new StringDecoder("utf8");
    process[name].write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
      const [encoding] = rest;
      const isEncoded = typeof chunk === "string" && typeof encoding === "string";
      const text = decoder.write(
        isEncoded ? Buffer.from(chunk, encoding as BufferEncoding) : chunk,
      );
      if (text) output.write(name, text);
      const done = rest.at(-1);
      if (typeof done === "function") process.nextTick(done);
      return true;
    };
    // Started from a terminal, Node would colour for it and draw cursor movements.
    process[name].isTTY = false;
  }
}

/** An `onNotice` that shows each message as one grey line, and counts its repeats there. */
export function noticeDisplay(publish: Publish): (message: string) => void {
  const lines = new Map<string, { id: string; times: number }>();
  return (message) => {
    const line = lines.get(message) ?? { id: randomUUID(), times: 0 };
    lines.set(message, line);
    const update = ++line.times > 1;
    const text = update ? `${message} (${line.times} times)` : message;
    const html = `<div ${NO_MATH}><small style="opacity:0.65">${escapeHtml(text)}</small></div>`;
    publish({ "text/plain": text, "text/html": html }, { id: line.id, update });
  };
}
