// The pages of docs/api/, from the doc comments.
import { format } from "prettier";
import ts from "typescript";
import { isOurs, type Entry, type Surface } from "./public-surface";

const printer = ts.createPrinter({ removeComments: true });

const print = (node: ts.Node): string =>
  printer
    .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
    .replace(/^export (declare )?|import\("[^"]*"\)\./g, "")
    .replace(/\s+/g, " ");

const sourcePath = (node: ts.Node): string =>
  node.getSourceFile().fileName.replace(/^.*\/dist\/(.*)\.d\.ts$/, "$1.ts");

function section({ checker }: Surface, name: string, symbol: ts.Symbol): string {
  const doc = (documented: ts.Symbol): string =>
    ts.displayPartsToString(documented.getDocumentationComment(checker));
  const declarations = symbol.declarations!;
  const [first] = declarations;
  const heading = `### ${name}\n\n${doc(symbol)} [Source](../../${sourcePath(first)})\n\n`;
  if (!ts.isInterfaceDeclaration(first) && !ts.isClassDeclaration(first)) {
    const prefix = ts.isVariableDeclaration(first) ? "const " : "";
    return `${heading}\`\`\`ts\n${declarations.map((node) => prefix + print(node)).join("\n")}\n\`\`\`\n`;
  }
  const members = checker
    .getDeclaredTypeOfSymbol(symbol)
    .getProperties()
    .filter((member) => isOurs(member) && !/^(#|__[#@])/.test(member.name))
    .map((member) => {
      const text = doc(member).replace(/\s+/g, " ");
      return `- \`${print(member.declarations![0]).replace(/;$/, "")}\`${text && `: ${text}`}\n`;
    });
  return heading + members.join("");
}

function page(surface: Surface, entry: Entry): string {
  const inGroup = (symbol: ts.Symbol): boolean =>
    surface.entries.slice(1).some(({ exports }) => [...exports.values()].includes(symbol));
  const own = [...entry.exports].filter(
    ([, symbol]) => entry !== surface.entries[0] || !inGroup(symbol),
  );
  const isValue = ({ flags }: ts.Symbol): boolean =>
    Boolean(flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Variable));
  const part = (title: string, wanted: boolean): string[] => [
    `## ${title}\n`,
    ...own
      .filter(([, symbol]) => isValue(symbol) === wanted)
      .map(([name, symbol]) => section(surface, name, symbol)),
  ];
  const [, about = ""] = /^\/\*\*(.*?)@module/s.exec(entry.file.text) ?? [];
  return [
    "<!-- Made from the doc comments by `npm run api`. -->\n",
    `# ${entry.name}\n`,
    `${about.replace(/^ \* ?/gm, "").trim()}\n`,
    ...part("Functions and values", true),
    ...part("Types and classes", false),
  ].join("\n");
}

/** Each page by its file name. */
export async function referencePages(surface: Surface): Promise<Map<string, string>> {
  const pages = new Map<string, string>();
  for (const entry of surface.entries) {
    const text = await format(page(surface, entry), { parser: "markdown", printWidth: 100 });
    pages.set(`${entry.name.split("/").at(-1)}.md`, text);
  }
  return pages;
}
