"""The pretrained encoders as torch modules, preprocessing included."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from vsum.arrays import Array
from vsum.encoders.hub import fetch
from vsum.encoders.specs import Backbone
from vsum.files import read_json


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


class MeanOfTokens(Pooled):
    """A sentence encoder. Token 0 is padding."""

    def forward(self, inputs: Tensor) -> Tensor:
        real = inputs != 0
        states: Tensor = self.tower(inputs, attention_mask=real.long()).last_hidden_state
        return nn.functional.normalize((states * real[..., None]).sum(1), dim=-1)


def image_network(backbone: Backbone) -> ImageNetwork:
    folder = fetch(backbone.model)
    config = read_json(folder / "config.json")
    if "pretrained_cfg" in config:
        import timm

        body = timm.create_model(f"local-dir:{folder}", pretrained=True, num_classes=0)
        stats = config["pretrained_cfg"]
        size = stats["input_size"][-1] if stats.get("fixed_input_size") else backbone.size
        network = ImageNetwork(body, size, stats["mean"], stats["std"])
    else:
        model, stats = _transformer(backbone.model), read_json(folder / "preprocessor_config.json")
        size = model.config.vision_config.image_size if "vision_config" in config else backbone.size
        body = Pooled(getattr(model, "vision_model", model))
        network = ImageNetwork(body, size, stats["image_mean"], stats["image_std"])
    if backbone.finetuned:
        from vsum.models.checkpoint import read_checkpoint

        network.load_state_dict(read_checkpoint(backbone.finetuned).weights("backbone"))
    return network.eval()


def text_network(name: str) -> nn.Module:
    model = _transformer(name)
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


def _transformer(name: str) -> Any:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers.AutoModel.from_pretrained(fetch(name), dtype=torch.float32)
