import type { FloatMatrix } from "../../core/matrix";
import { allRows, dotPairs } from "../../engine/algebra";
import type { Run } from "../paper/loop";
import type { Scanned } from "../paper/scanner";
import { RunningCrossProduct } from "./running-cross-product";

/** Longer lists last longer but cost more to draw, which only a long scan makes up for. */
const shortlistSize = (targets: number): number => Math.min(targets, targets > 20_000 ? 32 : 16);
const BLOCK_ROWS = 2048;
/**
 * A vector that moves by 1 could change a score by 1, but in hundreds of dimensions it seldom
 * changes one by more than this. Only the cheap rounds count on that.
 */
const LIKELY_SHIFT = 0.06;

/** a + weight × b */
export function addScaled(a: FloatMatrix, weight: number, b: FloatMatrix): FloatMatrix {
  const data = new Float32Array(a.data.length);
  for (let index = 0; index < data.length; index++)
    data[index] = a.data[index] + weight * b.data[index];
  return { ...a, data };
}

function lengthsOf(matrix: FloatMatrix): Float32Array {
  const rows = allRows(matrix.rows);
  const widths = new Int32Array(matrix.rows).fill(matrix.columns);
  return dotPairs(matrix, rows, matrix, rows, widths).map(Math.sqrt);
}

function* blocksOf(rows: Int32Array): Generator<Int32Array> {
  for (let start = 0; start < rows.length; start += BLOCK_ROWS)
    yield rows.subarray(start, start + BLOCK_ROWS);
}

export type CandidatesState = { own: object; dictionary: object };

/** Each source row's best targets at its last scan, and bounds on what has changed since. */
export class Candidates {
  readonly dictionary: RunningCrossProduct;
  private readonly size: number;
  // rows × size, in the order of their scores at the scan.
  private readonly targets: Int32Array;
  private readonly bonuses: Float32Array;
  private readonly scanScores: Float32Array;
  /** The last known score less `shift` at that time, so that adding `shift` gives a likely bound. */
  private readonly ceilings: Float32Array;
  /** The slot of each row's present choice. */
  private readonly chosen: Int32Array;
  /** The value of `shift` at which a row's lead may be gone. */
  private readonly dueAt: Float32Array;
  /** The rows last scanned under each W. */
  private scans = new Map<FloatMatrix, Int32Array>();
  private readonly longestTarget: number;
  /** How far scores are likely to have moved, summed over all rounds. */
  private shift = 0;
  /** The W under which rows are scored. Change it with `moveTo`. */
  w: FloatMatrix;
  /** A few rows whose movement stands for that of all. */
  private readonly sampleRows: Int32Array;
  // Room for the candidates of one block that must be scored again.
  private readonly rivalPlaces: Int32Array;
  private readonly rivalSlots: Int32Array;

  constructor(
    private readonly run: Run,
    saved?: CandidatesState,
  ) {
    const { x, z } = run.scanner.problem;
    this.size = shortlistSize(z.rows);
    this.targets = new Int32Array(x.rows * this.size);
    this.bonuses = new Float32Array(this.targets.length);
    this.scanScores = new Float32Array(this.targets.length);
    this.ceilings = new Float32Array(this.targets.length);
    this.chosen = new Int32Array(x.rows);
    this.dueAt = new Float32Array(x.rows);
    this.rivalPlaces = new Int32Array(BLOCK_ROWS * this.size);
    this.rivalSlots = new Int32Array(BLOCK_ROWS * this.size);
    this.dictionary = new RunningCrossProduct(run.scanner.problem);
    this.w = run.start;
    this.sampleRows = allRows(64).map((place) => Math.floor((place * x.rows) / 64));
    this.longestTarget = lengthsOf(z).reduce((most, length) => Math.max(most, length));
    if (!saved) return;
    Object.assign(this, saved.own);
    Object.assign(this.dictionary, saved.dictionary);
  }

  /** Every field that changes from round to round. They are not copied. */
  state(): CandidatesState {
    const { targets, bonuses, scanScores, ceilings, chosen, dueAt, scans, shift, w } = this;
    const own = { targets, bonuses, scanScores, ceilings, chosen, dueAt, scans, shift, w };
    return { own, dictionary: this.dictionary.state() };
  }

  moveTo(w: FloatMatrix): void {
    const distances = this.distances(this.sampleRows, addScaled(w, -1, this.w));
    this.shift += (LIKELY_SHIFT * distances.reduce((sum, each) => sum + each)) / distances.length;
    this.w = w;
  }

  /** Draws new shortlists for `rows` from all targets. */
  async scan(rows: Int32Array): Promise<void> {
    for await (const scanned of this.run.scanner.scan(rows, this.w, this.size)) {
      this.store(scanned);
      await this.run.pause(scanned.rows.length);
    }
    if (rows.length > 0) this.scans.set(this.w, rows);
  }

