import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { setHost } from "../../../lib/core/host";
import type { Corpus, WordPair } from "../../../lib/core/language-data";
import { createRandom } from "../../../lib/core/random";
import { alignLetters, matchWords, type Matching } from "../../../entries/letters";
import { assign, type Link } from "../../../extras/names/assignment";
import { readNames } from "../../../extras/names/name-words";
import { errorsOf, overlapping } from "../../../bench/names/lists";
import { placeNames, sidesOf } from "../respelling/names";

const fresh = { cache: false };
const warnings: string[] = [];
setHost({ onWarning: (message) => warnings.push(message) });

const shuffled = (pairs: WordPair[], seed = 1) =>
  sidesOf(pairs).map((words, side) => createRandom(seed, side).shuffle(words));
const shareRight = ({ matches }: Matching, pairs: WordPair[]) =>
  matches.filter(({ source, target }) => pairs.some(([a, b]) => a === source && b === target))
    .length / matches.length;
const inRunes = (word: string) =>
  Array.from(word, (letter) =>
    String.fromCharCode(0x16a0 + ((7 * letter.charCodeAt(0)) % 73)),
  ).join("");
const listOf = (words: string[]): Corpus => {
  const distinct = [...new Set(words)];
  return { name: "names", words: distinct, counts: distinct.map(() => 1) };
};

test("two words that want one target share it as a count of all matchings would", () => {
  const links: Link[][] = [3, 1].map((odds) => [{ index: 0, odds }]);
  assign(links, { targets: 20, share: 0.95, rounds: 20 });
  // The matchings are the first alone, the second alone, and neither. Sharing adds a little.
  const total = 3 + 1 + 1;
  assert.ok(Math.abs(links[0][0].probability! - 3 / total) < 0.03);
  assert.ok(Math.abs(links[1][0].probability! - 1 / total) < 0.03);
});

for (const code of ["he", "hi", "ja", "ko"]) {
  test(`it matches ${code} names with no pairs`, async () => {
    const pairs = await placeNames(code);
    const [sources, targets] = shuffled(pairs);
    assert.ok(shareRight(await matchWords(sources, targets, fresh), pairs) > 0.88);
  });
}

test("blind, neither enciphering the lost script nor shuffling the lists changes an answer", async () => {
  const pairs = (await placeNames("ru")).slice(0, 200).map(([a, b]): WordPair => [b, a]);
  const [[lost, known], [, reordered]] = [shuffled(pairs), shuffled(pairs, 2)];
  const plain = await matchWords(lost, known, { ...fresh, blind: true });
  const hidden = await matchWords(lost.map(inRunes), reordered, { ...fresh, blind: true });
  const answers = ({ matches }: Matching) =>
    matches.map(({ target, score }) => `${target} ${score.toFixed(4)}`);
  assert.deepEqual(answers(hidden), answers(plain));
  assert.ok(shareRight(plain, pairs) > 0.9);
});

test("the data overrule a romanisation that is wrong", async () => {
  const shifted = (word: string) =>
    word.replace(/[а-я]/g, (one) => String.fromCharCode(0x430 + ((one.charCodeAt(0) + 5) % 32)));
  const pairs = (await placeNames("ru")).slice(0, 200).map(([a, b]): WordPair => [a, shifted(b)]);
  const [sources, targets] = shuffled(pairs);
  assert.ok(shareRight(await matchWords(sources, targets, fresh), pairs) > 0.9);
});

test("a word whose counterpart is missing gets none, and a given pair stands", async () => {
  const pairs = await placeNames("ru");
  const [sources, targets] = sidesOf(pairs);
  const odd: WordPair = [sources[0], targets[1]];
  const { matches } = await matchWords(sources, targets.slice(0, -100), { ...fresh, pairs: [odd] });
  assert.deepEqual([matches[0].target, matches[0].score], [odd[1], 1]);
  assert.ok(matches.slice(-100).filter(({ target }) => target === null).length > 85);
});

