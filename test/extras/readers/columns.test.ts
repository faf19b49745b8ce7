import assert from "node:assert/strict";
import { test } from "node:test";
import { packageRoot } from "../../../lib/core/paths";
import { loadCorpus, loadDictionary, loadEmbeddings } from "../../../entries/io";
import { start } from "../../helpers";
import { file, notices, refuses, withWarnings } from "../../lib/io/scratch";

const WORDS = ["oak", "берёза", "λεύκα", "柳"];
const TARGETS = ["Eiche", "Birke", "Pappel", "Weide"];
const PAIRS = WORDS.map((word, row) => [word, TARGETS[row]]);
const COUNTS = [800, 400, 250, 20];
const CELLS: Record<string, (string | number)[]> = {
  W: WORDS,
  T: TARGETS,
  C: COUNTS,
  A: ["٨٠٠", "４００", "२५०", "۲۰"],
  U: ["OAK", "BIRCH", "POPLAR", "WILLOW"],
  R: [1, 2, 3, 4],
  S: ["8.0", "4.0", "2.5", "0.2"],
  D: ["8,0", "4,0", "2,5", "0,2"],
  P: ["NOUN", "VERB", "ADJ", "PROPN"],
  Q: ["сущ", "глаг", "сущ", "сущ"],
};

/** Four rows after `top`. In `row`, "$W" stands for the word, and so on as in CELLS. */
const table = (row: string, top = ""): string =>
  file(
    top + WORDS.map((_, at) => row.replace(/\$(.)/g, (_, key) => `${CELLS[key][at]}`)).join("\n"),
  );

const lists: [row: string, top?: string][] = [
  ["$W\t$P\t$C"],
  ["$W $P $C"],
  ["$W;$Q;$C"],
  ["$C\t$W\t$P"],
  ["$R $C $W"],
  ["$R,$P,$W,$C"],
  ["$W\t$R\t$C"],
  ["$W\t$S\t$C"],
  ["fin\t$W\t$C"],
  ["$W: $C"],
  ["$R. $W $C"],
  ["$W_NOUN\t$C"],
  ["| $W | $C |", "| word | count |\n|---|--:|\n"],
  ["$R. $W: $C"],
  ["$W_noun\t$C"],
  ["$W-n $C"],
  ["$W $P\t$C"],
  ["$W\tproper noun\t$C"],
  ["$W，$C"],
  ["$W\u3000$C"],
  ["$W\t$A"],
  ["$W,7,$C", "word,country,n\n"],
  ["$W,7,$C", "word,doc_freq,freq\n"],
  ["$W=$C"],
  ["$W | $C"],
  ["$W,2019,$C", "word,year,count\n"],
  ["$T\t$W\t$C", "gloss\tlemma\tfrequency\n"],
  ["$R;$W;$C", "Rang;Wort;count\n"],
];
for (const [row, top] of lists) {
  test(`a frequency list of ${JSON.stringify(row)} gives its counts`, async () => {
    const [{ words, counts }, warnings] = await withWarnings(() => loadCorpus(table(row, top)));
    assert.deepEqual([words, counts, warnings], [WORDS, COUNTS, []]);
  });
}

test("relative frequencies become whole counts in proportion", async () => {
  for (const row of ["$W\t$S", "$W;$D", "$W $D", "$S $W", "$R,$W,$S%"]) {
    const { words, counts } = await loadCorpus(table(row));
    assert.deepEqual([words, counts], [WORDS, COUNTS.map((count) => 10 * count)], row);
  }
});

test("ranks keep their order, and a warning says when they might be counts", async () => {
  for (const [row, top, doubts] of [
    ["$W,$R", "word,rank\n", 0],
    ["$R\t$W", "Rank\tWord\n", 0],
    ["$W,$R", "Wort,Rang\n", 0],
    ["$W $R", "", 1],
  ] as const) {
    const [{ words, counts }, warnings] = await withWarnings(() => loadCorpus(table(row, top)));
    assert.deepEqual([words, counts], [WORDS, [1000, 500, 333, 250]]);
    assert.equal(warnings.filter((text) => /rank.*--columns/.test(text)).length, doubts);
  }
  const reversed = WORDS.toReversed();
  assert.deepEqual((await loadCorpus(table("$W,$R", "word,count\n"))).words, reversed);
  assert.deepEqual(
    (await loadCorpus(table("$W $R"), { columns: ["word", "count"] })).words,
    reversed,
  );
});

