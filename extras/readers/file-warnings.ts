import { warn } from "../../lib/core/host";
import { quote } from "./text-lines";

/** Counts what is odd in one file, so that each kind gets one warning with its first case. */
export class FileWarnings {
  private readonly kinds = new Map<string, { count: number; first: string; advice: string }>();

  constructor(readonly path: string) {}

  add(kind: string, place: string, text: string, advice = ""): void {
    const seen = this.kinds.get(kind);
    if (seen) seen.count++;
    else this.kinds.set(kind, { count: 1, first: `${quote(text)}, ${place}`, advice });
  }

  report(): void {
    for (const [kind, { count, first, advice }] of this.kinds) {
      warn(
        `${this.path}: ${kind}: ${count} (${count > 1 ? "the first is " : ""}${first}).${advice}`,
      );
    }
  }
}