test("lists with nothing in common get no match, and a warning", async () => {
  const [sources, targets] = sidesOf(await placeNames("ru"));
  const { matches } = await matchWords(sources.slice(0, 40), targets.slice(150, 190), fresh);
  assert.ok(matches.filter(({ target }) => target !== null).length <= 2);
  assert.match(warnings.at(-1)!, /Few words/);
});

for (const [code, form, share, surnames] of [
  ["ru", "words", 0.2],
  ["he", "words", 0.5],
  ["ru", "full", 0, 40],
  ["ka", "full", 0.5, 150],
  ["ru", "reordered", 0.2],
  ["ru", "initials", 0.5],
  ["ja", "middle", 0.5],
  ["ko", "unspaced", 0.5],
] as const) {
  test(`${code} names (${form}) with ${share} shared: most pairs are found, and few are false`, async () => {
    const lists = overlapping(
      await placeNames(code),
      { size: form === "words" ? 200 : 120, share, form, surnames },
      createRandom(1),
    );
    const { matches, matchedShare } = await matchWords(lists.sources, lists.targets, fresh);
    // On lists this short, one name is nearly a point.
    const errors = errorsOf(matches, lists);
    assert.ok(
      errors.found >= 0.75 && errors.wrong <= 0.05 && errors.surelyWrong < 0.02,
      JSON.stringify(errors),
    );
    assert.ok(Math.abs(matchedShare - share) < 0.1, `${matchedShare}`);
  });
}

test("accents, capitals, hyphens, length and ways of typing cost no name its counterpart", async () => {
  const hard: WordPair[] = [
    ["Мюллер", "Müller"],
    ["Муллер", "Muller"],
    ["Пенья", "Peña"],
    ["Пена", "Pena"],
    ["Буш", "Bush"],
    ["буш", "bush"],
    ["Анна Мария Белова", "Belova, Anna-Maria"],
    ["Нью-Йорк", "New York"],
    ["Жан-Поль Ридо", "Jeanpaul Rido"],
    ["Дж. Р. Толкин", "John Ronald Tolkien"],
    ["\u200fСо\u00adфокл", "Ｓofokl"],
    [
      "Пабло Диего Франсиско де Паула Непомусено Сиприано Руис Пикассо",
      "Pablo Diego Francisco de Paula Nepomuceno Cipriano Ruiz Picasso",
    ],
    ["Таумата".repeat(9), "Taumata".repeat(9)],
  ];
  const others = (await placeNames("ru")).slice(0, 80).map(([a, b]): WordPair => [b, a]);
  const [sources, targets] = sidesOf([...hard, ...others, ["---", "..."]]);
  const { matches } = await matchWords(sources, targets, fresh);
  assert.deepEqual(
    matches.slice(0, hard.length).map(({ source, target }) => [source, target]),
    hard,
  );
});

test("a relative is no counterpart, while a given name that is always translated is one", async () => {
  const pairs = await placeNames("ru");
  const [given, surnames] = [[["james", "яков"], ...pairs.slice(0, 9)], pairs.slice(10, 90)];
  // Every other family has another given name in the second list.
  const [sources, targets] = [0, 1].map((side) =>
    surnames.map(
      (pair, n) => `${given[(n + side * (n % 2) * (1 + (n % 9))) % 10][side]} ${pair[side]}`,
    ),
  );
  const { matches } = await matchWords(sources, targets, fresh);
  assert.ok(matches.every(({ target }, n) => n % 2 === 0 || target === null));
  assert.ok(matches.filter(({ target }, n) => target === targets[n]).length >= 34);
});

