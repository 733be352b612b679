"""Bringing a library's index up to date with its folders."""

import os
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import av

from vsum.core.errors import VsumError, about, require
from vsum.core.files import atomic, digest, input_fingerprint
from vsum.core.progress import bar, notice
from vsum.core.workers import each_video
from vsum.encoders.semantics import Semantics
from vsum.encoders.specs import Backbone, Compute
from vsum.footage.recording import FileFootage
from vsum.footage.video import VideoFootage
from vsum.media.images import smaller
from vsum.media.subtitles import sidecars
from vsum.pipeline.catalogue import Catalogue, Content
from vsum.pipeline.folders import find_videos
from vsum.pipeline.single import Pipeline
from vsum.search.tracks import language_of, lines_in, seen_in

THUMBNAIL_SIDE = 224


def semantics_of(catalogue: Catalogue, compute: Compute) -> Semantics:
    """The models that an index was built with."""
    settings = catalogue.settings()
    if settings is None:
        raise VsumError(f"{catalogue.folder}: no index here; build one with vsum index FOLDER index=DIR")
    checkpoint = settings["checkpoint"] and catalogue.folder / settings["checkpoint"]
    return Semantics(Backbone(**settings["backbone"]), compute, checkpoint)


def update(
    folder: Path, inputs: Sequence[Path], pipeline: Pipeline, part: int = 0, parts: int = 1
) -> Counter[str]:
    """Returns how many videos were added, unchanged, moved, forgotten and failed."""
    for given in inputs:
        require(given.exists(), f"{given}: no such file or folder")
    catalogue, videos = Catalogue(folder), find_videos(inputs)
    pipeline = _with_the_indexs_model(catalogue, pipeline)
    known, maker, counts = catalogue.files(), pipeline.tracks_key(), Counter[str]()
    paths = {os.path.realpath(video): video for video in videos}
    # By its path, so that jobs agree on their shares while files come and go.
    mine = {path: video for path, video in paths.items() if int(digest(path), 16) % parts == part}
    pipeline = pipeline.for_videos(video for path, video in mine.items() if path not in known)
    failed = []

    def attempt(path: str) -> str:
        try:
            return _index(catalogue, pipeline, maker, path, mine[path], known.get(path, ("", 0))[0])
        except (VsumError, OSError, av.FFmpegError) as error:
            notice(f"vsum: {about(mine[path], error)}")
            return "failed"

    with bar("Videos", len(mine), "videos") as progress:
        outcomes = each_video(attempt, list(mine), pipeline.compute.chosen_processes())
        for path, outcome in zip(mine, outcomes, strict=True):
            counts[outcome] += 1
            if outcome == "failed":
                failed.append(path)
            progress.update()
    roots = tuple(os.path.join(os.path.realpath(given), "") for given in inputs)  # noqa: PTH118
    gone = [
        path
        for path in known
        if path not in paths and path.startswith(roots) and not Path(path).exists()
    ]
    now = catalogue.files()
    present = {now[path][1] for path in paths if path in now}
    gone += [
        path
        for path in known
        if known[path][1] in present and path not in paths and not Path(path).exists()
    ]
    catalogue.forget(gone + failed)
    return counts + Counter(forgotten=sum(known[path][1] not in present for path in set(gone)))


def _index(
    catalogue: Catalogue, pipeline: Pipeline, maker: str, path: str, video: Path, earlier: str
) -> str:
    files = [video, *sidecars(video)]
    stamp = digest(maker, [(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, files)])
    if stamp == earlier:
        return "unchanged"
    key = digest(maker, [input_fingerprint(file) for file in files])
    if catalogue.link(path, stamp, key):
        return "unchanged" if earlier else "moved or copied"
    catalogue.add(path, stamp, key, _content(pipeline.open(video)))
    return "added"


def _content(footage: FileFootage) -> Content:
    seen, thumbnails = seen_in(footage), list[tuple[float, bytes]]()
    if isinstance(footage, VideoFootage):
        frames = footage.moments.frames
        jpegs = (smaller(jpeg, THUMBNAIL_SIDE) for jpeg in footage.previews(frames.tolist()))
        thumbnails = list(zip(footage.timeline.times[frames].tolist(), jpegs, strict=True))
    return Content(language_of(footage), seen, *lines_in(footage), thumbnails)


def _with_the_indexs_model(catalogue: Catalogue, pipeline: Pipeline) -> Pipeline:
    """A new index takes the pipeline's model, and keeps a copy of a trained one."""
    backbone = replace(pipeline.semantics.extractor.backbone, finetuned=None)
    backbone = replace(backbone, revision=backbone.pretrained.revision)
    trained = pipeline.checkpoint
    wanted: dict[str, Any] = {
        "backbone": asdict(backbone),
        "checkpoint": trained and f"{input_fingerprint(trained)[:12]}{trained.suffix}",
    }
    if catalogue.settings() is None:
        pipeline.check(query="any")
        if trained:
            with atomic(catalogue.folder / wanted["checkpoint"]) as scratch:
                shutil.copyfile(trained, scratch)
        catalogue.create(wanted)
    named = trained or pipeline.backbone != Backbone()
    require(
        not named or catalogue.settings() == wanted,
        f"{catalogue.folder}: was built with another model; name none, or choose another index=",
    )
    own = semantics_of(catalogue, pipeline.compute)
    return replace(pipeline, backbone=own.backbone, checkpoint=own.checkpoint)
