/** A large dense matrix, row after row. */
export interface FloatMatrix {
  rows: number;
  columns: number;
  data: Float32Array;
}

/** A small matrix with named rows and columns, such as the cosines between two alphabets. */
export interface LabelledMatrix {
  rows: string[];
  columns: string[];
  /** values[row][column] */
  values: number[][];
}
