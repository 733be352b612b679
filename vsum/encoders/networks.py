"""The pretrained encoders as torch modules, preprocessing included."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

from vsum.core.arrays import Array
from vsum.core.errors import require
from vsum.core.files import read_json
from vsum.encoders.hub import Pretrained
from vsum.encoders.specs import Backbone
from vsum.models.checkpoint import read_checkpoint


class ImageNetwork(nn.Module):
    """From uint8 pictures (batch, height, width, 3) to features."""

    mean: Tensor
    std: Tensor

    def __init__(self, body: nn.Module, size: int, mean: Sequence[float], std: Sequence[float]) -> None:
        super().__init__()
        self.body, self.size = body, size
        self.register_buffer("mean", 255 * torch.tensor(mean).view(3, 1, 1), persistent=False)
        self.register_buffer("std", 255 * torch.tensor(std).view(3, 1, 1), persistent=False)

    def forward(self, pictures: Tensor) -> Tensor:
        pixels = pictures.permute(0, 3, 1, 2).float()
        if pixels.shape[2:] != (self.size, self.size):
            pixels = nn.functional.interpolate(pixels, self.size, mode="bilinear", antialias=True)
        features: Tensor = self.body((pixels - self.mean) / self.std)
        return features


class Pooled(nn.Module):
    """A transformer's own pooled output."""

    def __init__(self, tower: nn.Module) -> None:
        super().__init__()
        self.tower = tower

    def forward(self, inputs: Tensor) -> Tensor:
        pooled: Tensor = self.tower(inputs).pooler_output
        return pooled.flatten(1)


class ClassToken(Pooled):
    """For a transformer that was saved without its pooling layer."""

    def forward(self, inputs: Tensor) -> Tensor:
        states: Tensor = self.tower(inputs).last_hidden_state
        return states[:, 0]


class MeanOfTokens(Pooled):
    """A sentence encoder. Padding is −1, because every other number is some vocabulary's word."""

    def forward(self, inputs: Tensor) -> Tensor:
        real, config = inputs >= 0, cast("Any", self.tower.config)
        tokens = inputs.where(real, config.pad_token_id or 0)
        states: Tensor = self.tower(tokens, attention_mask=real.long()).last_hidden_state
        return nn.functional.normalize((states * real[..., None]).sum(1), dim=-1)


def image_network(backbone: Backbone) -> ImageNetwork:
    pretrained = backbone.pretrained
    config = pretrained.config
    if "pretrained_cfg" in config:
        import timm

        body = timm.create_model(f"local-dir:{pretrained.folder()}", pretrained=True, num_classes=0)
        stats = config["pretrained_cfg"]
        size = stats["input_size"][-1] if stats.get("fixed_input_size") else backbone.size
        network = ImageNetwork(body, size, stats["mean"], stats["std"])
    else:
        model, stats = _transformer(pretrained), read_json(pretrained.file("preprocessor_config.json"))
        size = model.config.vision_config.image_size if "vision_config" in config else backbone.size
        tower = getattr(model, "vision_model", model)
        body = ClassToken(tower) if getattr(tower, "pooler", True) is None else Pooled(tower)
        network = ImageNetwork(body, size, stats["image_mean"], stats["image_std"])
    if backbone.finetuned:
        network.load_state_dict(read_checkpoint(backbone.finetuned).weights("backbone"))
    return network.eval()


def text_network(pretrained: Pretrained) -> nn.Module:
    model = _transformer(pretrained)
    return (Pooled(model.text_model) if hasattr(model, "text_model") else MeanOfTokens(model)).eval()


class OnDevice:
    """Runs a network on batches that travel as they are, through pinned memory on CUDA."""

    def __init__(self, network: nn.Module, device: str, reduced: bool) -> None:
        self.network = network.to(device)
        # With its index: the "current" CUDA device differs from thread to thread.
        self.device = next(network.parameters()).device
        self.cuda = self.device.type == "cuda"
        self.reduced = reduced and self.cuda

    @torch.inference_mode()
    def __call__(self, batch: Array) -> Array:
        inputs = torch.from_numpy(np.ascontiguousarray(batch))
        inputs = (inputs.pin_memory() if self.cuda else inputs).to(self.device, non_blocking=True)
        with torch.autocast("cuda", enabled=self.reduced):
            features: Tensor = self.network(inputs)
        return features.float().cpu().numpy()


def _transformer(pretrained: Pretrained) -> Any:
    """transformers makes up the weights that a file lacks, and only warns."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model, loading = transformers.AutoModel.from_pretrained(
        pretrained.folder(), dtype=torch.float32, output_loading_info=True
    )
    if missing := sorted(loading["missing_keys"]):
        needed = [key for key in missing if not key.startswith("pooler.")]
        require(
            not needed, f"{pretrained.name}: its file lacks weights, such as {next(iter(needed), '')}"
        )
        model.pooler = None
    return model
