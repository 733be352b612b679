"""Models with random weights, and videos, for a machine that can download nothing."""

from pathlib import Path

import av
import numpy as np
import torch
import transformers
from PIL import Image
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from vsum.encoders.hub import PINNED
from vsum.encoders.specs import SIGLIP

WHISPER_TOKENS = """
endoftext startoftranscript en de fr translate transcribe startoflm startofprev nospeech notimestamps
"""


def _tokenizer(specials: list[str]) -> Tokenizer:
    """A token for each byte."""
    letters = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({letter: number for number, letter in enumerate(letters)}, []))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(False), decoders.ByteLevel()
    tokenizer.add_special_tokens(specials)
    return tokenizer


def siglip(folder: Path, layers: int = 12) -> Path:
    torch.manual_seed(0)
    text = {"num_hidden_layers": layers, "vocab_size": 256, "bos_token_id": None, "eos_token_id": None}
    config = transformers.SiglipConfig(text_config=text, vision_config={"num_hidden_layers": layers})
    transformers.SiglipModel(config).save_pretrained(folder)
    transformers.SiglipImageProcessor().save_pretrained(folder)
    _tokenizer([]).save(str(folder / "tokenizer.json"))
    return folder


def hub(folder: Path, layers: int = 12) -> dict[str, str]:
    """The environment in which the default job finds that SigLIP under the real one's name."""
    siglip(folder / f"models--{SIGLIP.replace('/', '--')}" / "snapshots" / PINNED[SIGLIP], layers)
    return {"HF_HUB_CACHE": str(folder), "HF_HUB_OFFLINE": "1", "VSUM_MODELS": str(folder / "converted")}


def whisper(folder: Path) -> Path:
    torch.manual_seed(0)
    specials = [f"<|{name}|>" for name in WHISPER_TOKENS.split()]
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=_tokenizer(specials))
    sizes = {
        f"{side}_{name}": size
        for side in ("encoder", "decoder")
        for name, size in (("layers", 2), ("attention_heads", 2), ("ffn_dim", 128))
    }
    ends = dict.fromkeys(["pad_token_id", "bos_token_id", "eos_token_id"], 256)
    config = transformers.WhisperConfig(
        vocab_size=len(tokenizer) + 1501,  # and the timestamps
        d_model=128,
        decoder_start_token_id=257,
        begin_suppress_tokens=[],
        **sizes,
        **ends,
    )
    model = transformers.WhisperForConditionalGeneration(config)
    for part in (model, tokenizer, transformers.WhisperFeatureExtractor()):
        part.save_pretrained(folder)
    return folder


def film(path: Path, seconds: int, height: int, seed: int = 0) -> Path:
    """Panning shots of four seconds, at 25 frames a second."""
    random, width = np.random.default_rng(seed), height * 16 // 9
    with av.open(path, "w") as output:
        stream = output.add_stream("libx264", 25, {"preset": "superfast"}, width=width, height=height)
        for _ in range(seconds // 4):
            colours = Image.fromarray(random.integers(0, 256, (9, 18, 3), np.uint8))
            wide = np.asarray(colours.resize((width + 200, height), Image.Resampling.BICUBIC))
            for left in range(0, 200, 2):
                output.mux(
                    stream.encode(av.VideoFrame.from_ndarray(wide[:, left : left + width], "rgb24"))
                )
        output.mux(stream.encode(None))
    return path
