"""`python bundle.py NLTK_DATA OUT` writes every bundled file under OUT."""

import gzip
import re
import sys
from collections import Counter
from pathlib import Path

from corpora import LANGUAGES, count_words
from dictionaries import dictionary
from vectors import FULL_SIZE, MODELS, as_int8, finnish_vectors, listed_vectors, wordfreq_finnish

SIZE = 20_000
# The Europarl sample lacks many numerals that any larger text holds.
COMMON_NUMERALS = [*range(101), *range(1900, 2021)]
NUMERAL_FLOOR = 5


def europarl_finnish(nltk_corpora):
    counts = Counter()
    for word, count in count_words(nltk_corpora, "fi"):
        counts[word.lower()] += count
    for path in (nltk_corpora / "europarl_raw" / "finnish").iterdir():
        counts.update(re.findall(r"(?<!\S)[0-9]+(?!\S)", path.read_text(encoding="utf-8")))
    for numeral in map(str, COMMON_NUMERALS):
        counts[numeral] = max(counts[numeral], NUMERAL_FLOOR)
    # Among words seen equally often, the shorter are commoner in the language at large.
    return sorted(counts, key=lambda word: (-counts[word], len(word), word))[:SIZE]


def finnish_words(nltk_corpora):
    """The commonest words at large, then the rest of Europarl's, which released programs may look up."""
    general = wordfreq_finnish(FULL_SIZE)
    rank = {word: at for at, word in enumerate(general)}
    rest = [word for word in europarl_finnish(nltk_corpora) if rank.get(word, SIZE) >= SIZE]
    return general[:SIZE] + sorted(rest, key=lambda word: rank.get(word, FULL_SIZE))


def as_tsv(rows):
    return "".join(f"{left}\t{right}\n" for left, right in rows).encode()


def bundled_files(nltk_corpora):
    for code in LANGUAGES:
        yield f"corpora/{code}.tsv", as_tsv(count_words(nltk_corpora, code))
    for code in MODELS:
        if code == "fi":
            yield "vectors/fi.int8", as_int8(*finnish_vectors(finnish_words(nltk_corpora)))
        else:
            yield f"vectors/{code}.int8", as_int8(*listed_vectors(code, SIZE))
        if not code.startswith("en"):
            for part in ("dev", "test"):
                pairs = dictionary(nltk_corpora, code, part)
                yield f"dictionaries/en-{code}.{part}.tsv", as_tsv(pairs)


if __name__ == "__main__":
    nltk_data, out = map(Path, sys.argv[1:])
    for name, content in bundled_files(nltk_data / "corpora"):
        path = out / f"{name}.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(content, mtime=0))
        print(path)
