"""Videos whose frames show their own numbers, made and read back with the ffmpeg program."""

import json
import shutil
import subprocess

import numpy as np
import pytest

BITS, WIDTH, HEIGHT = 10, 160, 96
needs_ffmpeg = pytest.mark.skipif(
    not shutil.which("ffmpeg"), reason="needs the ffmpeg program as a second reader"
)


def numbered(number, shot_frames=20):
    """Bits along the top; below, a red left corner beside a pattern that changes with each shot."""
    pattern = np.random.default_rng(number // shot_frames).integers(0, 256, (4, 5, 3), np.uint8)
    picture = np.kron(pattern, np.ones((24, 32, 1), np.uint8))
    code = number ^ number >> 1  # a Gray code: many bits flipping at once would look like a cut
    picture[:24] = np.repeat(72 + 112 * (code >> np.arange(BITS) & 1), WIDTH // BITS)[:, None]
    picture[-24:, :32] = (200, 30, 30)
    return picture


def number_of(picture):
    height, width = picture.shape[:2]
    bits = picture[height // 8, ((np.arange(BITS) + 0.5) * width / BITS).astype(int)].mean(axis=-1) > 128
    return int(np.bitwise_xor.accumulate(bits[::-1])[::-1] @ (1 << np.arange(BITS)))


def corner(picture):
    return picture[-picture.shape[0] // 8, picture.shape[1] // 10].astype(int)


def ffmpeg(*arguments, feed=None):
    command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, input=feed, stdout=subprocess.PIPE, check=True).stdout


def make(path, options="", frames=range(60), rate="20", inputs=""):
    source = f"-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r {rate} -i -"
    pixels = np.stack([numbered(number) for number in frames]).tobytes()
    ffmpeg(*f"{source} {inputs} -pix_fmt yuv420p -g 12 {options}".split(), f"file:{path}", feed=pixels)
    return path


def probe(path):
    command = [
        "ffprobe",
        "-v",
        "error",
        "-show_streams",
        "-show_chapters",
        "-of",
        "json",
        f"file:{path}",
    ]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def pictures(path, size=(WIDTH, HEIGHT)):
    options = f"-map 0:v:0 -fps_mode passthrough -s {size[0]}x{size[1]} -f rawvideo -pix_fmt rgb24 -"
    return np.frombuffer(ffmpeg("-i", f"file:{path}", *options.split()), np.uint8).reshape(
        -1, size[1], size[0], 3
    )


def numbers(path):
    return [number_of(picture) for picture in pictures(path)]


def sound(path):
    return np.frombuffer(
        ffmpeg("-i", f"file:{path}", "-ac", 1, "-ar", 48000, "-f", "f32le", "-"), np.float32
    )
