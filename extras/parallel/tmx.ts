// Translation memories in TMX 1.4: each <tu> holds a <tuv> with a <seg> for each language.
import { SaxesParser } from "saxes";
import { InputError } from "../../lib/core/errors";
import type { RecordReader } from "../readers/records";
import { chooseLanguages, languageOf } from "./languages";
import type { Sides } from "./sentences";

/** These hold a document's own markup, and none of its text. */
const CODES = ["bpt", "ept", "it", "ph", "ut"];
/** These stand for a thing of their own, such as a break, a picture or a variable. XLIFF's is <x/>. */
const PLACEHOLDERS = ["ph", "x"];
/** An element's name, type or content that tells which it is: in TMX, XLIFF, HTML or RTF. */
const BREAK = /(^|[ <\\/-])([lpc]b|br|p|div|li|t[dhr]|h\d|line|par|tab|cell|(line)?break)\b/i;
const STYLE = /(^|[ <\\/-])([biu]|em|strong|su[bp]|bold|italic|ulined|underlined?)\b/i;

export const isTmx = (firstLines: string[]): boolean =>
  /<tmx\b/i.test(firstLines.slice(0, 50).join("").slice(0, 5000));

interface Element {
  name: string;
  /** Its name and type, and the markup that it holds. */
  code: string;
}

const partsWords = ({ name, code }: Element): boolean =>
  BREAK.test(code) || (PLACEHOLDERS.includes(name) && !STYLE.test(code));

export function tmxReader(
  path: string,
  named: readonly string[] | undefined,
  sides: Sides,
): RecordReader {
  const parser = new SaxesParser({ fileName: path, xmlns: false });
  const open: Element[] = [];
  /** The language of each code that was met. */
  const seen = new Map<string, string>();
  let unit = new Map<string, string>();
  let [code, sourceCode, line, pairs] = ["", "", 0, 0];
  let hasOthers = false;
  let chosen = named?.map((one) => one.toLowerCase());

  function endUnit(): void {
    if (!chosen && unit.size === 2) {
      const isSource = (one: string): number =>
        Number(one === sourceCode) + Number(seen.get(one) === languageOf(sourceCode));
      chosen = [...unit.keys()].sort((a, b) => isSource(b) - isSource(a));
    }
    const codes = chosen ? chooseLanguages([...unit.keys()], chosen) : [];
    const isPair = codes.length > 0 && !codes.includes(undefined);
    if (isPair) pairs++;
    // A unit of other languages is no fault, but one that lacks its translation is pointed out.
    if (isPair || unit.size < 2) {
      sides.forEach((side, at) => {
        side.language = chosen?.[at];
        side.add(unit.get(codes[at] ?? "") ?? "", line);
      });
    } else if (!named) hasOthers = true;
    unit = new Map();
  }

  function addText(text: string): void {
    const inCode = open.findLast(({ name }) => CODES.includes(name));
    if (inCode) inCode.code += ` ${text}`;
    else if (code && open.some(({ name }) => name === "seg")) {
      unit.set(code, (unit.get(code) ?? "") + text);
    }
  }
  parser.on("opentag", ({ name, attributes }) => {
    open.push({ name, code: `${name} ${attributes.type ?? attributes.ctype ?? ""}` });
    if (name === "header") sourceCode = (attributes.srclang ?? "").toLowerCase();
    if (name === "tu") line = parser.line;
    if (name !== "tuv") return;
    code = (attributes["xml:lang"] ?? attributes.lang ?? "").toLowerCase();
    if (code) seen.set(code, languageOf(code));
    // Only a language's first variant is read.
    if (unit.has(code)) code = "";
  });
  parser.on("closetag", () => {
    const element = open.pop()!;
    if (element.name === "tu") endUnit();
    else if (partsWords(element)) addText(" ");
  });
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("error", ({ message }) => {
    throw new InputError(`This is not well-formed TMX: ${message}`);
  });

  function end(): void {
    parser.close();
    if (pairs > 0 && !hasOthers && (named || new Set(seen.values()).size <= 2)) return;
    throw new InputError(
      `${path} holds ${[...seen.keys()].join(", ") || "no translation units"}. Name the source and the target language with the "languages" option (--languages), such as en,de.`,
    );
  }
  return { description: "TMX", read: (text) => void parser.write(`${text}\n`), end };
}
