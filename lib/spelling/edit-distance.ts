let row = new Int32Array(64);

export function codePoints(word: string): number[] {
  const points: number[] = [];
  for (const letter of word) points.push(letter.codePointAt(0)!);
  return points;
}

/**
 * The cheapest way to turn `a` into `b`, where an insertion or a deletion costs 1.
 * A substitution at 2 saves nothing, which gives |a| + |b| - 2 × the longest common subsequence.
 */
export function sequenceDistance(
  a: ArrayLike<number>,
  b: ArrayLike<number>,
  substitution: 1 | 2 = 1,
): number {
  let start = 0;
  let endA = a.length;
  let endB = b.length;
  while (start < endA && start < endB && a[start] === b[start]) start++;
  while (start < endA && start < endB && a[endA - 1] === b[endB - 1]) {
    endA--;
    endB--;
  }
  const width = endB - start;
  if (row.length <= width) row = new Int32Array(2 * width);
  const costs = row;
  for (let j = 0; j <= width; j++) costs[j] = j;
  for (let i = start; i < endA; i++) {
    let diagonal = costs[0];
    let left = ++costs[0];
    for (let j = 1; j <= width; j++) {
      const above = costs[j];
      const swapped = a[i] === b[start + j - 1] ? diagonal : diagonal + substitution;
      left = costs[j] = Math.min(swapped, above + 1, left + 1);
      diagonal = above;
    }
  }
  return costs[width];
}

/** Levenshtein distance over code points, so a letter outside the BMP counts once. */
export function editDistance(a: string, b: string): number {
  return sequenceDistance(codePoints(a), codePoints(b));
}
