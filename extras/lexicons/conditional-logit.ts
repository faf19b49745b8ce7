import { Matrix, solve } from "ml-matrix";
import { logShares, weighted } from "./reranker";

/** Some options, of which one or more are right. */
export interface Choice<Name extends string> {
  options: Partial<Record<Name, number>>[];
  right: boolean[];
}

const MAX_STEPS = 50;
const TOLERANCE = 1e-3;
/** The precision of a Gaussian prior at the starting weights, which decides those that the choices leave open. */
const PRIOR = 0.05;

/**
 * Conditional logit by Newton's method: the weights under which a softmax over each choice puts most
 * on its right options. A choice with no right option says nothing, and is skipped.
 */
export function fitLogit<Weights extends object>(
  choices: Choice<keyof Weights & string>[],
  start: Weights,
): Weights {
  const names = Object.keys(start) as (keyof Weights & string)[];
  const prior = start as Record<(typeof names)[number], number>;
  const weights = { ...prior };
  const usable = choices.filter(({ right }) => right.includes(true));
  const rows = usable.map(({ options }) =>
    options.map((option) => names.map((name) => option[name]!)),
  );
  for (let step = 0; step < MAX_STEPS; step++) {
    const gradient = names.map((name) => PRIOR * (prior[name] - weights[name]));
    const hessian = Matrix.eye(names.length, names.length, PRIOR).to2DArray();
    usable.forEach(({ options, right }, choice) => {
      const scores = options.map((option) => weighted(weights, option));
      const shares = logShares(scores).map(Math.exp);
      const posterior = logShares(scores.map((score, at) => (right[at] ? score : -Infinity))).map(
        Math.exp,
      );
      const mean = names.map((_, i) =>
        rows[choice].reduce((sum, row, at) => sum + shares[at] * row[i], 0),
      );
      rows[choice].forEach((row, at) => {
        for (let i = 0; i < row.length; i++) {
          gradient[i] += (posterior[at] - shares[at]) * row[i];
          const spread = shares[at] * (row[i] - mean[i]);
          for (let j = 0; j < row.length; j++) hessian[i][j] += spread * (row[j] - mean[j]);
        }
      });
    });
    const move = solve(hessian, Matrix.columnVector(gradient)).to1DArray();
    const decrement = move.reduce((sum, value, i) => sum + value * gradient[i], 0);
    // A whole step can overshoot while the weights are far off.
    const stepSize = 1 / (1 + Math.sqrt(decrement / Math.max(1, usable.length)));
    names.forEach((name, i) => (weights[name] += stepSize * move[i]));
    if (decrement < TOLERANCE) break;
  }
  return weights as Weights;
}
