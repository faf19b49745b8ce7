/** A share from 0 to 1, with its 95% interval. */
export interface Share {
  mean: number;
  interval: [low: number, high: number];
}

/**
 * The share `right / total`, with Wilson's (1927) interval, which stays within 0 and 1 and has a
 * width even at those ends. `quantile` is that of the normal distribution. No trials give NaN.
 */
export function wilson(right: number, total: number, quantile = 1.959964): Share {
  const [mean, prior] = [right / total, quantile ** 2];
  const centre = (right + prior / 2) / (total + prior);
  const margin = (quantile * Math.sqrt(right * (1 - mean) + prior / 4)) / (total + prior);
  const interval: Share["interval"] = [
    mean === 0 ? 0 : centre - margin,
    mean === 1 ? 1 : centre + margin,
  ];
  return { mean, interval };
}
