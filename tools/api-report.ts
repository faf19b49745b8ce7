// Every name that a user's program may rely on: exports, options, fields, choices and flags.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import ts from "typescript";
import { isOurs, type Surface } from "./public-surface";

/** The names at each place. "selfLearn(3)" is a third argument, and "selfLearn()" a result. */
export type Report = Map<string, Set<string>>;

/** An exported type is listed on its own, so an export need only be followed this far. */
const DEPTH = 3;

function add(report: Report, place: string, names: Iterable<string>): void {
  for (const name of names) report.set(place, (report.get(place) ?? new Set()).add(name));
}

function addLibrary(report: Report, { checker, entries }: Surface): void {
  function addType(place: string, type: ts.Type, depth: number, isInput: boolean): void {
    if (depth === 0) return;
    if (type.isUnion()) return type.types.forEach((one) => addType(place, one, depth, isInput));
    if (type.isStringLiteral()) return add(report, place, [JSON.stringify(type.value)]);
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return;
    if (checker.isArrayType(type) || type.symbol?.name === "Promise") {
      return addType(place, checker.getTypeArguments(type as ts.TypeReference)[0], depth, isInput);
    }
    for (const signature of type.getCallSignatures()) {
      signature.parameters.forEach((parameter, at) => {
        const isOptional = checker.isOptionalParameter(
          parameter.valueDeclaration as ts.ParameterDeclaration,
        );
        add(report, place, [`(${at + 1})`, ...(isOptional ? [`(${at + 1})?`] : [])]);
        addType(`${place}(${at + 1})`, checker.getTypeOfSymbol(parameter), depth - 1, true);
      });
      addType(`${place}()`, signature.getReturnType(), depth - 1, false);
    }
    for (const member of type.getProperties()) {
      if (!isOurs(member) || /^(#|__[#@])/.test(member.name)) continue;
      const mayBeLeftOut = isInput && member.flags & ts.SymbolFlags.Optional;
      add(report, place, [member.name, ...(mayBeLeftOut ? [`${member.name}?`] : [])]);
      const inner = checker.getTypeOfSymbol(member);
      if (!exported.has(checker.getNonNullableType(inner).symbol)) {
        addType(`${place}.${member.name}`, inner, depth - 1, isInput);
      }
    }
  }

  const exported = new Set(entries.flatMap(({ exports }) => [...exports.values()]));
  for (const { name: entry, exports } of entries) {
    add(report, `import:${entry}`, exports.keys());
    for (const [name, symbol] of exports) {
      const isValue = symbol.flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Variable);
      const type = isValue
        ? checker.getTypeOfSymbol(symbol)
        : checker.getDeclaredTypeOfSymbol(symbol);
      addType(name, type, DEPTH, false);
    }
  }
}

function addCommands(report: Report, root: string): void {
  const help = (...words: string[]): string =>
    execFileSync(process.execPath, [join(root, "bin", "ortholab.mjs"), ...words, "--help"], {
      encoding: "utf8",
    });
  const matches = (text: string, pattern: RegExp): string[] => text.match(pattern) ?? [];
  const flags = (text: string): string[] => [
    ...matches(text, /(?<=^ {2}(-\w, )?)--?[a-z][\w-]*/gim),
    ...matches(text, /\(choices:[^)]*\)/g).flatMap((choices) => matches(choices, /"[^"]+"/g)),
  ];
  const overview = help();
  const commands = matches(overview.split("Commands:")[1], /(?<=^ {2})(?!help)[a-z]+/gm);
  add(report, "command", [...commands, ...flags(overview)]);
  for (const command of commands) add(report, `command:${command}`, flags(help(command)));
}

export function buildReport(root: string, surface: Surface): Report {
  const report: Report = new Map();
  addLibrary(report, surface);
  addCommands(report, root);
  return report;
}

export const formatReport = (report: Report): string =>
  [...report]
    .map(([place, names]) => `${place} ${[...names].sort().join(" ")}\n`)
    .sort()
    .join("");

export const parseReport = (text: string): Report =>
  new Map(
    (text.match(/.+/g) ?? []).map((line) => {
      const [place, ...names] = line.match(/"[^"]*"|\S+/g)!;
      return [place, new Set(names)];
    }),
  );

/** What `promised` holds and `report` does not. */
export const missingFrom = (report: Report, promised: Report): string[] =>
  [...promised].flatMap(([place, names]) =>
    [...names].filter((name) => !report.get(place)?.has(name)).map((name) => `${place} ${name}`),
  );