test("capitals that are run together are initials, but short names in capitals are not", () => {
  const read = (...list: string[]) => {
    const [nameOf] = readNames([list], false);
    return list.map((entry) => nameOf(entry).join(" "));
  };
  assert.deepEqual(read("Ivanov RV", "Li NG", "Orlov, YuV", "Ott JRR", "Popov AI", "LI Wei"), [
    "ivanov r. v.",
    "li n. g.",
    "orlov yu. v.",
    "ott j. r. r.",
    "popov a. i.",
    "li wei",
  ]);
  assert.equal(read("РВ Иванов", "ПС Орлов", "МН Попов")[0], "р. в. иванов");
  for (const list of [
    ["LI Wei", "NG Man", "WU Jun", "KIM Min", "Wei LI", "Man NG"],
    ["WEI LI", "MAN NG", "JAN VLK", "PETR SRB"],
  ]) {
    assert.deepEqual(
      read(...list),
      list.map((entry) => entry.toLowerCase()),
    );
  }
});

test("an initial is not paired with a surname, against the order of all other names", async () => {
  const shared: WordPair[] = [
    ["A. Dubey", "अमित दुबे"],
    ["A. Saxena", "अमित सक्सेना"],
    ["M. Agarwal", "मनोज अग्रवाल"],
    ["P. Verma", "पूजा वर्मा"],
    ["R. Chauhan", "राजेश चौहान"],
    ["R. Joshi", "रेखा जोशी"],
  ];
  const strangers: WordPair[] = [
    ["S. Gupta", "गीता शर्मा"],
    ["S. Yadav", "नेहा नायर"],
    ["P. Malhotra", "सुरेश मेहता"],
    ["D. Tiwari", "पूजा पटेल"],
  ];
  const [sources, targets] = sidesOf([...shared, ...strangers]);
  const { matches } = await matchWords(sources, targets, fresh);
  assert.deepEqual(
    matches.map(({ target }) => target),
    [...targets.slice(0, shared.length), ...strangers.map(() => null)],
  );
});

test("align reads a syllabary's signs as strings, and Hangul as jamo", async () => {
  const answers = async (code: string) => {
    const [english, other] = sidesOf(await placeNames(code)).map(listOf);
    const { pairs, confidence } = await alignLetters(other, english, fresh);
    assert.ok(confidence > 0.5, code);
    return Object.fromEntries(pairs.map(({ source, target }) => [source, target]));
  };
  const [katakana, jamo] = [await answers("ja"), await answers("ko")];
  assert.deepEqual([katakana["マ"], katakana["タ"], katakana["ン"]], ["ma", "ta", "n"]);
  assert.deepEqual([jamo["\u1106"], jamo["\u1161"], jamo["\u110b"]], ["m", "a", ""]);
});

test("a hint is kept, and one that is the wrong way round is refused", async () => {
  const [english, russian] = sidesOf(await placeNames("ru")).map(listOf);
  const hints: WordPair[] = [
    ["x", "кс"],
    ["london", "лондон"],
  ];
  const { pairs } = await alignLetters(english, russian, { ...fresh, hints });
  const targetOf = (letter: string) => pairs.find(({ source }) => source === letter)!.target;
  assert.deepEqual([..."xlnd"].map(targetOf), ["кс", "л", "н", "д"]);
  await assert.rejects(alignLetters(russian, english, { ...fresh, hints }), /source first/);
});

test("tiny and odd lists get probabilities, or a message", async () => {
  const entry = fc.string({ unit: fc.constantFrom(..."abб𐌰 .,-"), minLength: 1 });
  const list = fc.array(
    entry.map((text) => `${text}a`),
    { minLength: 1, maxLength: 4 },
  );
  await fc.assert(
    fc.asyncProperty(list, list, fc.boolean(), async (a, b, blind) => {
      const { matches } = await matchWords(a, b, { ...fresh, blind });
      return matches.every(({ score }) => score >= 0 && score <= 1);
    }),
    { seed: 1, numRuns: 25, examples: [[["a b"], ["x"], true]] },
  );
  await assert.rejects(matchWords(["---"], ["анна"], fresh), /holds no word/);
});
