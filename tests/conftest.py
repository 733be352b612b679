import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from vsum.cli import main
from vsum.data import toy
from vsum.data.toy_talk import write_talk

ROOT = Path(__file__).parents[1]
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["VSUM_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def cold_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VSUM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def shared():
    path = ROOT.parent / "shared/data"
    if not path.is_dir():
        pytest.skip("the real data sets are not in ../shared/data")
    return path


def run(*arguments):
    """A command, in this process. A refusal raises SystemExit with its message."""
    before, sys.argv = sys.argv, ["vsum", *map(str, arguments)]
    try:
        main()
    finally:
        sys.argv = before


def refusal(*arguments):
    with pytest.raises(SystemExit) as stopped:
        run(*arguments)
    message = stopped.value.code
    assert isinstance(message, str) and "\n" not in message
    return message


@pytest.fixture(scope="session")
def toys(tmp_path_factory):
    root = tmp_path_factory.mktemp("toys")
    toy.write_clips(root / "clips", train=48, held_out=13)
    toy.write_images(root / "images", train=48, held_out=12)
    toy.write_film(root / "films/shapes.mp4", seconds=2)
    return SimpleNamespace(
        film=root / "films/shapes.mp4",
        clips=["dataset=clips", f"dataset.root={root / 'clips'}"],
        images=["dataset=coco", f"dataset.root={root / 'images'}"],
        films=["dataset=films", f"dataset.root={root / 'films'}"],
    )


@pytest.fixture(scope="session")
def talk(tmp_path_factory):
    path = tmp_path_factory.mktemp("talk") / "talk.mp4"
    return SimpleNamespace(path=path, lines=write_talk(path))


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


SMALL = ["backbone=mobilenet", "embedding.sampling.frames=2"]
LIGHT = ["backbone=mobilenet", "titles=numbered", "screen_text=false"]


@pytest.fixture(scope="session")
def joint(toys, tmp_path_factory):
    out = tmp_path_factory.mktemp("joint")
    run("train", *toys.clips, *SMALL, "embedding.batch_size=16", f"out={out}")
    return out / "best.ckpt"


@pytest.fixture(scope="session")
def captioner(toys, tmp_path_factory):
    out = tmp_path_factory.mktemp("captioner")
    sizes = [
        "model.module.network.hidden=64",
        "model.module.network.embedding=32",
        "model.data.batch_size=16",
    ]
    pace = ["model.module.decay=0.97", "model.module.optimizer.lr=1e-2", "trainer.max_epochs=25"]
    run("train", "model=captioner", *toys.images, *SMALL, *sizes, *pace, f"out={out}")
    return out / "best.ckpt"
