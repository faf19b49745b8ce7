import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { loadCorpus, type CorpusOptions } from "../../../extras/readers/load-corpus";
import { file, refuses, withWarnings } from "../../lib/io/scratch";

async function read(content: string | Uint8Array, options?: CorpusOptions): Promise<string> {
  const { words, counts } = await loadCorpus(file(content), options);
  return words.map((word, row) => `${word}:${counts[row]}`).join(" ");
}

const CLEAN = "the:3 café:2 𐐨𐐩:1";
const sameAsClean: Record<string, string | Uint8Array> = {
  "running text": "the café the 𐐨𐐩 the café",
  "punctuation, digits and capitals": "“The” CAFÉ, (1999) the—𐐀𐐁!\n\nthe2café…",
  "XML tags": '<CHAPTER ID=1>\nthe café<P>the &quot;𐐨𐐩\n<SPEAKER ID="2" NAME="Smith">the café</P>',
  "decomposed accents": "the cafe\u0301 the 𐐨𐐩 the café",
  "soft hyphens and odd spaces": "the ca\xadfé\xa0the\u200b𐐨𐐩\u2028the c\u200dafé",
  "a word list": "\ufeffthe\r\nthe\r\ncafé\r\n𐐨𐐩\r\ncafé\r\nthe",
  "a numbered word list": "1 the\n2 the\n3 café\n4 𐐨𐐩\n5 café\n6 the",
  "numbered sentences": "10\tthe café\n20\tthe 𐐨𐐩\n35\tthe café\n",
  "sentences with labels": "the café\t0\nthe 𐐨𐐩\t7\nthe café\t1\n",
  "counts after tabs": "𐐨𐐩\t1\nThe\t1\nthe\t2\ncafé\t2\n,\t9\nnever\t0\n",
  "counts under headings": "word,count\nthe,3\ncafé,2\n𐐨𐐩,1\n",
  "counts in quotes": '"the";"3";\n"café";"2.0";\n"𐐨𐐩";"1";\n;;\n',
  "counts with exponents": "the\t3e+00\ncafé\t0.2e1\n𐐨𐐩\t1\n",
  "counts after many numerals": `${"1999\t5\n".repeat(500)}the\t3\ncafé\t2\n𐐨𐐩\t1\n`,
  "counts after spaces": "the 3 \ncafé 2\n\n𐐨𐐩 1",
  "counts between ranks and tags": "1\tthe\t3\tDET\n2\tcafé\t2\tN\n3\t𐐨𐐩\t1\tN\n",
  "the output of uniq -c": "      2 café\n      3 the\n      1 𐐨𐐩\n",
  "character references": "the caf&eacute;&nbsp;the &#x10428;&#66601;&hellip;the&amp;caf&#233;",
  "an HTML page": `<!DOCTYPE html>\n<style>\np { color: red }\n</style><script>let a</script>the café
    <!-- a\nremark --> the <a\nhref="x">𐐨𐐩</a> the café`,
  "a part of a page": "<div><script>let a</script ><b>T</b>he ca<wbr>fé<br>the 𐐨𐐩 the café",
  CDATA: "<d><![CDATA[the café the 𐐨𐐩 the café]]></d>",
  "a terminal's colours": "\x1b[31mthe\x1b[0m café the 𐐨𐐩 the café",
  "JSON Lines": '{"id": "a", "text": "the caf\\u00e9\\nthe"}\n\n{"text": "𐐨𐐩 the café"}\n',
  "CoNLL-U": ["1 the", "2-3 café", "2 ca", "3 fé", "3.1 gap", "4 the", "1 𐐨𐐩", "2 the", "3 café"]
    .map(
      (token) => `# text = x\n${token.replace(" ", "\t")}\tlemma\tX\t_\tCase=Nom\t0\troot\t_\t_\n`,
    )
    .join(""),
  "CoNLL-U with spaces for its tabs": ["the", "café", "the", "𐐨𐐩", "the", "café"]
    .map((word, at) => `${at + 1}  ${word} lemma NOUN NN _ 0 root _ _\n`)
    .join(""),
  "a JSON string on each line": '"the caf\\u00e9\\nthe"\n"𐐨𐐩 the café"\n',
  "a table with a column of text": 'id,text,label\n1,"the café,\nthe",good\n2,𐐨𐐩 the café,bad\n',
  "counts with direction marks": "\u200fthe\t\u200f3\ncafé\u200e\t2\u200e\n𐐨𐐩\t1\n",
  "a Hunspell list": "6\nthe/SM\nthe\ncafé/12,7\tpo:noun\n𐐨𐐩 st:stem\nthe/é\ncafé/A\n",
  "quotation marks": "'the' ‘café’ the' '𐐨𐐩 ''the''café''",
  gzip: gzipSync("the café the 𐐨𐐩 the café"),
};
for (const [form, content] of Object.entries(sameAsClean)) {
  test(`corpus: ${form} gives the clean words, with no warning`, async () => {
    assert.deepEqual(await withWarnings(() => read(content)), [CLEAN, []]);
  });
}

test("the title and the total of a frequency list are left out, and a warning says so", async () => {
  const [words, warnings] = await withWarnings(() =>
    read("My list\nthe\t3\ncafé\t2\n𐐨𐐩\t1\nTotal\t6"),
  );
  assert.equal(words, CLEAN);
  assert.match(warnings.join(), /title: 1 .*My list.*total.*line 5/);
});

