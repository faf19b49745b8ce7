import assert from "node:assert/strict";
import { test } from "node:test";
import { wordSplitter } from "../../../extras/text/word-splitting";
import { loadCorpus } from "../../../entries/io";
import { file } from "../../lib/io/scratch";

/** Lines between slashes, and their words between spaces. */
function split(text: string, language?: string): string {
  const lines = text.split(" / ");
  const { tokensOf } = wordSplitter(lines, language);
  return lines.map((line) => tokensOf(line).join(" ")).join(" / ");
}

const cases: Record<string, [text: string, words: string]> = {
  "speech between angle brackets is text, and tags are not": [
    'Er sagt <<neue Stühle>>, <<Ja>> <und geht> <a href="x">heim</a><br/><td nowrap>',
    "er sagt neue stühle ja und geht heim",
  ],
  "USFM leaves the verse alone": [
    String.raw`\id GEN Draft / \v 1 The \nd Lord\nd*’s \w day|strong="H1"\w*.\f + \ft Or \fq age\f*` +
      String.raw` / \q1 \v 2-3 \zaln-s |x-lemma="a"\*\+w Sing\+w*\zaln-e\* \x - \xt Ps 1:1\x*`,
    " / the lord’s day / sing",
  ],
  "a path is no USFM": [String.raw`Open C:\new files`, "open c new files"],
  "escaped breaks and a subtitle's styles are no words": [
    String.raw`buys\nheavy\r\nchairs / {\an8}<i>Hola</i>\Nqué {\i1}tal{\i0}`,
    "buys heavy chairs / hola qué tal",
  ],
  "LaTeX keeps its letters": [
    String.raw`\textbf{Bold} and \emph{new}\newline / $u \nmid \nu \times \rho$ \\ \noindent so`,
    "textbf bold and emph new newline / u nmid nu times rho noindent so",
  ],
  "a path keeps its letters": [
    String.raw`docs\new / docs\tmp / docs\NEW / docs\Notes`,
    "docs new / docs tmp / docs new / docs notes",
  ],
  "a break needs no other sign before a consonant, a capital or another script": [
    String.raw`buys\nheavy / Q:\nWhy / ένα\nδύο`,
    "buys heavy / q why / ένα δύο",
  ],
  "a text that escapes its breaks does so before vowels too": [
    String.raw`Go.\nThen / red\napples / name\trank / Sí\Nahora`,
    "go then / red apples / name rank / sí ahora",
  ],
  "such a text may still hold a path or a command": [
    String.raw`A\nB\nC\nD\nE\nF\nG\nH\nI\nJ new / docs\new / docs\\tools / ..\notes / my\readme.txt` +
      String.raw` / \textit{it} / C:\My Files\temp`,
    "a b c d e f g h i j new / docs new / docs tools / notes / my readme txt" +
      " / textit it / c my files temp",
  ],
  "where a text has as many names as breaks, a line's own breaks decide": [
    String.raw`\emph{a} \emph{b} / one\r\nends \emph{c} / buys\nheavy red\napples`,
    "emph a emph b / one ends emph c / buys heavy red apples",
  ],
  "ids are no words": ["sent_1\ta / sent_2\tb / sent_4\tc", "a / b / c"],
  "a cedilla is Romanian's comma": ["ţară țară țară", "țară țară țară"],
  "Uzbek's letters may end a word": ["Tog‘ yo‘q, bog‘.", "tog‘ yo‘q bog‘"],
  "a closing quote is no letter": ["‚Guten Tag‘, 'no dog'", "guten tag no dog"],
  "references are no words": [
    "1. Mose 1,30 Gras / 1. Mose 1,31 Abend / 1. Mose 2,1 Himmel",
    "gras / abend / himmel",
  ],
  "nor are those of a selection": ["[2:7] a / [2:255] b / [18:10] c", "a / b / c"],
  "times of day are no references": [
    "At 10:30 we eat / At 11:15 we go / At 9:45 we sleep",
    "at 10 30 we eat / at 11 15 we go / at 9 45 we sleep",
  ],
  "an elided word is parted from the next": [
    "L’eau et l’école jusqu’à aujourd’hui, don't м'яч",
    "l’ eau et l’ école jusqu’ à aujourd’hui don't м'яч",
  ],
  "elision is told from the words that also stand alone": [
    "quest'anno, quest'isola, ogni anno, ogni isola",
    "quest' anno quest' isola ogni anno ogni isola",
  ],
  "an apostrophe that is a letter parts nothing": [
    "ng'ombe ng'ambo o'clock o'zbek হ'ল",
    "ng'ombe ng'ambo o'clock o'zbek হ'ল",
  ],
  "a word takes its commonest spelling": [
    "کتابها کتاب\u200cها کتاب\u200cها don´t don't don't",
    "کتاب\u200cها کتاب\u200cها کتاب\u200cها don't don't don't",
  ],
  "Armenian's question mark is no letter, and parts none": ["Ինչո՞ւ", "ինչու"],
  "Turkish casing is told from the dotless ı": ["Irmak kaldı, İzmir", "ırmak kaldı izmir"],
  "a text that is split keeps its own words": [
    "鲍罗丁 喜欢 咖啡 / 哈特曼 需要 汽车",
    "鲍罗丁 喜欢 咖啡 / 哈特曼 需要 汽车",
  ],
  "spaces between phrases leave the words to be split": [
    "我喜欢猫 他喜欢狗 / ฉันชอบแมว เขาชอบหมา",
    "我 喜欢 猫 他 喜欢 狗 / ฉัน ชอบ แมว เขา ชอบ หมา",
  ],
};
for (const [name, [text, words]] of Object.entries(cases)) {
  test(name, () => assert.equal(split(text), words));
}

test("a known language decides the casing", () => {
  assert.equal(split("Irmak", "tr-TR"), "ırmak");
  assert.equal(split("It is Aydın", "en"), "it is aydın");
});

test("a corpus is split in the same way", async () => {
  const wordsOf = async (text: string) => (await loadCorpus(file(text))).words.join(" ");
  assert.equal(await wordsOf("GEN 1:1 l’eau\nGEN 1:2 <<l’air>>\nGEN 1:3 eau"), "eau l’ air");
  assert.equal(await wordsOf("\\v 1 Irmak \\w kaldı|lemma\\w*"), "kaldı ırmak");
  assert.equal(await wordsOf("我喜欢猫和狗，我喜欢猫。"), "喜欢 我 猫 和 狗");
  assert.equal(await wordsOf("鲍罗丁\n哈特曼"), "哈特曼 鲍罗丁");
});

test("any word survives both an escaped break and a path before it", async () => {
  const words = (await loadCorpus("en")).words
    .filter((word) => /^[a-z]{2,}$/.test(word))
    .slice(0, 1500);
  for (const joint of ["\\n", "\\r\\n", "\\t", "\\N", "\\"]) {
    const lines = words.map((word) => `docs${joint}${word}`);
    const { tokensOf } = wordSplitter(lines);
    assert.deepEqual(
      lines.map((line) => tokensOf(line).join(" ")),
      words.map((word) => `docs ${word}`),
    );
  }
});
