import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { casingLanguageOf, lowerCased, withCapitalsOf } from "../../../extras/text/casing";
import { nearestLetters } from "../../../extras/text/nearest-letters";
import { ordinarySpelling, wordFinder, wordKey } from "../../../extras/text/normalisation";

test("compatibility forms and invisible marks give way to ordinary letters", () => {
  const forms = {
    "\ufedb\ufe98\ufe8e\ufe8f": "كتاب",
    "\ufedb\ufe76\ufe98\ufe90": "كَتب",
    "كت\u0640\u0640اب": "كتاب",
    "\u061cبرلين\u200f مالابو": "برلين مالابو",
    ﾛﾝﾄﾞﾝ: "ロンドン",
    "Ｏﬃ\xadce\u0301": "Officé",
    "Auf\u200clage": "Auflage",
    "\u2f08𝐚": "人a",
    "خانه\u200c": "خانه",
  };
  for (const [form, word] of Object.entries(forms)) assert.equal(ordinarySpelling(form), word);
});

test("what a language really writes stays", () => {
  const words = ["خانه\u200cها", "ශ්\u200dරී", "അവന്\u200d", "น้ำ", "և", "ㅋㅋ", "nº", "m²", "l’Eau"];
  for (const word of words) assert.equal(ordinarySpelling(word), word);
});

test("the ways of typing a word have one key, and accents tell words apart", () => {
  const groups = [
    ["м'яч", "М’яч", "мʼяч"],
    ["don't", "don´t", "DON`T"],
    ["e-mail", "e\u2011mail"],
    ["خانهها", "خانه\u200cها"],
    ['צה"ל', "צה״ל"],
    ["istanbul", "İstanbul", "I\u0307stanbul"],
  ];
  for (const group of groups) for (const word of group) assert.equal(wordKey(word), group[0]);
  assert.equal(wordKey("Müller"), "müller");
  assert.equal(wordKey("Müller", { lowerCase: false, foldAccents: true }), "Muller");
});

test("a word, its ordinary spelling and its decomposition have one key", () => {
  const unit = fc.constantFrom(..."aIİéßΣς’-\xad\u200c\u200d\u200f\u0301خ\ufe8eﾄﾞ한क्ำ ");
  const property = fc.property(fc.string({ unit }), (word) => {
    assert.equal(wordKey(ordinarySpelling(word)), wordKey(word));
    assert.equal(wordKey(word.normalize("NFD")), wordKey(word));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a typed word finds its closest listed spelling", () => {
  const find = wordFinder(["essen", "Essen", "خانه\u200cها", "l’eau", "ırmak", "Berlin", "peña"]);
  assert.deepEqual(["Essen", "ESSEN", "خانهها", "L'eau", "Irmak", "berlin", "pena"].map(find), [
    "Essen",
    "essen",
    "خانه\u200cها",
    "l’eau",
    "ırmak",
    "Berlin",
    undefined,
  ]);
});

test("casing follows the language and the script", () => {
  for (const code of ["tr", "TR_tr", "tur", "az-Latn"])
    assert.equal(lowerCased("Işİ", code), "ışi");
  for (const code of [undefined, "en", "*all*"]) assert.equal(lowerCased("Iİ", code), "ii");
  assert.equal(casingLanguageOf(["kaldı", "bir", "Irmak"]), "tr");
  assert.equal(casingLanguageOf("Aydın is in Izmir with his friend Tim".split(" ")), undefined);
  assert.equal(withCapitalsOf("Nino Lomidze", "ნინო ლომიძე"), "ნინო ლომიძე");
  assert.equal(withCapitalsOf("Jean-Luc de Bar", "жан-люк де бар"), "Жан-Люк де Бар");
  assert.equal(withCapitalsOf("NATO", "нато"), "НАТО");
  assert.equal(withCapitalsOf("Измир", "izmir", "tr"), "İzmir");
});

test("an unseen letter is read as its nearest known one, within its script", () => {
  const cases = [
    ["abcdefghijklmnoprstuvwxyz", "Ł ø đ ß æ þ ı ñ ə q ж", "l o d ss ae th i n e  "],
    ["абвгдежзиклмнор", "ґ і ё љ x", "г и е л "],
    ["ابتجزكي", "پ ک ی گ", "ب ك ي ك"],
    ["アカガツ", "あ が ッ", "ア ガ ツ"],
    ["ασ", "ς ά", "σ α"],
  ];
  for (const [known, letters, readings] of cases) {
    assert.equal(letters.split(" ").map(nearestLetters(known)).join(" "), readings);
  }
});

test("a looser spelling is found only where no closer one is listed", () => {
  const listed = ["οδός", "τσάι", "вода\u0301", "дом", "\u06a9تاب", "țară", "ش\u06ccر", "ش\u064aر"];
  const typed = ["ΟΔΟΣ", "ΤΣΑΪ", "Вода", "до\u0301м", "\u0643تاب", "Ţară", "ش\u06ccر", "ش\u064aر"];
  assert.deepEqual(typed.map(wordFinder(listed)), listed);
  const find = wordFinder(["πότε", "мой", "ѓ", "țară"]);
  for (const other of ["ποτέ", "мои", "г", "tară"]) assert.equal(find(other), undefined);
});
