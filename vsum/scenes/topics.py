"""What the words say about scenes: a topic keeps to its vocabulary, and opens in a telling way."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vsum.core.arrays import Array, standardized, unit
from vsum.footage.talk import Talk

OPENERS = (
    "Let's move on to the next topic.",
    "Now let's talk about something else.",
    "The next one is this.",
    "Let me ask you about another thing.",
    "What do you think about that?",
    "Let's start with an example.",
    "To sum up, let's recap.",
    "Okay, so now let's look at this.",
)
SIGNS = np.array([0.2, 0.4, 0.25, -0.9, 0.4, 0.3, 0.5])
"""The weights of `_signs`, rounded from a logistic regression on the chapters of podcasts."""
LENGTH_POWER = 0.6
"""At 1, cohesion would be kernel temporal segmentation's, which favours short topics."""


@dataclass(frozen=True)
class TopicCues:
    # Chosen on publishers' chapters; benchmarks/chapters.py scores the settings around them.
    cohesion: float = 2.0
    openings: float = 0.5
    penalty: float = 1.75
    """The price of a topic."""
    evenness: float = 2.0
    """The price of a topic that is e times as long or as short as is usual."""

    def gains(self, talk: Talk) -> Array:
        """For a topic that starts with each sentence."""
        opens = SIGNS @ _signs(talk)
        return self.openings * (opens - opens.mean()) - self.penalty

    def earnings(self, talk: Talk, firsts: Array, edges: Array, carried: Array) -> Iterator[Array]:
        """For `best_partition`, over items that begin with the sentences `firsts`, at `edges` seconds.

        Only the items that speech has `carried` count.
        """
        sums = np.insert(
            np.cumsum(talk.topical * talk.carries(talk.spans.mean(axis=1))[:, None], axis=0), 0, 0, 0
        )
        sizes = np.insert(np.cumsum(np.vecdot(*[np.diff(sums, axis=0)] * 2)), 0, 0)
        places = np.append(firsts, len(talk.sentences))
        sums, sizes = sums[places], sizes[places]
        clock, squares = np.insert(np.cumsum(np.diff(edges) * carried), 0, 0), np.vecdot(sums, sums)
        # Publishers give about 1.4 √minutes chapters: 7 to a lecture, and 16 to a long interview.
        usual = 60 * np.sqrt(clock[-1] / 60) / 1.4
        scale = (sizes[-1] * usual / clock[-1] + 1e-3) ** (1 - LENGTH_POWER)
        for end in range(1, len(edges)):
            size, seconds = sizes[end] - sizes[:end], clock[end] - clock[:end]
            pairs = squares[end] + squares[:end] - 2 * sums[:end] @ sums[end] - size
            odd = np.log(np.maximum(seconds, 1) / usual) * (seconds > 0)
            # An introduction and a farewell may be short.
            odd = np.where((clock[:end] == 0) | (clock[end] == clock[-1]), np.maximum(odd, 0), odd)
            yield self.cohesion * pairs / (size + 1e-3) ** LENGTH_POWER / scale - self.evenness * odd**2


def _signs(talk: Talk) -> Array:
    """Of a new topic at each sentence. Beyond the ends, the other end stands in."""
    vectors = unit(talk.topical)
    ahead = np.array([np.vecdot(vectors, np.roll(vectors, -gap, axis=0)) for gap in range(1, 6)])
    behind = [np.roll(row, gap) for gap, row in enumerate(ahead, 1)]
    across = sum(np.roll(ahead[back + on - 1], back) for back in (1, 2, 3) for on in (0, 1, 2))
    pause = np.maximum(talk.spans[:, 0] - np.roll(talk.spans[:, 1], 1), 0)
    opener = standardized((talk.vectors @ talk.embed(OPENERS).T).max(axis=1))
    asks = np.array([sentence.text.endswith(("?", "？", "؟")) for sentence in talk.sentences], float)
    asked, will_ask = (
        np.max([np.roll(asks, by) for by in near], axis=0) for near in ((1, 2, 3), (0, -1, -2))
    )
    return np.array(
        [
            standardized(np.log(pause + 0.2)),
            opener,
            np.roll(opener, 1),
            standardized(np.asarray(across)),
            standardized(np.log([len(sentence.text) for sentence in talk.sentences])),
            standardized(ahead.max(axis=0)) - standardized(np.max(behind, axis=0)),
            will_ask - asked,
        ]
    )
