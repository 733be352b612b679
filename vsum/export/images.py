"""Keyframes, one by one or on a sheet."""

import io
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from vsum.core.files import atomic
from vsum.core.timeline import clock
from vsum.export import Destination

MOST_ON_SHEET = 240
COLUMNS = 6
GAP, LABEL = 8, 22


def write_keyframes(to: Destination) -> list[Path]:
    if not to.pictured:
        return []
    video = to.analysis.video
    pictures = to.pictured.pictures(
        [shot.keyframe for shot in to.analysis.shots], (video.width, video.height)
    )
    return [
        _save(Image.fromarray(picture), to.path(f"keyframes/shot-{number:04}.jpg"))
        for number, picture in enumerate(pictures, 1)
    ]


def write_contact_sheet(to: Destination) -> list[Path]:
    if not to.pictured:
        return []
    numbered = list(enumerate(to.analysis.shots, 1))
    shown = numbered[:: -(-len(numbered) // MOST_ON_SHEET)]
    tiles = [
        Image.open(io.BytesIO(jpeg))
        for jpeg in to.pictured.previews([shot.keyframe for _, shot in shown])
    ]
    width, height = tiles[0].width + GAP, tiles[0].height + GAP + LABEL
    columns = min(COLUMNS, len(tiles))
    sheet = Image.new("RGB", (GAP + columns * width, GAP - (-len(tiles) // columns) * height), "#14161b")
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for place, ((number, shot), tile) in enumerate(zip(shown, tiles, strict=True)):
        x, y = GAP + place % columns * width, GAP + place // columns * height
        sheet.paste(tile, (x, y))
        draw.text((x, y + tile.height + 3), f"Shot {number}  {clock(shot.start)}", "#e8eaf0", font)
    return [_save(sheet, to.path("contact_sheet.jpg"))]


def _save(image: Image.Image, path: Path) -> Path:
    with atomic(path) as scratch:
        image.save(scratch, "JPEG", quality=90)
    return path
