// The shell turns <(…) and >(…) into /dev/fd/N, which a child of Node does not inherit by itself.
import { fstatSync, readdirSync } from "node:fs";
import { SetupError } from "./programs.mjs";

/** @param {number} descriptor */
function statOf(descriptor) {
  try {
    return fstatSync(descriptor);
  } catch {
    return undefined;
  }
}

/**
 * Where the shell's descriptor was lost on the way, Node may have used its number: for an event
 * queue, or for a pipe of which it holds both ends. Reading that would never end.
 * @param {number} descriptor
 */
function isFromShell(descriptor) {
  const file = statOf(descriptor);
  if (!file?.isFIFO())
    return file && (file.isFile() || file.isCharacterDevice() || file.isSocket());
  const ends = readdirSync("/dev/fd").filter((other) => statOf(+other)?.ino === file.ino);
  return ends.length <= 1 || ends.some((other) => +other <= 2);
}

/**
 * `spawn`'s stdio, with each descriptor that `args` names under the same number.
 * @param {string[]} args
 */
export function stdioFor(args) {
  const stdio = [0, 1, 2];
  for (const arg of args) {
    const descriptor = Number(/(?:^|=)\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(arg)?.[1] ?? 0);
    if (descriptor > 2 && !isFromShell(descriptor)) {
      throw new SetupError(
        `${arg} is not open. npx and npm can lose what <(…) opens: ` +
          "run node_modules/.bin/ortholab itself, or bin/ortholab.mjs in a checkout.",
      );
    }
    stdio[descriptor] = descriptor;
  }
  return Array.from(stdio, (descriptor) => descriptor ?? /** @type {const} */ ("ignore"));
}
