"""Titles from what is said: the phrases that best stand for a passage. No word is made up."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from vsum.core.arrays import Array, unit
from vsum.core.words import WORD, english_tag, rarity, stop_words

CANDIDATES = 24
LONGEST = 4
"""Words in a phrase."""
AND = {"de": "und", "en": "and", "es": "y", "fr": "et", "hi": "और", "it": "e", "nl": "en", "pt": "e"}
OF = {
    "en": {"of"},
    "fr": {"de", "du", "des"},
    "es": {"de", "del"},
    "pt": {"de", "do", "da"},
    "it": {"di"},
}
CONTRAST = 0.5
"""How much of the whole recording's subject is taken from a passage's, to leave what is its own."""
SALIENCE, SECOND = 0.07, 0.07
"""In cosines: the worth of a phrase that is e times as salient, and the price of a second phrase."""

_ARTICLES = {"a", "an", "the"}
_SPEAKER = re.compile(r"\b(?:[A-Z]\w+ )?[A-Z]\w+:\s|\S+://\S+")
_BEFORE_A_VERB = set("i you we they he she will would can could should might to".split())
_CLAUSE_END = re.compile(r"[,;:()\"“”?!…—，。、।]|\.(?:\s|$)")
_CLITIC = re.compile(r"\b(?:[ldjnsc]|qu)['’](?=\w\w)")
_NOUN_PHRASE = re.compile(r"(?P<head>M*N+)(?:O(?P<last>M*N+))?")


@dataclass(frozen=True)
class Passage:
    sentences: Sequence[str]
    vector: Array
    """What it is about, in the space of `embed`."""


def keyphrase_titles(
    passages: Sequence[Passage], language: str, embed: Callable[[Sequence[str]], Array]
) -> list[list[str]]:
    """For each passage, titles of one phrase or two, the best first."""
    counts, spellings = _phrases([passage.sentences for passage in passages], language)
    spread = Counter(phrase for own in counts for phrase in own)

    def weight(phrase: str, count: float) -> float:
        rare = sum(rarity(word, language) for word in phrase.split()) ** 0.5
        return math.log1p(count) * (0.2 + rare) * math.log(1 + len(passages) / spread[phrase])

    weights = [
        Counter({p: weight(p, n) for p, n in own.items()}).most_common(CANDIDATES) for own in counts
    ]
    every = sorted({phrase for own in weights for phrase, _ in own})
    vectors = dict(zip(every, embed([spellings[p] for p in every]) if every else (), strict=True))
    whole = np.mean([passage.vector for passage in passages], axis=0)
    titles = []
    for passage, own in zip(passages, weights, strict=True):
        if not own:
            titles.append(list[str]())
            continue
        phrases, salience = [phrase for phrase, _ in own], np.log([weight for _, weight in own])
        points = np.array([vectors[phrase] for phrase in phrases])
        target = unit(passage.vector - CONTRAST * whole)
        prior = SALIENCE * salience
        options = {
            spellings[p]: score for p, score in zip(phrases, points @ target + prior, strict=True)
        }
        for a in np.argsort(-(points @ target + prior))[:3]:
            both = unit(points[a] + points) @ target + (prior[a] + prior) / 2 - SECOND
            for b in np.flatnonzero(points @ points[a] < 0.6):
                if not _stems(phrases[a]) & _stems(phrases[b]):
                    joint = f" {AND[language]} " if language in AND else ", "
                    options[joint.join([spellings[phrases[a]], spellings[phrases[b]]])] = both[b]
        titles.append([capital(title) for title, _ in Counter(options).most_common()])
    return titles


def _phrases(
    passages: Sequence[Sequence[str]], language: str
) -> tuple[list[Counter[str]], dict[str, str]]:
    """How often each passage has each noun phrase, and the phrases' usual spellings."""
    counts, forms = [Counter[str]() for _ in passages], defaultdict[str, Counter[str]](Counter)
    for own, sentences in zip(counts, passages, strict=True):
        clauses = (clause for s in sentences for clause in _CLAUSE_END.split(_SPEAKER.sub(". ", s)))
        for clause in clauses:
            words = WORD.findall(_CLITIC.sub("l ", clause))
            for match in _NOUN_PHRASE.finditer(_kinds(words, language)):
                for start, end in {match.span(), match.span("head"), match.span("last")} - {(-1, -1)}:
                    if end - start <= LONGEST and 2 < len(phrase := " ".join(words[start:end])) < 48:
                        own[phrase.lower()] += 1
                        forms[phrase.lower()][phrase] += (
                            10 if start else 1
                        )  # any first word has a capital
    return counts, {phrase: form.most_common(1)[0][0] for phrase, form in forms.items()}


def _kinds(words: list[str], language: str) -> str:
    """A letter a word: Noun, Modifier, Of, or a dash. Outside English, any content word is a noun."""

    def kind(word: str, before: str) -> str:
        lower = word.lower()
        if lower in OF.get(language, ()):
            return "O"
        if lower in stop_words(language) or re.match(r"\d|.$|.*['’]", word):
            return "-"
        if language != "en" or (before and word[0].isupper()):
            return "N"
        tag = english_tag(lower)
        if before in _ARTICLES:  # what is mostly a verb is none here
            tag = {"VB": "NN", "VBP": "NN", "VBZ": "NN", "VBG": "JJ", "VBN": "JJ"}.get(tag, tag)
        return (
            "-"
            if before in _BEFORE_A_VERB
            else "N"
            if tag.startswith("NN")
            else "M"
            if tag == "JJ"
            else "-"
        )

    return "".join(map(kind, words, ["", *map(str.lower, words)]))


def _stems(phrase: str) -> set[str]:
    return {word[:5] for word in phrase.split()}


def capital(title: str) -> str:
    """Unless the first word has a spelling of its own, such as "iPhone"."""
    return title[0].upper() + title[1:] if title.split()[0].islower() else title
