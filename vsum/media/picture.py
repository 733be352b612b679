"""From a decoded frame to the picture a player would show."""

from fractions import Fraction

import av
from av.filter import Graph

from vsum.core.arrays import Array
from vsum.media import hdr
from vsum.media.source import Video

UNTAGGED = 2


def usual_matrix(width: int, height: int) -> str:
    """The one that players assume at this size. Writing it, too, spares most videos a conversion."""
    return "bt709" if width >= 1280 or height > 576 else "bt601"


class Display:
    """Turns frames upright, square-pixelled, progressive and standard-range, at one size."""

    def __init__(
        self, video: Video, size: tuple[int, int], pixel_format: str = "rgb24", keep_shape: bool = False
    ) -> None:
        """To keep its shape, a picture gets black borders."""
        scale = min(size[0] / video.width, size[1] / video.height)
        inner = (max(2, 2 * round(side * scale / 2)) for side in (video.width, video.height))
        self.inner = tuple(map(min, inner, size)) if keep_shape else size
        self.video, self.size, self.pixel_format = video, size, pixel_format
        self._graphs: dict[tuple[object, ...], Graph] = {}

    def __call__(self, frame: av.VideoFrame) -> av.VideoFrame:
        kind = (frame.width, frame.height, frame.format.name, frame.interlaced_frame)
        if kind not in self._graphs:
            self._graphs[kind] = self._build(frame)
        graph = self._graphs[kind]
        graph.vpush(frame)
        return graph.vpull()

    def array(self, frame: av.VideoFrame) -> Array:
        return self(frame).to_ndarray().copy()

    def _build(self, frame: av.VideoFrame) -> Graph:
        video = self.video
        width, height = self.inner[::-1] if video.transposed else self.inner
        scale = f"{width}:{height}:flags=bicubic"
        if frame.colorspace == UNTAGGED and not frame.format.is_rgb:
            scale += f":in_color_matrix={usual_matrix(frame.width, frame.height)}"
        matrix = usual_matrix(*self.size)
        colours = "" if self.pixel_format == "rgb24" else f":out_color_matrix={matrix}:out_range=tv"
        if frame.color_trc in hdr.NITS:
            convert = [("scale", scale), *hdr.tone_map(frame.color_trc), ("scale", f"iw:ih{colours}")]
        else:
            convert = [("scale", scale + colours)]
        steps = [
            # One field rather than a deinterlacer, which would need the neighbouring frames.
            ("field", "top", frame.interlaced_frame),
            *((name, arguments, True) for name, arguments in convert),
            ("format", self.pixel_format, True),
            ("transpose", "cclock_flip", video.transposed),
            ("hflip", None, video.flip_x),
            ("vflip", None, video.flip_y),
            ("pad", f"{self.size[0]}:{self.size[1]}:-1:-1", self.inner != self.size),
            ("setsar", "1", True),
            ("buffersink", None, True),
        ]
        graph = Graph()
        graph.threads = 1
        source = graph.add_buffer(
            width=frame.width, height=frame.height, format=frame.format, time_base=Fraction(1, 1000)
        )
        graph.link_nodes(source, *(graph.add(name, args) for name, args, used in steps if used))
        graph.configure()
        return graph
