/** For each of many rows, the `k` best-scored indices offered so far, best first. */
export class TopK {
  /** rows × k; -1 in a place that nothing has taken. */
  readonly indices: Int32Array;
  /** rows × k */
  readonly scores: Float32Array;

  constructor(
    readonly rows: number,
    readonly k: number,
  ) {
    this.indices = new Int32Array(rows * k).fill(-1);
    this.scores = new Float32Array(rows * k).fill(-Infinity);
  }

  /** The score in last place. */
  floor(row: number): number {
    return this.scores[(row + 1) * this.k - 1];
  }

  /** Of equal scores, the lower index goes first. */
  offer(row: number, index: number, score: number): void {
    const { indices, scores, k } = this;
    const first = row * k;
    let place = first + k;
    score = Math.fround(score);
    while (
      place > first &&
      (score > scores[place - 1] || (score === scores[place - 1] && index < indices[place - 1]))
    ) {
      if (place < first + k) {
        scores[place] = scores[place - 1];
        indices[place] = indices[place - 1];
      }
      place--;
    }
    if (place < first + k) {
      scores[place] = score;
      indices[place] = index;
    }
  }
}
