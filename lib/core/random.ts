import { unsafeUniformIntDistribution, xoroshiro128plus } from "pure-rand";

/** A stream of random numbers that its seed fixes. */
export interface Random {
  /** Uniform in [0, 1). */
  uniform(): number;
  /** Uniform over 0 … bound - 1. */
  integer(bound: number): number;
  /** Standard normal. */
  normal(): number;
  /** Shuffles in place, and returns its argument. */
  shuffle<T extends { length: number; [index: number]: unknown }>(items: T): T;
}

/** The murmur3 finaliser: neighbouring seeds would otherwise start neighbouring streams. */
function scramble(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return value ^ (value >>> 16);
}

/** `stream` picks one of many independent streams of a seed, such as one for each step. */
export function createRandom(seed: number, ...stream: number[]): Random {
  const state = [seed, ...stream].reduce((mixed, part) => scramble(mixed + 0x9e3779b9 + part), 0);
  const generator = xoroshiro128plus.fromState([1, 2, 3, 4].map((n) => scramble(state + n)));
  const uniform = (): number => (generator.unsafeNext() >>> 0) / 2 ** 32;
  const integer = (bound: number): number => unsafeUniformIntDistribution(0, bound - 1, generator);
  return {
    uniform,
    integer,
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    shuffle(items) {
      for (let last = items.length - 1; last > 0; last--) {
        const other = integer(last + 1);
        [items[last], items[other]] = [items[other], items[last]];
      }
      return items;
    },
  };
}
