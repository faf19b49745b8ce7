"""Cased word counts of NLTK's Europarl sample."""

import re
import unicodedata
from collections import Counter

LANGUAGES = {
    "da": "danish",
    "de": "german",
    "el": "greek",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "it": "italian",
    "nl": "dutch",
    "pt": "portuguese",
    "sv": "swedish",
}

# Control codes stand where the sample lost a letter (œ, š), so they do not end a word.
TOKEN = re.compile(r"(?:[^\W\d_]|[\x80-\x9f])+")


def is_in_script(word, script):
    names = (unicodedata.name(letter, "") for letter in word)
    return all(name.startswith((f"{script} SMALL", f"{script} CAPITAL")) for name in names)


def count_words(nltk_corpora, code):
    """(word, count), commonest first."""
    counts = Counter()
    for path in sorted((nltk_corpora / "europarl_raw" / LANGUAGES[code]).iterdir()):
        text = re.sub(r"<[^<>\n]*>", " ", path.read_text(encoding="utf-8"))
        counts.update(TOKEN.findall(unicodedata.normalize("NFC", text.replace("\xad", ""))))
    # A Latin "o" inside a Greek word, or a Latin word among them, would give the alignment away.
    script = "GREEK" if code == "el" else "LATIN"
    kept = [(word, count) for word, count in counts.items() if is_in_script(word, script)]
    return sorted(kept, key=lambda entry: (-entry[1], entry[0]))
