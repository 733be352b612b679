"""The captioner's words."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from vsum.core.arrays import Array
from vsum.metrics.captions import tokenize

PAD, START, END, UNKNOWN = range(4)
MAX_WORDS = 30


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)

    @classmethod
    def learn(cls, sentences: Iterable[str], size: int) -> "Vocabulary":
        counts = Counter(word for sentence in sentences for word in tokenize(sentence))
        return cls(["<pad>", "<start>", "<end>", "<unknown>", *(w for w, _ in counts.most_common(size))])

    def encode(self, sentences: Sequence[str]) -> Array:
        """A padded row for each sentence, between its start and end words."""
        numbers = {word: number for number, word in enumerate(self.words)}
        table = np.full((len(sentences), MAX_WORDS + 2), PAD, np.int32)
        for row, sentence in zip(table, sentences, strict=True):
            words = [numbers.get(word, UNKNOWN) for word in tokenize(sentence)[:MAX_WORDS]]
            row[: len(words) + 2] = [START, *words, END]
        return table

    def decode(self, numbers: Iterable[int]) -> str:
        return " ".join(self.words[n] for n in numbers if n > UNKNOWN).replace(" '", "'")
