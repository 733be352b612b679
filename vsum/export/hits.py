"""A search's results: as data, as a page, and as one film."""

from collections.abc import Sequence
from pathlib import Path

from vsum.core.errors import require
from vsum.core.files import relative, write_json, write_text
from vsum.core.progress import warn
from vsum.core.spans import Hit
from vsum.export.templating import inline, link, render
from vsum.footage.video import VideoFootage, open_footage
from vsum.media.write import Excerpt, write_film

REEL_SIZE = (1280, 720)
SHORTEST = 2.0


def write_results(query: str, hits: Sequence[Hit], path: Path) -> Path:
    rows = [
        {"video": str(h.video), "start": h.start, "end": h.end, "score": h.score, "text": h.text}
        for h in hits
    ]
    return write_json(path, {"format": 1, "query": query, "hits": rows})


def write_page(query: str, hits: Sequence[Hit], path: Path) -> Path:
    cards = [
        (hit, link(relative(hit.video, path.parent)), hit.thumbnail and inline(hit.thumbnail))
        for hit in hits
    ]
    return write_text(path, render("results.html", query=query, cards=cards))


def write_reel(hits: Sequence[Hit], seconds: float, path: Path) -> Path:
    """The best hits in order. Each gives an equal share from its middle, or its whole sentence."""
    usable = []
    for hit in hits:
        if not hit.video.is_file():
            warn(f"{hit.video}: not there, so it is left out of the reel")
        elif (
            isinstance(footage := open_footage(hit.video), VideoFootage)
            and hit.start < footage.timeline.duration
        ):
            usable.append((hit, footage))
    require(usable, "none of the hits has a picture that is at hand, so there is no reel")
    usable = usable[: max(1, int(seconds / SHORTEST))]
    shares, left = {}, seconds
    # The short ones first, so that what they leave goes to the long ones.
    for rest, (hit, _) in zip(
        range(len(usable), 0, -1),
        sorted(usable, key=lambda u: (not u[0].text, u[0].end - u[0].start)),
        strict=True,
    ):
        whole = hit.text and hit.end - hit.start <= left - SHORTEST * (rest - 1)
        shares[hit] = hit.end - hit.start if whole else min(hit.end - hit.start, left / rest)
        left -= shares[hit]
    excerpts, owed = [], 0.0
    for hit, footage in usable:
        timeline = footage.timeline
        first = int(timeline.frame_at((hit.start + hit.end - shares[hit]) / 2))
        last = max(int(timeline.edge_before(timeline.times[first] + shares[hit] + owed)), first + 1)
        owed += shares[hit] - timeline.seconds((first, last))  # frames are whole
        excerpts.append(Excerpt(footage.video, footage.index, [(first, last)]))
    return write_film(excerpts, path, REEL_SIZE, level=True)
