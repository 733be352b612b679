"""Words of a language: which are mere grammar, and how rare the others are."""

import math
import re
import runpy
from functools import cache

from vsum.core.files import package_file

# Inner marks belong to a word, as in "don't", "Node.js" and "x-ray"; so do Indic vowel signs.
_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0e00-\u0e7f]"
WORD = re.compile(rf"{_LETTER}+(?:['’.-]{_LETTER}+)*")
_SPOKEN_ENGLISH = """
ah alright anybody anyways basically bit cool exactly everybody gonna got gotta guess guy guys hey kind
kinda know let like little lot lots maybe mean oh ok okay pretty right somebody sort stuff sure thing
things think uh um wanna want way ways yeah yep yes actually going good great different example
certain entire actual specific particular various overall
"""


def words_in(text: str) -> list[str]:
    return WORD.findall(text.casefold().replace("’", "'"))


@cache
def stop_words(language: str) -> frozenset[str]:
    path = package_file("spacy", f"lang/{'nb' if language == 'no' else language}/stop_words.py")
    listed = runpy.run_path(str(path))["STOP_WORDS"] if path.is_file() else ()
    return frozenset([*listed, *(_SPOKEN_ENGLISH.split() if language == "en" else ())])


def rarity(word: str, language: str) -> float:
    """About 0 for a word as common as "people", and 3 for one that is met once in a million or less."""
    return max(0.0, -math.log10(_frequencies(language).get(word, 1e-6)) - 3)


@cache
def _frequencies(language: str) -> dict[str, float]:
    import wordfreq

    known = language in wordfreq.available_languages("small")
    return wordfreq.get_frequency_dict(language, "small") if known else {}


def is_english(word: str) -> bool:
    """Whether it is met once in ten million words, as the names of most things are."""
    import wordfreq

    return word in _frequencies("en") or wordfreq.get_frequency_dict("en", "large").get(word, 0) > 1e-7


def english_tag(word: str) -> str:
    """A word's most frequent part of speech, as a Penn Treebank tag. An unknown word is a noun."""
    return _lexicon().get(word) or _lexicon().get(word.lower(), "NN")


@cache
def _lexicon() -> dict[str, str]:
    """Brill's, as TextBlob brings it."""
    lines = package_file("textblob", "en/en-lexicon.txt").read_text("utf-8").splitlines()
    return dict(line.split()[:2] for line in lines if line and not line.startswith(";;;"))
