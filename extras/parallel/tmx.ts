// Translation memories in TMX 1.4: each <tu> holds a <tuv> with a <seg> for each language.
import { SaxesParser } from "saxes";
import { InputError } from "../../lib/core/errors";

/** These hold a document's own markup, and none of its text. */
const CODES = ["bpt", "ept", "it", "ph", "ut"];

/** Gives a function that takes the file's lines, and last nothing. `visit` gets each unit's two texts. */
export function tmxReader(
  path: string,
  named: readonly string[] | undefined,
  visit: (source: string, target: string) => void,
): (line?: string) => void {
  const parser = new SaxesParser({ fileName: path, xmlns: false });
  const [seen, open] = [new Set<string>(), [] as string[]];
  let [unit, language, sourceLanguage] = [new Map<string, string>(), "", ""];
  let [languages, units] = [named?.map((code) => code.toLowerCase()), 0];
  const mainPart = (code: string): string => code.split(/[-_]/)[0];
  const textIn = (code: string): string | undefined =>
    unit.get(code) ?? [...unit].find(([own]) => mainPart(own) === code)?.[1];
  const unclear = (): InputError =>
    new InputError(
      `${path} holds ${[...seen].join(", ") || "no translation units"}. Name the source and the target language with the "languages" option (--languages), such as en,de.`,
    );

  function endUnit(): void {
    if (!languages && unit.size >= 2) {
      const isSource = (code: string): number =>
        Number(mainPart(code) === mainPart(sourceLanguage));
      const codes = [...unit.keys()].sort((a, b) => isSource(b) - isSource(a));
      languages = mainPart(codes[0]) === mainPart(codes[1]) ? codes : codes.map(mainPart);
    }
    if (!named && unit.size > 2) throw unclear();
    const [source, target] = languages?.map(textIn) ?? [];
    if (source !== undefined && target !== undefined) units++;
    visit(source ?? "", target ?? "");
    unit = new Map();
  }
  function addText(text: string): void {
    if (!language || !open.includes("seg") || open.some((name) => CODES.includes(name))) return;
    unit.set(language, (unit.get(language) ?? "") + text);
  }
  parser.on("opentag", ({ name, attributes }) => {
    if (name === "ph") addText(" ");
    open.push(name);
    if (name === "header") sourceLanguage = (attributes.srclang ?? "").toLowerCase();
    if (name !== "tuv") return;
    language = (attributes["xml:lang"] ?? attributes.lang ?? "").toLowerCase();
    seen.add(language);
    // Only a language's first variant is read.
    if (unit.has(language)) language = "";
  });
  parser.on("closetag", () => void (open.pop() === "tu" && endUnit()));
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("error", ({ message }) => {
    throw new InputError(`This is not well-formed TMX: ${message}`);
  });
  return (line) => {
    if (line !== undefined) return void parser.write(`${line}\n`);
    parser.close();
    if (units === 0) throw unclear();
  };
}