test("ranks are told in any order, but counts that fall by one are counts", async () => {
  const letters = [..."bcdeghijklop"];
  const list = (number: (row: number) => number): string =>
    file(letters.map((letter, row) => `${letter}\t${number(row)}`).join("\n"));
  assert.deepEqual((await loadCorpus(list((row) => 12 - row))).words, letters);
  const { words } = await loadCorpus(list((row) => ((5 * row) % 12) + 1));
  assert.deepEqual(words.slice(0, 3), ["b", "h", "o"]);
});

test("a long list of ranks that is sorted by word is not taken for counts", async () => {
  const word = (row: number): string => `x${String.fromCodePoint(0xac00 + row)}`;
  const list = (number: (rank: number) => number): string =>
    file(
      Array.from(
        { length: 500 },
        (_, row) => `${word(row)}\t${number(((row * 77) % 500) + 1)}`,
      ).join("\n"),
    );
  await refuses(loadCorpus(list((rank) => rank)), /column 2 .*ranks.*--columns/);
  assert.equal(
    (
      await loadCorpus(
        list((rank) => rank),
        { columns: ["word", "rank"] },
      )
    ).words[0],
    word(0),
  );
  assert.equal((await loadCorpus(list((rank) => Math.ceil(500 / rank)))).counts[0], 500);
});

test("tags and row numbers beside words are neither words nor counts", async () => {
  for (const row of ["$W\t$P", "$W $P", "$W\t$P\t$T", "$W/$P $W/NN ./.", "$R. $W"]) {
    assert.deepEqual((await loadCorpus(table(row))).words, WORDS.toSorted(), row);
  }
});

test("a list that could be read two ways gets a message, and columns settles it", async () => {
  const twoCounts = table("$W\t2019\t$C");
  assert.match((await withWarnings(() => loadCorpus(twoCounts)))[1].join(), /several.*--columns/);
  assert.deepEqual(
    (await loadCorpus(twoCounts, { columns: ["word", "skip", "count"] })).counts,
    COUNTS,
  );

  assert.deepEqual((await loadCorpus(table("$C $W NN 7"))).counts, COUNTS);
  const logarithms = table("$W,$S", "word,zipf\n");
  assert.match((await withWarnings(() => loadCorpus(logarithms)))[1].join(), /counts once/);

  const twoWords = table("$T $W $C");
  assert.match(
    (await withWarnings(() => loadCorpus(twoWords)))[1].join(),
    /running text.*--columns/,
  );
  assert.deepEqual(
    (await loadCorpus(twoWords, { columns: ["skip", "word", "count"] })).words,
    WORDS,
  );

  const grouped = file("oak\t1.500\nelm\t3\n");
  await refuses(loadCorpus(grouped), /line 1.*word,count.*word,score/);
  assert.deepEqual((await loadCorpus(grouped, { columns: ["word", "count"] })).counts, [1500, 3]);
  assert.deepEqual((await loadCorpus(grouped, { columns: ["word", "score"] })).counts, [300, 150]);
  assert.deepEqual((await loadCorpus(grouped, { columns: ["text"] })).counts, [1, 1]);
  await refuses(loadCorpus(table("$W\t-$S")), /line 1.*0 or more/);
});

test("three ranks are not taken for counts", async () => {
  for (const text of ["oak,1\nelm,2\nash,3", "oak\t1\t9.5\nelm\t2\t4.5\nash\t3\t0.5"]) {
    assert.deepEqual((await loadCorpus(file(text))).words, ["oak", "elm", "ash"]);
  }
});

test("a token on each line is read without its number, its tags or their headings", async () => {
  const numbered = await loadCorpus(
    table(
      "$R\t$W\t$P",
      "1\toak\tX\n2\tелка\tNOUN\n3\tash\tNOUN\n4\telm\tNOUN\n1\tfir\tNOUN\n2\tyew\tNOUN\n",
    ),
  );
  assert.deepEqual(numbered.counts, [2, 1, 1, 1, 1, 1, 1, 1, 1]);
  assert.deepEqual((await loadCorpus(table("$W $P B-NP"))).words, WORDS.toSorted());
  assert.deepEqual((await loadCorpus(file("word\tpos\nelm\tNOUN\ngo\tVERB"))).words, ["elm", "go"]);
});

test("words in capitals, or repeated after row numbers, are not tags", async () => {
  assert.equal((await loadCorpus(table("$P\t$U\t$C"))).words[0], "oak");
  assert.deepEqual((await loadDictionary(table("$W\t$U\t$T")))[0], ["oak", "OAK"]);
  const sorted = file("9\tсущ\toak\n7\tсущ\telm\n5\tглаг\tgo\n2\tглаг\tbe");
  assert.equal((await loadCorpus(sorted)).words[0], "oak");
  const text = "1\tbank\tBank\tx\n2\tbank\tUfer\ty\n3\toak\tEiche\tz\n4\toak\tEichbaum\tw";
  assert.deepEqual((await loadDictionary(file(text)))[0], ["bank", "Bank"]);
});

