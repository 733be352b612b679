"""A sentence or two for each scene that has speech, in the speaker's own words."""

import numpy as np

from vsum.core.arrays import unit
from vsum.core.timeline import Frames
from vsum.footage import Footage

ROOM = 280
"""The letters that two sentences may take together."""


def describe(footage: Footage, scene: Frames) -> str:
    talk = footage.talk
    if talk is None or not len(inside := talk.within(*footage.timeline.times[list(scene)])):
        return ""
    vectors = talk.vectors[inside]
    topic = unit((talk.weights * (1.01 - talk.asides))[inside] @ vectors)
    worth = vectors @ topic + talk.salience[inside] / 10 - talk.asides[inside]
    first = int(worth.argmax())
    # Maximal marginal relevance: the second should add something.
    second = int((worth - vectors @ vectors[first] / 2 - (np.arange(len(inside)) == first)).argmax())
    both = " ".join(talk.sentences[inside[place]].text for place in sorted({first, second}))
    return (
        both
        if len(both) <= ROOM and talk.asides[inside[second]] < 0.5
        else talk.sentences[inside[first]].text
    )
