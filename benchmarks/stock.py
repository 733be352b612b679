"""What vsum is timed against: the usual tools, used in the usual way."""

import sys

import decord
import numpy as np
import timm
import torch
from torchvision.transforms.functional import normalize


def frames(path: str, count: int | None) -> torch.Tensor:
    """`count` frames, or one a second."""
    reader = decord.VideoReader(path, width=224, height=224)
    count = count or int(len(reader) / reader.get_avg_fps())
    numbers = ((np.arange(count) + 0.5) * len(reader) / count).astype(int)
    return torch.from_numpy(reader.get_batch(numbers).asnumpy()).permute(0, 3, 1, 2)


@torch.inference_mode()
def front_end(*paths: str, device: str = "cpu", pretrained: bool = True) -> None:
    import scenedetect

    network = timm.create_model("vgg16.tv_in1k", pretrained, num_classes=0).eval().to(device)
    for path in paths:
        scenedetect.detect(path, scenedetect.AdaptiveDetector())
        for batch in frames(path, None).split(16):
            network(
                normalize(batch.to(device) / 255, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
            ).cpu()


def on_device(device: str, *paths: str) -> None:
    front_end(*paths, device=device, pretrained=False)


def with_speech(path: str, whisper: str) -> None:
    """`whisper` is the folder of the very model that vsum converted."""
    from faster_whisper import WhisperModel

    front_end(path)
    list(WhisperModel(whisper).transcribe(path)[0])


@torch.inference_mode()
def extraction(model: str, *paths: str) -> None:
    if model.startswith("timm/"):
        network = timm.create_model(f"hf-hub:{model}", pretrained=True, num_classes=0).eval()
    else:
        import transformers

        network = transformers.AutoModel.from_pretrained(model).vision_model
    for path in paths:
        network(frames(path, 8) / 127.5 - 1)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