test("a count that is missing or could mean two things is refused with its line", async () => {
  for (const count of ["1,200", "1.200", "0.5", "-1", "many", ""]) {
    await refuses(read(`a\t1\nb\t2\nc\t${count}\n`), /line 3.*whole number/);
  }
});

test("a mark inside a word belongs to it, and a tatweel spells nothing", async () => {
  for (const word of ["п'ять", "o'zbek", "don't", "צ׳יפס", "ג'ק", "צה״ל", 'צה"ל', "col·legi"]) {
    assert.equal(await read(`'${word}'`), `${word}:1`);
  }
  assert.equal(await read("п’ять п'ять"), "п'ять:2");
  assert.equal(await read("جمـــيل جميل ـــ"), "جميل:2");
});

test("a quotation mark between letters is no apostrophe where quotes take no space", async () => {
  assert.equal(await read("说‘好’吧"), "吧:1 好:1 说:1");
  assert.equal(await read("'서울'은"), "서울:1 은:1");
  assert.equal(await read('ה"בית"'), "בית:1 ה:1");
});

test("JSON with no text on each line is refused with its line", async () => {
  await refuses(read('{"text": "a"}\n{"title": "b"}\n'), /line 2.*JSON.*"text" field/);
  await refuses(read('[\n  {\n    "text": "a"\n  }\n]'), /line 1.*JSON Lines/);
});

test("a fault of encoding is reported with its line, however deep in the file", async () => {
  const fault = Buffer.from("ok\ncaf\xe9 noir\nok\n", "latin1");
  for (const lines of [0, 3, 120_000]) {
    const bytes = Buffer.concat([Buffer.from("𐐨é\ufffd\r\n".repeat(lines)), fault]);
    await refuses(read(bytes), new RegExp(`line ${lines + 2}: .*not utf-8`));
  }
  await refuses(read(Buffer.from("a\nb\nc\xc3", "latin1")), /line 3: /);
  await refuses(read("a\nb\0"), /line 2: /);
});

test("lowerCase can be turned off, and never makes two code points of a letter", async () => {
  assert.equal(await read("Haus haus", { lowerCase: false }), "Haus:1 haus:1");
  assert.equal(await read("İZMİR ΟΔΟΣ"), "izmir:1 οδος:1");
});

test("the spellings of a word are counted together, and Turkish has its own lower case", async () => {
  assert.equal(await read("\ufb01n fin ＦＩＮ"), "fin:3");
  assert.equal(await read("Işık ışık İki"), "ışık:2 iki:1");
});

test("foldAccents drops accents and reads ς as σ", async () => {
  assert.equal(
    await read("Λόγος ΐ Bär tiếng ß", { foldAccents: true }),
    "bar:1 tieng:1 ß:1 ι:1 λογοσ:1",
  );
});

test("foldAccents keeps Cyrillic's own letters, and drops its stress marks", async () => {
  assert.equal(
    await read("мо\u0301й ї ў ё".normalize("NFD"), { foldAccents: true }),
    "мой:1 ё:1 ї:1 ў:1",
  );
});

test("foldAccents keeps the marks that other scripts write vowels and voicing with", async () => {
  for (const word of ["हिंदी", "ที่นี่", "தமிழ்", "がぎ", "한국어", "שָׁלוֹם".normalize("NFC")]) {
    assert.equal(await read(word, { foldAccents: true }), `${word}:1`);
  }
});

test("a corpus that is not UTF-8 needs the encoding option", async () => {
  const bytes = Buffer.from("c\x9cur caf\xe9", "latin1");
  await refuses(read(bytes), /"encoding" option/);
  await refuses(read(Buffer.from("plain", "utf16le")), /"encoding" option/);
  assert.equal(await read(bytes, { encoding: "windows-1252" }), "café:1 cœur:1");
});

test("no letter is split where a long line crosses the chunks of the file", async () => {
  assert.equal(await read(" 𐐨é𐐩".repeat(200_000)), "𐐨é𐐩:200000");
});

test("a file with no words, or an endless word, gets a message", async () => {
  await refuses(read(""), /no words/);
  await refuses(read("1 2 3 !"), /no words/);
  await refuses(read("a".repeat(1001)), /limit of 1000 letters/);
});

test("any words give the same corpus as running text and as a frequency list", async () => {
  const word = fc.string({ unit: fc.constantFrom(..."abéλж𐐨語"), minLength: 1, maxLength: 4 });
  const gap = fc.constantFrom(" ", ", ", ".\r\n", " <P> ", " - ", "\xa0");
  const property = fc.asyncProperty(
    fc.array(fc.tuple(word, gap), { minLength: 1 }),
    async (tokens) => {
      const expected = new Map<string, number>();
      for (const [text] of tokens) expected.set(text, (expected.get(text) ?? 0) + 1);
      const corpus = await loadCorpus(file(tokens.flat().join("").normalize("NFD")));
      assert.deepEqual(
        new Map(corpus.words.map((text, row) => [text, corpus.counts[row]])),
        expected,
      );
      const list = [...expected].map((entry) => entry.join("\t")).join("\n");
      assert.deepEqual(await loadCorpus(file(list)), corpus);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
