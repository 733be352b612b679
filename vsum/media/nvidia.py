"""NVDEC and NVENC. Neither can be asked what it takes, so callers try it and else use the CPU."""

import av
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from vsum.media.source import Video

DECODERS = 4
"""Each takes a CUDA context of a few hundred megabytes."""
SCAN_WIDTH = 640
CUVID = {"h264": "h264_cuvid", "hevc": "hevc_cuvid", "vp9": "vp9_cuvid", "av1": "av1_cuvid"}
NVENC = "h264_nvenc"


def repays(width: int, height: int, frames: int) -> bool:
    """Small frames are faster on the CPU, and a minute of 1080p is over before the GPU has started."""
    return width * height > 1280 * 720 and width * height * frames > 1920 * 1080 * 1800


def decodes(video: Video) -> bool:
    with video.demux() as (_, stream):
        known = CUVID.get(stream.codec_context.codec.canonical_name) in av.codecs_available
    return known and repays(video.width, video.height, video.stated_frames)


def nvdec(stream: VideoStream, gpu: int) -> VideoCodecContext:
    """A decoder that shrinks its frames on the device, so that little is copied back."""
    source = stream.codec_context
    decoder = av.CodecContext.create(CUVID[source.codec.canonical_name], "r")
    assert isinstance(decoder, VideoCodecContext)
    decoder.extradata, decoder.width, decoder.height = source.extradata, source.width, source.height
    if source.format:
        decoder.pix_fmt = source.format.name
    height = 2 * max(1, round(SCAN_WIDTH * source.height / source.width / 2))
    decoder.options = {"gpu": str(gpu), "resize": f"{SCAN_WIDTH}x{height}"}
    decoder.open()
    return decoder


def nvenc(gpu: int) -> tuple[str, dict[str, str]]:
    return NVENC, {"gpu": str(gpu), "preset": "p4", "rc": "vbr", "cq": "23", "b": "0", "bf": "0"}
