"""Label and caption files give the same result however they were saved."""

import json
import shutil

import h5py
import numpy as np
import pytest
from PIL import Image

from tests.conftest import refusal, run
from vsum import VsumError
from vsum.data.boundaries import SceneLabels, read_scenes, read_shots
from vsum.data.chapters import read_chapters
from vsum.data.clips import MsrVtt, MsrVtt1kA, OwnClips
from vsum.data.images import Coco, CocoKarpathy, Flickr8k
from vsum.data.summaries import TvSum
from vsum.media.images import read_image


@pytest.mark.parametrize(
    "text",
    [
        "0 9\n12 30\n",
        "\ufeff0\t9\r\n12\t30",
        "first,last\n\n0,9\n,\n12,30\n\n",
        '"0";"9"\n12.0; 30.0',
        "Shots\nfrom to\n0 9\r12 30",
    ],
)
def test_shot_lists(text, tmp_path):
    (tmp_path / "a_SHOTS.TXT").write_bytes(text.encode())
    (tmp_path / "a_Scenes.Txt").touch()
    [film] = SceneLabels(tmp_path).films()
    assert read_shots(film.shots) == [(0, 10), (12, 31)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0 9\n1O 30", "line 2"),
        ("0.5 9.2\n10 20", "line 1"),
        ("9 0", "first and a last"),
        ("", "no rows"),
        ("NaN 9\n10 20", "line 1"),
    ],
)
def test_doubtful_shot_lists_are_refused(text, cause, tmp_path):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(VsumError, match=cause):
        read_shots(tmp_path / "a.txt")


@pytest.mark.parametrize("text", ["0,2,4", "0\n2\n", "0 22\n23 39", "0 12\n16 39"])
def test_scene_lists_by_shot_or_by_frame(text, tmp_path):
    (tmp_path / "a.txt").write_text(text)
    assert read_scenes(tmp_path / "a.txt", [(0, 10), (10, 20), (20, 30), (30, 40)]) == [0, 2]


@pytest.mark.parametrize(
    "text",
    [
        'file,caption\na.mp4,"a dog, wet"\nb.mp4,gone',
        "\ufeffMy clips\r\nCaption;File\r\n\r\na dog, wet;a.mp4\r\ngone;b.mp4\r\n;\r\n",
    ],
)
def test_own_captions_and_missing_clips(text, tmp_path):
    (tmp_path / "Captions.CSV").write_bytes(text.encode())
    (tmp_path / "a.mp4").touch()
    split = OwnClips(tmp_path).split("train")
    assert (split.sentences, split.missing) == (["a dog, wet"], 1)


@pytest.mark.parametrize(
    "text", ["a.JPG#0\tA dog, wet .\n", "\ufeffimage,caption\r\n\r\na.JPG#0,A dog, wet ."]
)
def test_flickr8k_needs_only_the_split_it_reads(text, tmp_path):
    (tmp_path / "Flickr8k.token.txt").write_bytes(text.encode())
    (tmp_path / "Flickr_8k.testImages.txt").write_bytes(b"image\r\na.JPG\r\n\r\n")
    (tmp_path / "a.jpg").touch()
    assert Flickr8k(tmp_path).split("test").sentences == ["A dog, wet ."]


