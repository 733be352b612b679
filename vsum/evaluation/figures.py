"""The pictures of Otani et al.: their figures 3, 5, 6 and 7."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from PIL import Image
from sklearn.cluster import KMeans
from sklearn.manifold import TSNE

from vsum.core.arrays import Array, principal_components
from vsum.core.files import atomic
from vsum.core.timeline import Frames, mask
from vsum.footage.video import VideoFootage
from vsum.summary import SummaryMethod
from vsum.summary.medoids import Medoids, window_features

STRIP = 10
CLUSTERS = 8


def video_map(path: Path, footage: VideoFootage, method: SummaryMethod) -> None:
    """Figure 3: the points that the method chose among, joined in time and coloured by cluster."""
    if isinstance(method, Medoids):
        frames, vectors = window_features(footage)
    else:
        frames, vectors = footage.moments.frames, footage.features(footage.moments.frames)
    picture_map(path, vectors, lambda shown: _pictures(footage, frames[shown]), joined=True)


def picture_map(
    path: Path, vectors: Array, pictures: Callable[[list[int]], Sequence[Array]], joined: bool = False
) -> None:
    """Figures 3 and 5: a t-SNE map, with as many pictures as fit."""
    places, shown = _tsne(vectors), list[int]()
    for point, place in enumerate(places):
        if not shown or np.abs(places[shown] - place).max(axis=1).min() > (0.16 if joined else 0.07):
            shown.append(point)
    figure = Figure(figsize=(11, 8), layout="constrained")
    axes = figure.subplots()
    if joined:
        axes.plot(*places.T, color="0.75", linewidth=0.8, zorder=0)
    clusters = KMeans(min(CLUSTERS, len(np.unique(vectors, axis=0))), random_state=0).fit_predict(
        vectors
    )
    axes.scatter(places[:, 0], places[:, 1], c=clusters, cmap="tab10", s=22)
    for point, picture in zip(shown, pictures(shown), strict=True):
        _pin(axes, picture, places[point], offset=22 if joined else 0)
    axes.set(xlim=(-0.06, 1.06), ylim=(-0.06, 1.1))
    axes.set_axis_off()
    _save(figure, path)


def spans_over_people(path: Path, footage: VideoFootage, share: Array, clips: list[Frames]) -> None:
    """Figure 6."""
    figure = Figure(figsize=(11, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(share, color="tab:blue")
    for start, end in clips:
        axes.axvspan(start, end, color="tab:green", alpha=0.3, linewidth=0)
    middles = [sum(clip) // 2 for clip in clips]
    for frame, picture in zip(middles, _pictures(footage, middles), strict=True):
        _pin(axes, picture, np.array([frame, 1.0]), offset=18)
    axes.set(
        xlim=(0, len(share)), ylim=(0, 1.3), xlabel="frame", ylabel="share of people", yticks=[0, 0.5, 1]
    )
    _save(figure, path)


def film_strips(path: Path, footage: VideoFootage, methods: dict[str, list[Frames]]) -> None:
    """Figure 7: frames at even steps through each summary."""
    shape = footage.video.height / footage.video.width
    figure = Figure(figsize=(14, 0.3 + 1.4 * shape * len(methods)), layout="constrained")
    for axes, (name, clips) in zip(figure.subplots(len(methods)), methods.items(), strict=True):
        frames = np.flatnonzero(mask(clips, footage.timeline.frames))
        if len(frames):
            axes.imshow(
                np.hstack(_pictures(footage, frames[np.linspace(0, len(frames) - 1, STRIP).astype(int)]))
            )
        axes.set(xticks=[], yticks=[])
        axes.set_ylabel(name, rotation=0, ha="right", va="center")
    _save(figure, path)


def _pictures(footage: VideoFootage, frames: Sequence[int] | Array) -> list[Array]:
    numbers = [min(int(frame), footage.timeline.frames - 1) for frame in frames]
    return [np.asarray(Image.open(io.BytesIO(jpeg))) for jpeg in footage.previews(numbers)]


def _pin(axes: Axes, picture: Array, place: Array, offset: int) -> None:
    image = OffsetImage(picture, zoom=min(50 / picture.shape[1], 34 / picture.shape[0]))
    axes.add_artist(
        AnnotationBbox(image, tuple(place), (0, offset), boxcoords="offset points", pad=0, frameon=False)
    )


def _save(figure: Figure, path: Path) -> None:
    with atomic(path) as scratch:
        figure.savefig(scratch, format="png", dpi=110)


def _tsne(vectors: Array) -> Array:
    """Places from 0 to 1."""
    reduced = principal_components(vectors, 30)
    places = reduced[:, :2]
    if len(vectors) >= 4 and reduced.any():
        method = TSNE(perplexity=min(20, (len(vectors) - 1) / 3), max_iter=400, random_state=0)
        places = method.fit_transform(reduced)
    centre = (places.max(axis=0) + places.min(axis=0)) / 2
    return 0.5 + (places - centre) / (np.ptp(places, axis=0) + 1e-6)
