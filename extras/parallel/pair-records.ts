// One file with a sentence and its translation in each record: a table, or JSON Lines.
import { InputError } from "../../lib/core/errors";
import { cellsOf, tableRows } from "../readers/cells";
import { headingRole, isLanguageCode, languageNamed, shareOf } from "../readers/columns";
import { jsonValue, looksLikeJson } from "../readers/json-lines";
import type { RecordReader } from "../readers/records";
import { quote } from "../readers/text-lines";
import { chooseLanguages } from "./languages";
import type { Sides } from "./sentences";

export interface PairLayout {
  languages?: readonly string[];
  columns?: readonly string[];
}

const SIDES = ["source", "target"];

/** Where the source and the target are, if these headings or keys say so. It tells `sides` their languages. */
function placesByName(
  path: string,
  names: string[],
  { languages }: PairLayout,
  sides: Sides,
): number[] | undefined {
  const byRole = SIDES.map((side) => names.findIndex((name) => headingRole(name) === side));
  if (!byRole.includes(-1)) return byRole;
  const offered = names.filter(
    (name) => !headingRole(name) && (isLanguageCode(name) || languageNamed(name)),
  );
  const codeOf = (name: string): string => languageNamed(name) ?? name;
  const codes = names.map(codeOf);
  const chosen = languages && chooseLanguages(codes, languages.map(codeOf));
  if (chosen && !chosen.includes(undefined)) return chosen.map((code) => codes.indexOf(code!));
  if (new Set(offered.map(codeOf)).size < 2) return undefined;
  if (offered.length > 2 || (languages && offered.every(isLanguageCode))) {
    throw new InputError(
      `${path} holds ${offered.join(", ")}. Name the source and the target language with the "languages" option (--languages), such as ${offered.slice(0, 2)}.`,
    );
  }
  sides.forEach((side, at) => (side.language ??= codeOf(offered[at])));
  return offered.map((name) => names.indexOf(name));
}

/** Sentences hold commas and semicolons, so those part a file's columns only if nearly all rows agree. */
function separatorOf(path: string, lines: string[]): string | undefined {
  const typed = ["|||", "\t"].find((one) => shareOf(lines, (line) => line.includes(one)) >= 0.5);
  if (typed) return typed;
  const agreement = (separator: string): number => {
    const widths = lines.map((line) => cellsOf(line, separator).length);
    const usual = widths.toSorted((a, b) => a - b)[widths.length >> 1];
    return usual > 1 ? shareOf(widths, (width) => width === usual) : 0;
  };
  const best = agreement(";") >= agreement(",") ? ";" : ",";
  const isSheet = /\.csv(\.gz)?$/i.test(path);
  if (isSheet ? agreement(best) > 0 : lines.length >= 5 && agreement(best) >= 0.9) return best;
  return lines.some((line) => line.includes("\t")) ? "\t" : undefined;
}

function tableReader(
  path: string,
  lines: string[],
  layout: PairLayout,
  sides: Sides,
): RecordReader {
  const separator = separatorOf(path, lines);
  if (!separator) {
    throw new InputError(
      `${path} holds no tab or " ||| ", and is not CSV or TMX. Give a second file with its translation.`,
    );
  }
  const rows = lines.map((line) => cellsOf(line, separator));
  // A spreadsheet's table may start past the first column.
  const margin = Math.min(...rows.map((cells) => cells.findIndex(Boolean)).filter((at) => at >= 0));
  let places = layout.columns && SIDES.map((side) => layout.columns!.indexOf(side));
  let hasPairs = false;
  return tableRows(separator, (cells, line, text) => {
    if (!hasPairs && cells.filter(Boolean).length > 1) {
      hasPairs = true;
      const headed = places ? undefined : placesByName(path, cells, layout, sides);
      if (headed) return void (places = headed);
    }
    if (!places && cells.length > margin + 2) {
      throw new InputError(
        `${path}, line ${line}: expected two columns, got ${cells.length} in ${quote(text)}. Name them with the "columns" option (--text-columns), such as skip,source,target.`,
      );
    }
    sides.forEach((side, at) => side.add(cells[places?.[at] ?? margin + at] ?? "", line));
  });
}

/** A record's fields. Those of Hugging Face's data sets lie inside "translation". */
function fieldsOf(json: string): Record<string, unknown> {
  const record = Object(jsonValue(json));
  return typeof record.translation === "object" ? Object(record.translation) : record;
}

function jsonReader(path: string, lines: string[], layout: PairLayout, sides: Sides): RecordReader {
  const first = fieldsOf(lines[0]);
  const names = Object.keys(first).filter((name) => typeof first[name] === "string");
  const places = Array.isArray(first) ? [0, 1] : placesByName(path, names, layout, sides);
  function read(json: string, line: number): void {
    if (!json.trim()) return;
    const fields = fieldsOf(json);
    const texts = places?.map((place) => fields[names[place]]) ?? [];
    if (!texts.some((text) => typeof text === "string")) {
      throw new InputError(
        `${path}, line ${line}: the file is JSON, so expected an object on each line with "source" and "target", or two language codes, got ${quote(json)}. Or give a second file with its translation.`,
      );
    }
    sides.forEach((side, at) => side.add(`${texts[at] ?? ""}`, line));
  }
  return { description: "JSON Lines", read };
}

export function pairRecords(
  path: string,
  firstLines: string[],
  layout: PairLayout,
  sides: Sides,
): RecordReader {
  const lines = firstLines.filter((line) => line.trim()).slice(0, 200);
  if (lines.length === 0) throw new InputError(`${path} is empty.`);
  return (looksLikeJson(lines) ? jsonReader : tableReader)(path, lines, layout, sides);
}
