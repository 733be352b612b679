"""A short generated talk with slides, for the demo and the tests. Piper speaks it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vsum.core.arrays import Array
from vsum.core.transcript import Line
from vsum.data.toy import write_video
from vsum.encoders.hub import Pretrained

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
RATE, PAUSE = 10, 0.7
TOPICS = {
    "Baking bread": (
        "Hello everyone, and welcome to this short talk.",
        "Good bread needs only flour, water, salt and yeast.",
        "The yeast feeds on the flour and makes the dough rise.",
        "Knead the dough for ten minutes to make it smooth.",
        "Then bake the loaf in a very hot oven.",
    ),
    "How volcanoes erupt": (
        "Now let us turn to volcanoes.",
        "A volcano erupts when gas pushes molten rock to the surface.",
        "Thick lava traps the gas and causes violent explosions.",
        "Thin lava flows slowly down the side of the mountain.",
        "The ash of Vesuvius buried a whole Roman town.",
    ),
    "Caring for a bicycle": (
        "Our last subject is the bicycle.",
        "A bicycle chain needs a little oil every month.",
        "Pump up the tires before you ride a long way.",
        "Worn brakes should be replaced before the wheel is damaged.",
        "Thanks for watching, and goodbye.",
    ),
}


def write_talk(path: Path) -> list[Line]:
    """Returns when each sentence is said."""
    from piper import PiperVoice, SynthesisConfig

    voices = Pretrained.named("rhasspy/piper-voices")
    voice = PiperVoice.load(voices.file(VOICE), voices.file(f"{VOICE}.json"))
    rate, steady = voice.config.sample_rate, SynthesisConfig(noise_scale=0, noise_w_scale=0)
    silence = np.zeros(round(PAUSE * rate), np.float32)
    sound, lines, changes = [silence], [], []
    for sentences in TOPICS.values():
        for sentence in sentences:
            start = sum(map(len, sound)) / rate
            spoken = np.concatenate(
                [part.audio_float_array for part in voice.synthesize(sentence, steady)]
            )
            lines.append(Line(start, start + len(spoken) / rate, sentence))
            sound += [0.5 * spoken, silence]
        changes.append(round(RATE * (lines[-1].end + PAUSE / 2)))
    write_video(path, _slides(changes), RATE, np.concatenate(sound), rate)
    return lines


def _slides(ends: list[int]) -> Iterator[Array]:
    for (heading, sentences), frames in zip(TOPICS.items(), np.diff([0, *ends]), strict=True):
        slide = Image.new("RGB", (640, 360), "white")
        draw = ImageDraw.Draw(slide)
        draw.rectangle((0, 0, 640, 84), "#1d3c78")
        draw.text((30, 20), heading, "white", ImageFont.load_default(38))
        for row, sentence in enumerate(sentences[1:4]):
            draw.text(
                (40, 120 + 56 * row),
                "- " + " ".join(sentence.split()[:6]),
                "black",
                ImageFont.load_default(25),
            )
        draw.text((500, 330), "Evening School", "grey", ImageFont.load_default(17))
        yield from [np.asarray(slide)] * frames
