"""Tables on the terminal."""

import textwrap
from collections.abc import Sequence

from vsum.core.spans import Hit
from vsum.core.timeline import clock


def print_table(header: list[str], rows: list[list[str]]) -> None:
    from tabulate import tabulate

    # A name or a subtitle may hold a terminal's control codes.
    print(
        tabulate(
            [["".join(filter(str.isprintable, c)) for c in row] for row in rows],
            header,
            disable_numparse=True,
        )
    )


def print_hits(query: str, hits: Sequence[Hit]) -> None:
    print(f'Best moments for "{query}":' if hits else f'Nothing fits "{query}".')
    rows = [
        [h.video.name, clock(h.start), clock(h.end), f"{h.score:.3f}", textwrap.shorten(h.text, 90)]
        for h in hits
    ]
    if rows:
        print_table(["video", "from", "to", "score", ""], rows)