test("a table that is read as running text, or with its quotes, gets a warning", async () => {
  for (const row of ["$W ($C)", "('$W', $C)", "$R) $W $C", "the $W\t$C", "$R\teng\tAn old $W."]) {
    const [, warnings] = await withWarnings(() => loadCorpus(table(row)));
    assert.match(warnings.join(), /running text.*--columns/, row);
  }
  for (const row of ["('$W', '$T')", "$W\t['$T', 'Baum']"]) {
    const [, warnings] = await withWarnings(() => loadDictionary(table(row)));
    assert.match(warnings.join(), /quotes or brackets/, row);
  }
});

test("prose with numbers, commas and colons stays running text", async () => {
  for (const text of [
    "He left in 1999\nShe came in 2001\nThey met in 2005",
    "Tom is 30\nAnn is 25\nBob is 41",
    "Room 101 left\nRoom 102 right\nRoom 103 left",
    "Yes, 12, she said\nNo, not 15, he said\nWell then, 14",
    "Anna: we have 3\nBen: we need 4",
    "1:1 In the beginning\n1:2 And the earth",
    "It was late.\nThe rain had stopped.\npage 3",
    "and/or\nis a phrase\nof lawyers",
    '["Hello," he said.]',
  ]) {
    const expected = await loadCorpus(file(text), { columns: ["text"] });
    assert.deepEqual(await withWarnings(() => loadCorpus(file(text))), [expected, []], text);
  }
});

const dictionaries: [row: string, top?: string][] = [
  ["$S\t$W\t$T"],
  ["$D $W $T"],
  ["$W,$S,$T"],
  ["$C;$R;$W;$T"],
  ["$W\t$P\t$T"],
  ["$W $P $T $S"],
  ["$W;$Q;$T"],
  ["$P,$W,$T,{f}"],
  ["eng\t$W\tdeu\t$T"],
  ["en $W de $T"],
  ["$W,en-GB,$T,de-AT"],
  ["English\tGerman\t$W\t$T"],
  ...[
    "::",
    " :: ",
    ": ",
    ":",
    " = ",
    "=",
    " - ",
    " – ",
    " -> ",
    "→",
    " ||| ",
    "|",
    ":\t",
    " <-> ",
    " --> ",
    " <=> ",
    " := ",
    ":::",
    " ↔ ",
    "：",
  ].map((separator): [string] => [`$W${separator}$T`]),
  ["$R. $W - $T"],
  ["- $W: $T"],
  ['$W, "$T"'],
  ["$W,$P,$T", "English,POS,German\n"],
  ["de\t$T\ten\t$W", "target language\ttarget\tsource language\tsource\n"],
];
for (const [row, top] of dictionaries) {
  test(`a dictionary of ${JSON.stringify(row)} gives its pairs`, async () => {
    assert.deepEqual(await withWarnings(() => loadDictionary(table(row, top))), [PAIRS, []]);
  });
}

test("several words in a cell give a pair each", async () => {
  const expected = ["Eiche", "Eichbaum"].map((target) => ["oak", target]);
  for (const mark of [", ", "; ", ",", ";", "|", " | ", " / ", "/", "、", "، ", "؛ ", "／"]) {
    for (const separator of ["\t", ": ", " :: "]) {
      const text = `oak${separator}Eiche${mark}Eichbaum\n`;
      assert.deepEqual(await loadDictionary(file(text)), expected, text);
    }
  }
  assert.deepEqual(await loadDictionary(file('word,translation\noak,"Eiche, Eichbaum"')), expected);
  assert.deepEqual(await loadDictionary(file("oak,Eiche;Eichbaum")), expected);
  assert.equal((await loadDictionary(file("oak, oaktree\tEiche|Eichbaum"))).length, 4);
});

test("ordinary pairs are not taken for headings, tags, numbers or lists", async () => {
  for (const text of [
    "en in;de of;la the",
    "to en;of de;the la",
    "en en;de de;hotel hotel",
    "1 1;2 2;3 3;4 4",
    "cat Katze;1 eins;2 zwei;3 drei",
    "one 1;two 2;oak Eiche;elm Ulme",
    "noun Nomen;verb Verb;adverb Adverb",
    "word Wort;count Zahl;rank Rang",
    "bank Bank;bank Ufer;bank Damm;bank Reihe",
    "a α;n ν;m μ;f φ",
    "USA USA;EU EU;UN UNO",
    "km/h km/h;1,000 1.000;oak Eiche",
    "en:oak de:Eiche;en:elm de:Ulme",
  ]) {
    const pairs = text.split(";").map((line) => line.split(" "));
    for (const separator of [" ", "\t"]) {
      const path = file(pairs.map((pair) => pair.join(separator)).join("\n"));
      assert.deepEqual(await withWarnings(() => loadDictionary(path)), [pairs, []], text);
    }
  }
});