def test_coco_2014_and_karpathy(tmp_path):
    parts = ["train", "restval", "val", "test"]
    for part in parts:
        (tmp_path / f"{part}.jpg").touch()
    official = {
        "images": [{"id": 1, "file_name": "val.jpg"}],
        "annotations": [{"image_id": 1, "caption": "x"}],
    }
    karpathy = {
        "images": [{"filename": f"{p}.jpg", "split": p, "sentences": [{"raw": p}]} for p in parts]
    }
    (tmp_path / "captions_val2014.json").write_text(json.dumps(official))
    (tmp_path / "dataset_coco.json").write_text(json.dumps(karpathy))
    assert Coco(tmp_path).split("test").sentences == ["x"]
    assert CocoKarpathy(tmp_path).split("train").sentences == ["train", "restval"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ('a.mp4,"a dog\n' + "a.mp4,a cat\n" * 50_000, "line 2: a quote is not closed"),
        ('a.mp4,"a dog\na.mp4,a cat"\n', "line 2: a quote is not closed"),
        ("a.mp4,a dog, wet\n", "too many columns"),
        ("a.mp4,a dog,wet,\n", "too many columns"),
        ("twin.mp4,a dog\n", "write its folder too"),
    ],
    ids=range(5),
)
def test_doubtful_captions_are_refused(rows, cause, tmp_path):
    (tmp_path / "captions.csv").write_text("file,caption,note\n" + rows)
    for name in ("a.mp4", "x/twin.mp4", "y/twin.mp4"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    with pytest.raises(VsumError, match=cause):
        OwnClips(tmp_path).split("train")
    (tmp_path / "captions.csv").write_text("file,caption,Caption\na.mp4,a,b")
    with pytest.raises(VsumError, match="two columns called caption"):
        OwnClips(tmp_path).split("train")
    (tmp_path / "captions.csv").write_text("file,caption\nx\\twin.mp4,a\nC:\\clips\\y\\twin.mp4,b")
    assert [item.path.parent.name for item in OwnClips(tmp_path).split("train").items] == ["x", "y"]


@pytest.mark.parametrize(
    ("scale", "hint"), [(1 / 12, "seconds"), (1000 / 12, "milliseconds"), (25 / 12, "at 25 a")]
)
@pytest.mark.parametrize("dataset", ["shots", "films"])
def test_labels_that_do_not_count_this_videos_frames(scale, hint, dataset, toys, tmp_path):
    shutil.copy(toys.film, tmp_path)
    text = f"0 {round(191 * scale)}\n{round(191 * scale) + 1} {round(383 * scale)}"
    (tmp_path / f"shapes_{dataset.replace('films', 'scenes')}.txt").write_text(text)
    assert hint in refusal(
        "evaluate", f"dataset={dataset}", f"dataset.root={tmp_path}", f"out={tmp_path}"
    )


def test_bbc_rai_and_clipshots_as_published(toys, tmp_path):
    shots = toys.film.with_name("shapes_shots.txt").read_text()
    transitions = {"frame_num": 384.0, "transitions": [[n - 1, n] for n in range(24, 384, 24)]}
    files = {
        "bbc/annotations/shots/01_Pole.txt": shots,
        "bbc/annotations/scenes/annotator_0/01_Pole.txt": "0,4,8,12,16",
        "bbc/annotations/scenes/annotator_1/01_Pole.txt": "0,16",
        "bbc/videos/bbc_01.mp4": None,
        "rai/scenes_7.txt": toys.film.with_name("shapes_scenes.txt").read_text(),
        "rai/videos/7.mp4": None,
        "clipshots/annotations/test.json": json.dumps({"a.mp4": transitions}),
        "clipshots/videos/test/a.mp4": None,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode() if text else toys.film.read_bytes())
    for name, key in (("bbc", "f"), ("rai", "f"), ("clipshots", "precision")):
        run(
            "evaluate",
            f"dataset={name}",
            f"dataset.root={tmp_path / name}",
            "backbone=mobilenet",
            f"out={tmp_path}",
        )
        assert json.loads((tmp_path / "metrics.json").read_text())["mean"][key] > 0.9, name


def test_chapter_lists(tmp_path):
    (tmp_path / "a.txt").write_bytes(
        "\ufeffMy talk\r\n0:00 Intro\r\n(1:05) - A: b\r\n\r\n1:02:03\tEnd".encode()
    )
    assert read_chapters(tmp_path / "a.txt") == [(0, "Intro"), (65, "A: b"), (3723, "End")]


def test_official_msrvtt_splits(shared):
    full, one_k = MsrVtt(shared / "msrvtt/official"), MsrVtt1kA(shared / "msrvtt")
    assert [len(full.captions(split)) for split in ("train", "val", "test")] == [6513, 497, 2990]
    assert [len(one_k.captions(split)) for split in ("train", "val", "test")] == [8910, 90, 1000]
    assert not one_k.captions("test").keys() & (one_k.captions("train") | one_k.captions("val")).keys()


def test_tvsum(shared):
    videos = TvSum(shared / "tvsum").videos()
    assert len(videos) == 50
    assert all(len(v.people) == 20 and 0.13 < v.people.mean() <= 0.15 for v in videos)


def test_grey_cmyk_and_turned_images(tmp_path):
    upright = Image.fromarray(np.kron([[30, 90], [160, 230]], np.ones((16, 16))).astype(np.uint8))
    exif = Image.Exif()
    exif[0x0112] = 6
    upright.save(tmp_path / "grey.jpg")
    upright.convert("CMYK").save(tmp_path / "cmyk.jpg")
    upright.rotate(90).save(tmp_path / "turned.jpg", exif=exif)
    Image.fromarray(np.asarray(upright).astype(np.uint16) * 257).save(tmp_path / "deep.png")
    for path in tmp_path.iterdir():
        assert np.abs(read_image(path, 32) - np.asarray(upright, int)[..., None]).max() < 6, path.name


@pytest.mark.parametrize("method", ["highlights", "paper"])
@pytest.mark.parametrize("protocol", ["spans", "knapsack"])
def test_hdf5_feature_files(method, protocol, tmp_path):
    picks = np.arange(0, 3000, 15)
    event = (np.arange(3000) >= 900) & (np.arange(3000) < 1200)
    with h5py.File(tmp_path / "set.h5", "w") as file:
        group = file.create_group("video_1")
        group["features"], group["gtscore"] = np.eye(2)[1 * event[picks]], 1.0 * event[picks]
        group["picks"], group["n_frames"], group["user_summary"] = picks, 3000, [event] * 3
        group["change_points"] = [(start, start + 299) for start in range(0, 3000, 300)]
    run(
        "evaluate",
        "dataset=h5",
        f"dataset.root={tmp_path / 'set.h5'}",
        f"summary={method}",
        f"protocol={protocol}",
        f"out={tmp_path}",
    )
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert metrics["baselines"]["human"]["f1"] == 1
    [clips] = json.loads((tmp_path / "predictions.json").read_text()).values()
    assert sum(end - start for start, end in clips) <= 450
    if protocol == "knapsack":
        assert all(start % 300 == 0 == end % 300 for start, end in clips)
    if method == "highlights":
        assert metrics["mean"]["f1"] > 0.5 and metrics["mean"]["kendall"] > 0.4


def test_absent_data_says_where_to_get_it(shared, tmp_path):
    assert "GT/NAME.mat" in refusal(
        "evaluate", "dataset=summe", f"dataset.root={tmp_path}", f"out={tmp_path}"
    )
    shutil.copy(shared / "tvsum/ydata-tvsum50.mat", tmp_path)
    assert "video/ID.mp4" in refusal(
        "evaluate", "dataset=tvsum", f"dataset.root={tmp_path}", f"out={tmp_path}"
    )
