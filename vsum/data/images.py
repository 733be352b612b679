"""Captioned images: MS COCO and Flickr8k, and COCO's captions with no images."""

import gzip
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from vsum.core.errors import require
from vsum.core.files import read_json, read_text
from vsum.data.corpus import Captions, Corpus, hold_out


@dataclass(frozen=True)
class _Images(Corpus):
    media = "images"

    def files(self, captions: Captions) -> dict[str, Path | None]:
        return {name: self.folder.find(name) for name in captions}


@dataclass(frozen=True)
class Coco(_Images):
    """COCO's test captions are not public, so its validation images are the test split here."""

    expected = (
        "MS COCO (https://cocodataset.org) is annotations/captions_train2017.json and "
        "captions_val2017.json beside train2017/ and val2017/, or the same for 2014."
    )

    def captions(self, split: str) -> Captions:
        part = "val" if split == "test" else "train"
        captions = _read_coco(self.folder.get(f"captions_{part}2017.json", f"captions_{part}2014.json"))
        return captions if split == "test" else hold_out(captions, split)


@dataclass(frozen=True)
class CocoKarpathy(_Images):
    expected = "The Karpathy split is dataset_coco.json beside COCO's train2014/ and val2014/."

    def captions(self, split: str) -> Captions:
        return {
            image["filename"]: [sentence["raw"] for sentence in image["sentences"]]
            for image in read_json(self.folder.get("dataset_coco.json"))["images"]
            if image["split"].replace("restval", "train") == split
        }


@dataclass(frozen=True)
class Flickr8k(_Images):
    expected = (
        "Flickr8k (Hodosh et al., JAIR 2013) is Flickr8k.token.txt, Flickr_8k.trainImages.txt, "
        "Flickr_8k.devImages.txt, Flickr_8k.testImages.txt and a folder of images."
    )

    def captions(self, split: str) -> Captions:
        listing = self.folder.get(f"Flickr_8k.{'dev' if split == 'val' else split}Images.txt")
        names = re.findall(r"""[^\s,;"]+\.\w+""", read_text(listing))
        return {name: self._sentences[name] for name in names}

    @cached_property
    def _sentences(self) -> Captions:
        path, sentences = self.folder.get("Flickr8k.token.txt"), defaultdict(list)
        for number, line in enumerate(read_text(path).splitlines(), 1):
            if match := re.fullmatch(r'[\s"]*(\S+)#\d+"?[\s,;]+(.*?)[\s,;]*', line):
                sentences[match[1]].append(match[2])
            else:
                blank_or_header = not sentences or not line.strip(" \t,;")
                require(blank_or_header, f"{path}, line {number}: expected IMAGE#N and a caption")
        return sentences


@dataclass(frozen=True)
class CocoText(Corpus):
    """An image's first caption stands in for the image."""

    images: int | None = None
    media = "text"
    expected = "Expected COCO's captions_train2017.json, or captions_only.json.gz (image id → captions)."

    def captions(self, split: str) -> Captions:
        path = self.folder.get(
            "captions_only.json.gz", "captions_train2017.json", "captions_train2014.json"
        )
        captions = (
            json.loads(gzip.decompress(path.read_bytes())) if path.suffix == ".gz" else _read_coco(path)
        )
        return {} if split == "test" else hold_out(dict(islice(captions.items(), self.images)), split)

    def files(self, captions: Captions) -> dict[str, Path]:
        return dict.fromkeys(captions, self.root)


def _read_coco(path: Path) -> Captions:
    annotations = read_json(path)
    by_id: dict[int, list[str]] = defaultdict(list)
    for annotation in annotations["annotations"]:
        by_id[annotation["image_id"]].append(annotation["caption"])
    return {image["file_name"]: by_id[image["id"]] for image in annotations["images"]}