test("a dictionary that could be read two ways gets a message, and columns settles it", async () => {
  const threeWords = table("$T\t$Wx\t$W");
  assert.match((await withWarnings(() => loadDictionary(threeWords)))[1].join(), /--columns/);
  const columns = ["target", "skip", "source"] as const;
  assert.deepEqual(await withWarnings(() => loadDictionary(threeWords, { columns })), [PAIRS, []]);
  await refuses(loadDictionary(table("$W\t$P\t$Q")), /not clear.*--columns/);

  const codes = file("en de\ncasa maison\n");
  const [pairs, [warning]] = await withWarnings(() => loadDictionary(codes));
  assert.deepEqual(pairs, [["casa", "maison"]]);
  assert.match(warning, /"en de".*If these are words.*--columns/);
  assert.equal((await loadDictionary(codes, { columns: ["source", "target"] })).length, 2);

  const mixed = file("oak\tde\tEiche\nelm\tde\tUlme\noak\tfr\tchêne\nelm\tfr\torme\n");
  assert.match((await withWarnings(() => loadDictionary(mixed)))[1].join(), /other languages.*: 2/);
  await refuses(loadDictionary(file('{\n"oak": "Eiche",\n"elm": "Ulme"\n}')), /got JSON/);
});

test("a first word that could be a heading is a word", async () => {
  for (const word of ["Tag", "gender", "word", "count", "id"]) {
    assert.deepEqual((await loadCorpus(file(`${word}\t9\nelm\t5\noak\t2`))).counts, [9, 5, 2]);
    const pairs = await loadDictionary(file(`${word}\tday\t0.9\nelm\tUlme\t0.5\noak\tEiche\t0.2`));
    assert.deepEqual(pairs[0], [word, "day"]);
  }
});

test("the command line passes each file its columns, and strips tags", async () => {
  const run = async (...words: string[]): Promise<string> => {
    const program = `require("./dist/workbench/cli/main").main(["", "", ...process.argv.slice(1)])`;
    const { ended } = start(process.execPath, ["-e", program, ...words], { cwd: packageRoot });
    return (await ended).stderr;
  };
  const list = table("$W\t7\t$C\t$T");
  assert.match(
    await run(
      "align",
      list,
      list,
      "--columns",
      "word,skip,count",
      "--target-columns",
      "skip,word,count",
    ),
    /as a frequency list with the columns word,skip,count.*holds no words.*columns skip,word,count/s,
  );
  // The widths differ, so the command ends once all is read.
  const vectors = [file("a_NOUN 1 2\nb_VERB 3 4", "a.vec"), file("a_NOUN 1 2 3", "b.vec")];
  const flags = ["--seeds", list, "--seeds-columns", "target,skip,skip,source", "--strip-tags"];
  const said = await run("induce", ...vectors, ...flags);
  assert.match(said, /columns target,skip,skip,source.*share no seed pairs/s);
  assert.doesNotMatch(said, /carry a tag/);
});

test("columns that lack a word or a side are refused", async () => {
  await refuses(loadCorpus(file("a"), { columns: ["count"] }), /"word" once/);
  await refuses(loadCorpus(file("a"), { columns: ["wort" as "word"] }), /columns.*got wort/);
  await refuses(loadDictionary(file("a b"), { columns: ["source"] }), /"source" and "target"/);
});

test("one line says how a file was read, and none does for bundled data", async () => {
  notices.length = 0;
  await loadCorpus(table("$W\t$P\t$C"));
  await loadDictionary(table("$S,$W,$T"));
  await loadEmbeddings(table("$W $S $C"));
  await loadDictionary("en-el", "dev");
  assert.deepEqual(
    notices.map((notice) => notice.replace(/^Read .*input\.txt as /, "")),
    [
      "a frequency list with the columns word,tag,count between tabs: 4 distinct words.",
      'a dictionary with the columns skip,source,target between ",": 4 pairs.',
      "GloVe text: 4 words, 2 numbers each.",
    ],
  );
});

test("a few counts that climb with a tie, as from `uniq -c | sort -n`, stay counts", async () => {
  const lines = ["1 moss", "1 fern", "2 cloud", "3 stone", "4 river"];
  const { words, counts } = await loadCorpus(file(lines.map((line) => `      ${line}\n`).join("")));
  assert.deepEqual([words[0], counts], ["river", [4, 3, 2, 1, 1]]);
});
