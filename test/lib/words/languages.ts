import { Matrix, QrDecomposition } from "ml-matrix";
import { setHost } from "../../../lib/core/host";
import { createRandom } from "../../../lib/core/random";
import type { Dictionary, Embeddings } from "../../../lib/core/language-data";

export interface Languages {
  source: Embeddings;
  target: Embeddings;
  gold: Dictionary;
}

/**
 * Two made-up languages. The target's vectors are the source's, rotated and with noise added. The
 * first words are shared numerals; of the rest, a fifth are identical and two fifths one letter off.
 */
export function makeLanguages({
  size = 400,
  width = 16,
  noise = 0.5,
  numerals = 30,
  seed = 1,
} = {}): Languages {
  const random = createRandom(seed);
  const letter = (): string => "abcdefghijklä"[random.integer(13)];
  const taken = new Set<string>();
  function fresh(make: () => string): string {
    const word = make();
    return taken.has(word) ? fresh(make) : (taken.add(word), word);
  }
  const anyWord = (): string => Array.from({ length: 3 + random.integer(5) }, letter).join("");
  const gold = Array.from({ length: size }, (_, row): [string, string] => {
    if (row < numerals) return [String(row), String(row)];
    const word = fresh(anyWord);
    if (row % 5 === 0) return [word, word];
    return [word, fresh(row % 5 < 3 ? () => word + letter() : anyWord)];
  });
  const normal = (rows: number): Matrix => Matrix.rand(rows, width, { random: random.normal });
  const x = normal(size).add(0.3);
  const rotation = new QrDecomposition(normal(width)).orthogonalMatrix;
  const z = normal(size).mul(noise).add(x).mmul(rotation);
  const side = (name: string, column: number, matrix: Matrix): Embeddings => ({
    name,
    words: gold.map((pair) => pair[column]),
    width,
    vectors: new Float32Array(matrix.to1DArray()),
  });
  return { source: side("aa", 0, x), target: side("bb", 1, z), gold };
}

export function vectorOf({ words, width, vectors }: Embeddings, word: string): number[] {
  const start = words.indexOf(word) * width;
  return [...vectors.subarray(start, start + width)];
}

export const dot = (a: number[], b: number[]): number =>
  a.reduce((sum, value, at) => sum + value * b[at], 0);

export async function warningsOf(work: () => unknown): Promise<string> {
  const warnings: string[] = [];
  setHost({ onWarning: (message) => warnings.push(message) });
  try {
    await work();
  } finally {
    setHost({});
  }
  return warnings.join("\n");
}
