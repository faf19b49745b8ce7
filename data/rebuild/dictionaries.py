"""English-to-X dictionaries: single-word Wiktionary lemmas that share a WordNet synset."""

import hashlib
import unicodedata
from collections import defaultdict

WORDNETS = {"en": "eng", "de": "deu", "el": "ell", "fi": "fin", "it": "ita"}
DEV_SHARE = 0.4


def lemmas_by_synset(nltk_corpora, code):
    path = nltk_corpora / "extended_omw" / "wikt" / f"wn-wikt-{WORDNETS[code]}.tab"
    lemmas = defaultdict(set)
    for line in path.read_text(encoding="utf-8").split("\n"):
        fields = line.split("\t")
        if len(fields) == 3 and fields[1].endswith(":lemma"):
            lemma = unicodedata.normalize("NFC", fields[2].lower())
            if lemma.isalpha():
                lemmas[fields[0]].add(lemma)
    return lemmas


def part_of(source):
    """By a hash of the English word, so that it falls in the same part for every language."""
    return "dev" if hashlib.sha256(source.encode()).digest()[0] < 256 * DEV_SHARE else "test"


def dictionary(nltk_corpora, code, part):
    english, other = (lemmas_by_synset(nltk_corpora, each) for each in ("en", code))
    pairs = {(s, t) for synset in english for s in english[synset] for t in other[synset]}
    return sorted(pair for pair in pairs if part_of(pair[0]) == part)
