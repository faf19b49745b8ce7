// Compiled cells, kept in the result cache, so that an unedited notebook never starts the compiler.
// What a cell compiles to depends on its text, on the earlier cells' declarations and on the disk.
// The first two are its key. For the third, it names a list of all that the compiler had looked at.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { readEntry, writeBehind } from "../../lib/core/cache-folder";
import { fingerprint } from "../../lib/core/fingerprint";
import { isUsersFile } from "./sources";

/** A file's version, "folder", or undefined where there is nothing. */
type State = number | "folder" | undefined;
type Listing = [path: string, state: State][];

const KERNEL_CODE = fingerprint(
  readdirSync(__dirname)
    .filter((name) => name.endsWith(".js"))
    .map((name) => readFileSync(join(__dirname, name), "utf8")),
);

function stateOnDisk(path: string): State {
  try {
    const entry = statSync(path, { throwIfNoEntry: false });
    return entry?.isDirectory() ? "folder" : entry?.ctimeMs;
  } catch {
    return undefined;
  }
}

export class CellCache<Cell> {
  private readonly looked = new Map<string, State>();
  /** The compiler too reads a package's file only once. */
  private readonly packageFiles = new Map<string, State>();
  private readonly listings = new Map<string, Listing>();
  /** False once a path has had two states, since the compiler may remember either. */
  private isSteady = true;

  /** `setting` is whatever else decides the outcome, such as the compiler's options. */
  constructor(private readonly setting: unknown) {}

  /** Call it just before the compiler looks at `path`. */
  note(path: string): void {
    const state = this.stateOf(path);
    if (this.looked.has(path) && this.looked.get(path) !== state) this.isSteady = false;
    this.looked.set(path, state);
  }

  read(declarations: string, code: string): Cell | undefined {
    const name = this.nameOf(declarations, code);
    const entry = readEntry<{ cell: Cell; listing: string }>(name)?.value;
    if (!entry) return undefined;
    const listing = this.listings.get(entry.listing) ?? readEntry<Listing>(entry.listing)?.value;
    if (!listing) return undefined;
    this.listings.set(entry.listing, listing);
    return listing.every(([path, state]) => this.stateOf(path) === state) ? entry.cell : undefined;
  }

  write(declarations: string, code: string, cell: Cell): void {
    if (!this.isSteady) return;
    const looked = [...this.looked];
    const listing = `cell-files-${fingerprint(JSON.stringify(looked))}`;
    if (!this.listings.has(listing)) writeBehind(listing, looked);
    this.listings.set(listing, looked);
    writeBehind(this.nameOf(declarations, code), { cell, listing });
  }

  private nameOf(declarations: string, code: string): string {
    return `cell-${fingerprint([KERNEL_CODE, this.setting, declarations, code])}`;
  }

  private stateOf(path: string): State {
    const state = this.packageFiles.get(path) ?? stateOnDisk(path);
    if (typeof state === "number" && !isUsersFile(path)) this.packageFiles.set(path, state);
    return state;
  }
}
