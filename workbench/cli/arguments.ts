import { InvalidArgumentError, Option } from "commander";

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

export function positiveNumber(text: string): number {
  const [top, bottom = "1", ...rest] = text.split("/");
  const value = Number(top) / Number(bottom);
  if (rest.length > 0 || !(value > 0 && value < Infinity)) {
    throw new InvalidArgumentError("Expected a number above 0, such as 0.5 or 1/8.");
  }
  return value;
}

export function probability(text: string): number {
  const value = Number(text);
  if (!(value >= 0 && value <= 1)) throw new InvalidArgumentError("Expected a number from 0 to 1.");
  return value;
}

export const commaList = (text: string): string[] => text.split(",").map((name) => name.trim());

export function pattern(text: string): RegExp {
  try {
    return new RegExp(text, "u");
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

export const choice = (flag: string, help: string, choices: readonly string[]): Option =>
  new Option(`${flag} <name>`, help).choices(choices);

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