  /** A cheap round: rescores only the rows whose lead is thin, and only their close candidates. */
  async rescore(): Promise<void> {
    const due = this.run.scanner.sourceOrder.filter((row) => this.dueAt[row] < this.shift);
    for (const rows of blocksOf(due)) {
      const mapped = this.run.scanner.map(rows, this.w);
      this.choose(rows, mapped, this.ceilings, () => this.shift);
      await this.run.pause();
    }
  }

  /**
   * Scans the rows whose best target may have left their shortlist. A score moves by at most the
   * distance that its source vector moved times the length of the target. With `caution` 1 that
   * whole bound is used, and the result is that of a scan of all rows. Less scans fewer.
   */
  async refresh(caution: number): Promise<void> {
    const stale: number[] = [];
    const scans = new Map<FloatMatrix, Int32Array>();
    const isComplete = this.size === this.run.scanner.problem.z.rows;
    for (const [earlier, scannedRows] of this.scans) {
      const change = addScaled(this.w, -1, earlier);
      const kept: number[] = [];
      for (const rows of blocksOf(scannedRows)) {
        const distances = this.distances(rows, change);
        const mapped = this.run.scanner.map(rows, this.w);
        const bound = (place: number): number => caution * this.longestTarget * distances[place];
        const tops = this.choose(rows, mapped, this.scanScores, bound);
        rows.forEach((row, place) => {
          const outside = this.scanScores[(row + 1) * this.size - 1] + bound(place);
          (isComplete || tops[place] >= outside ? kept : stale).push(row);
        });
        await this.run.pause();
      }
      if (kept.length > 0) scans.set(earlier, Int32Array.from(kept));
    }
    this.scans = scans;
    await this.scan(Int32Array.from(stale));
  }

  private distances(rows: Int32Array, change: FloatMatrix): Float32Array {
    return lengthsOf(this.run.scanner.map(rows, change));
  }

  private scores(mapped: FloatMatrix, places: Int32Array, slots: Int32Array): Float32Array {
    const targets = slots.map((slot) => this.targets[slot]);
    const products = this.run.scanner.dots(mapped, places, targets);
    return products.map((product, at) => product + this.bonuses[slots[at]]);
  }

  /**
   * Picks each row's best candidate, passing over any that `known + bound` puts out of reach. Gives
   * the winners' scores.
   */
  private choose(
    rows: Int32Array,
    mapped: FloatMatrix,
    known: Float32Array,
    bound: (place: number) => number,
  ): Float32Array {
    const { size, ceilings, shift } = this;
    const winners = rows.map((row) => this.chosen[row]);
    const tops = this.scores(mapped, allRows(rows.length), winners);
    let count = 0;
    rows.forEach((row, place) => {
      const least = tops[place] - bound(place);
      for (let slot = row * size; slot < (row + 1) * size; slot++) {
        if (known[slot] < least || slot === winners[place]) continue;
        this.rivalPlaces[count] = place;
        this.rivalSlots[count++] = slot;
      }
      ceilings[winners[place]] = tops[place] - shift;
    });
    const [places, slots] = [
      this.rivalPlaces.subarray(0, count),
      this.rivalSlots.subarray(0, count),
    ];
    const scores = this.scores(mapped, places, slots);
    for (let at = 0; at < count; at++) {
      ceilings[slots[at]] = scores[at] - shift;
      if (scores[at] <= tops[places[at]]) continue;
      tops[places[at]] = scores[at];
      winners[places[at]] = slots[at];
    }
    rows.forEach((row, place) => this.settle(row, winners[place], tops[place]));
    return tops;
  }

  private store({ rows, best, bonuses }: Scanned): void {
    const { size } = this;
    rows.forEach((row, place) => {
      for (let rank = 0; rank < size; rank++) {
        const [from, to] = [place * size + rank, row * size + rank];
        this.targets[to] = best.indices[from];
        this.bonuses[to] = bonuses[from];
        this.scanScores[to] = best.scores[from];
        this.ceilings[to] = best.scores[from] - this.shift;
      }
      this.settle(row, row * size, best.scores[place * size]);
    });
  }

  private settle(row: number, winner: number, score: number): void {
    let rival = -Infinity;
    for (let slot = row * this.size; slot < (row + 1) * this.size; slot++) {
      if (slot !== winner && this.ceilings[slot] > rival) rival = this.ceilings[slot];
    }
    this.chosen[row] = winner;
    this.dueAt[row] = score - rival;
    this.dictionary.assign(row, this.targets[winner], this.bonuses[winner]);
  }
}
