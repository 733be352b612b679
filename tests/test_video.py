"""Every kind of file gives the frames it claims, upright, in colour and in step with its sound."""

import json
import os
import shutil
import socket
import subprocess
import sys

import av
import numpy as np
import pytest

from tests.conftest import LIGHT, refusal, run
from tests.media import corner, ffmpeg, make, needs_ffmpeg, number_of, numbers, pictures, probe, sound
from vsum import Analysis, Pipeline, VsumError
from vsum.data.toy import write_video
from vsum.media.clips import DecordReader, PyAVReader, Sampling
from vsum.media.index import read_index
from vsum.media.source import Video
from vsum.media.write import write_clips

pytestmark = needs_ffmpeg
TONE = "-f lavfi -i sine=440:d=3"
KINDS = {
    "plain.mp4": {},
    "open_groups.mp4": {"options": "-x264-params open-gop=1:scenecut=0:b-adapt=0", "frames": range(300)},
    "hevc.mp4": {"options": "-c:v libx265 -x265-params log-level=none", "frames": range(300)},
    "vp9.webm": {"options": "-deadline realtime"},
    "long_mpeg2.mpg": {"options": "-c:v mpeg2video -bf 2 -q:v 2", "rate": "25", "frames": range(300)},
    "transport.ts": {"options": "-c:v libx264", "frames": range(300)},
    "reordered.avi": {"options": "-c:v libx264"},
    "variable.mkv": {"options": "-vf setpts=N*N/1200/TB+N/20/TB -fps_mode vfr"},
    "film_rate.mp4": {"rate": "24000/1001"},
    "late.mp4": {"options": "-output_ts_offset 10"},
    "anamorphic.mp4": {"options": "-vf scale=120:96,setsar=4/3"},
    "odd.mkv": {"options": "-vf scale=161:97,setsar=1 -pix_fmt yuv444p"},
    "interlaced.mp4": {"options": "-vf setfield=tff -flags +ildct+ilme"},
    "ten_bit.mp4": {"options": "-pix_fmt yuv420p10le"},
    "full_range.avi": {"options": "-c:v mjpeg -pix_fmt yuvj422p -q:v 2"},
    "bt709.mp4": {"options": "-vf scale=out_color_matrix=bt709 -colorspace bt709"},
    "high_definition.mp4": {"options": "-vf scale=1280:768:out_color_matrix=bt709 -preset ultrafast"},
    "surround.mp4": {"inputs": TONE, "options": "-ac 6"},
    "two_sounds.mkv": {"inputs": f"{TONE} {TONE}", "options": "-map 0 -map 1 -map 2"},
    "two_pictures.mkv": {
        "inputs": "-f lavfi -i color=s=32x32:d=1",
        "options": "-map 1 -map 0 -disposition:v:0 0 -disposition:v:1 default",
    },
    "no_duration.mkv": {"options": "-live 1"},
}


def check(path, expected, tmp_path):
    footage = Pipeline().open(path)
    assert footage.timeline.frames == len(expected) and not footage.damaged
    assert footage.video.width / footage.video.height == pytest.approx(160 / 96, abs=0.02)
    last = len(expected)
    wanted = [0, 1, 13, last // 2, last - 2, last - 1]
    read = list(footage.pictures(wanted, (160, 96)))
    assert [number_of(picture) for picture in read] == [expected[frame] for frame in wanted]

    clips = [(3, 9), (last - 14, last)]
    out = write_clips(footage.video, footage.index, clips, tmp_path / "out.mp4", 1920)
    shown = pictures(out)
    assert [number_of(picture) for picture in shown] == [*expected[3:9], *expected[-14:]]
    assert np.abs(np.array([corner(read[0]), corner(shown[0])]) - (200, 30, 30)).max() < 10
    streams = probe(out)["streams"]
    assert [s["codec_name"] for s in streams] == ["h264", "aac"][: 1 + footage.video.has_audio]
    for stream in streams:
        assert float(stream["duration"]) == pytest.approx(
            sum(map(footage.timeline.seconds, clips)), abs=0.003
        )
    return footage


@pytest.mark.parametrize("name", KINDS)
def test_kind_of_file(name, tmp_path):
    expected = list(KINDS[name].get("frames", range(60)))
    footage = check(make(tmp_path / name, **KINDS[name]), expected, tmp_path)
    if name != "two_pictures.mkv":
        assert [shot.start_frame for shot in footage.shots] == expected[::20]


def test_edit_list_hides_frames(tmp_path):
    ffmpeg("-ss", 0.85, "-i", make(tmp_path / "whole.mp4"), "-c", "copy", tmp_path / "trimmed.mp4")
    check(tmp_path / "trimmed.mp4", list(range(17, 60)), tmp_path)


def test_joined_recordings_that_change_size_and_restart_their_clock(tmp_path):
    first = make(tmp_path / "a.ts", "-c:v libx264", range(40))
    second = make(tmp_path / "b.ts", "-c:v libx264 -vf scale=320:192", range(40, 80))
    (tmp_path / "joined.ts").write_bytes(first.read_bytes() + second.read_bytes())
    assert check(tmp_path / "joined.ts", list(range(80)), tmp_path).timeline.duration == pytest.approx(4)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirrored", [False, True])
def test_rotation_and_mirroring(degrees, mirrored, tmp_path):
    from tests.media import numbered

    with av.open(tmp_path / "turned.mp4", "w") as output:
        stream = output.add_stream("libx264", 20)
        stream.set_display_rotation(degrees, hflip=mirrored)
        for number in range(40):
            stored = np.rot90(numbered(number)[:, :: -1 if mirrored else 1], -degrees // 90).copy()
            if not number:
                stream.height, stream.width = stored.shape[:2]
            output.mux(stream.encode(av.VideoFrame.from_ndarray(stored)))
        output.mux(stream.encode(None))
    check(tmp_path / "turned.mp4", list(range(40)), tmp_path)


@pytest.mark.parametrize(("name", "lead"), [("a.mp4", 0), ("a.mkv", 0.5), ("a.ts", 0.5)])
def test_sound_stays_in_step_and_joins_do_not_click(name, lead, tmp_path):
    # The tone sounds during every odd second of the picture, which starts `lead` after the sound.
    tone = f"-f lavfi -i aevalsrc=0.5*sin(2*PI*333*t)*mod(floor(t+2-{lead})\\,2):d=31:s=44100"
    options = f"-c:v libx264 -c:a aac -vf setpts=PTS+{lead}/TB -fps_mode passthrough"
    footage = Pipeline().open(make(tmp_path / name, options, range(600), inputs=tone))
    heard = sound(
        write_clips(footage.video, footage.index, [(330, 350), (510, 533)], tmp_path / "o.mp4", 1920)
    )
    loud = np.abs(heard[: 215 * 480]).reshape(-1, 480).max(axis=1) > 0.15
    changes = (np.flatnonzero(np.diff(loud)) + 1) / 100
    assert changes == pytest.approx([0.5, 1.5], abs=0.021)
    assert np.abs(np.diff(heard[47_000:49_000])).max() < 0.04


@pytest.mark.parametrize("offset", [14_400, 1.6])
def test_picture_and_sound_go_straight_on_where_the_clock_jumps(offset, tmp_path):
    parts = [
        make(
            tmp_path / f"{at}.ts",
            f"-c:v libx264 -c:a mp2 -output_ts_offset {at}",
            frames,
            inputs=f"-f lavfi -i {heard}",
        )
        for at, frames, heard in ((0, range(40), "aevalsrc=0:d=2"), (offset, range(40, 80), "sine=d=2"))
    ]
    (tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    footage = check(tmp_path / "joined.ts", list(range(80)), tmp_path)
    heard = sound(write_clips(footage.video, footage.index, [(0, 80)], tmp_path / "o.mp4", 1920))
    assert footage.timeline.duration == pytest.approx(4)
    assert np.flatnonzero(np.abs(heard) > 0.03)[[0, -1]] / 48_000 == pytest.approx([2, 4], abs=0.08)


def test_a_track_with_one_large_picture_is_not_the_video(tmp_path):
    options = "-map 1 -map 0 -disposition:v:0 default -disposition:v:1 0"
    check(
        make(tmp_path / "a.mkv", options, inputs="-f lavfi -i color=s=640x480:d=0.04"),
        list(range(60)),
        tmp_path,
    )


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_one_still_over_a_long_sound_is_a_recording_of_that_sound(name, tmp_path):
    video = Pipeline()(make(tmp_path / name, frames=[0], inputs="-f lavfi -i sine=d=12"), "shots").video
    assert (video.width, video.duration) == (0, pytest.approx(12, abs=0.1))


def test_a_summarys_clips_are_equally_loud_and_surround_does_not_clip(tmp_path):
    wave = "sin(2*PI*300*t)*if(lt(t\\,1.5)\\,0.9\\,0.05)"
    path = make(
        tmp_path / "a.mkv", "-c:a flac", inputs=f"-f lavfi -i aevalsrc={'|'.join([wave] * 6)}:c=5.1:d=3"
    )
    footage = Pipeline().open(path)
    plain, level = (
        sound(
            write_clips(
                footage.video, footage.index, [(0, 20), (40, 60)], tmp_path / "o.mp4", 1920, level
            )
        )
        for level in (False, True)
    )
    loud = plain[4800:43_200]
    assert np.abs(loud).max() / loud.std() == pytest.approx(2**0.5, abs=0.05)  # still a sine
    assert level[4800:43_200].std() == pytest.approx(level[52_800:91_200].std(), rel=0.05)


def test_hours_at_a_film_rate_do_not_drift(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "color=s=16x16:r=24000/1001", "-frames:v", 2400, tmp_path / "part.mp4")
    ffmpeg("-stream_loop", 71, "-i", tmp_path / "part.mp4", "-c", "copy", tmp_path / "long.mp4")
    timeline = read_index(Video.open(tmp_path / "long.mp4")).timeline
    assert np.abs(timeline.times - np.arange(172_801) * 1001 / 24000).max() < 1e-6


@pytest.mark.parametrize("frames", [1, 2, 50])
def test_one_frame_one_shot_all_black(frames, tmp_path):
    write_video(tmp_path / "black.mp4", np.zeros((frames, 48, 64, 3), np.uint8), 25)
    run("infer", tmp_path / "black.mp4", *LIGHT, f"out={tmp_path}", "export=all")
    analysis = Analysis.load(tmp_path / "black/analysis.json")
    assert [span.frames for span in analysis.shots + analysis.scenes] == [(0, frames)] * 2
    assert len(pictures(tmp_path / "black/summary.mp4")) == max(1, int(0.15 * frames))


def test_damage_is_skipped_and_recorded(tmp_path):
    path = make(tmp_path / "hurt.mp4", "-bf 0", range(200))
    with av.open(path) as container:
        hurt = [(p.pos, p.size) for p in container.demux(video=0)][100:104]
    with path.open("r+b") as file:
        for position, size in hurt:
            file.seek(position)
            file.write(b"\xff" * size)
    run("infer", path, *LIGHT, f"out={tmp_path}", "summary.ratio=1")
    analysis = Analysis.load(tmp_path / "hurt/analysis.json")
    assert analysis.damaged and all(4.8 < span.start < 5.7 for span in analysis.damaged)
    assert analysis.video.duration == pytest.approx(10)
    assert numbers(tmp_path / "hurt/summary.mp4")[-80:] == list(range(120, 200))


def cut_off(path, options=""):
    whole = make(path, options, range(200)).read_bytes()
    path.write_bytes(whole[: len(whole) * 2 // 3])


BAD = {
    "missing.mp4": (lambda path: None, "no such file"),
    "empty.mp4": (lambda path: path.touch(), "empty"),
    "page.mp4": (lambda path: path.write_text("<!doctype html><html>Sign in</html>"), "web page"),
    "notes.txt": (lambda path: path.write_text("words\n" * 500), "not a video"),
    "no_index.mp4": (cut_off, "cut off"),
    "streamable.mp4": (lambda path: cut_off(path, "-movflags faststart"), "cut off"),
    "half.mkv": (cut_off, "cut off"),
    "days.mkv": (lambda path: make(path, frames=range(30), rate="1/3600"), "24 hours"),
    "huge.y4m": (
        lambda path: path.write_bytes(b"YUV4MPEG2 W16000 H16000 F25:1 C420\nFRAME\n" + bytes(99)),
        "8192",
    ),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_file_gets_one_line(name, tmp_path):
    create, cause = BAD[name]
    create(tmp_path / name)
    message = refusal("infer", tmp_path / name, "task=shots", f"out={tmp_path / 'out'}")
    assert cause in message.partition(name)[2]
    assert not (tmp_path / "out").exists()


def test_a_playlist_never_reaches_the_network(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        (tmp_path / "list.m3u8").write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n"
        )
        with pytest.raises(VsumError, match="not a video"):
            Video.open(tmp_path / "list.m3u8")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    "name", ["plain.mp4", "open_groups.mp4", "late.mp4", "variable.mkv", "transport.ts"]
)
def test_decord_gives_the_frames_that_pyav_gives(name, tmp_path):
    pytest.importorskip("decord")
    path = make(tmp_path / name, **KINDS[name])
    ours, theirs = (
        [number_of(f) for f in read(path, Sampling(6), 160)] for read in (PyAVReader(), DecordReader())
    )
    assert ours == theirs == sorted(set(ours))


def test_real_awkward_files(shared, tmp_path):
    shutil.copytree(shared / "awkward", tmp_path / "in")
    run("infer", tmp_path / "in", *LIGHT, f"out={tmp_path}")
    for name, truth in json.loads((shared / "awkward/truth.json").read_text()).items():
        folder = tmp_path / name.rpartition(".")[0]
        analysis = Analysis.load(folder / "analysis.json")
        video = analysis.video
        assert (video.frames, video.width, video.height) == (
            truth["frames"],
            truth["display_width"],
            truth["display_height"],
        )
        assert video.duration == pytest.approx(truth["duration"], abs=0.002)
        assert len(probe(folder / "summary.mp4")["streams"]) == 1 + truth["has_audio"]
        frames = [frame for clip in analysis.summary for frame in range(*clip.frames)]
        ours, theirs = (
            pictures(folder / "summary.mp4", (32, 32)),
            pictures(shared / "awkward" / name, (32, 32))[frames],
        )
        assert len(ours) == len(frames)
        # HDR is tone-mapped here and not by the second reader, so only the shapes can agree.
        same = (
            np.array_equal(ours, theirs)
            or np.corrcoef(ours.mean(-1).ravel(), theirs.mean(-1).ravel())[0, 1] > 0.85
        )
        assert same, name


@pytest.mark.parametrize(
    ("transfer", "grey", "white"), [("smpte2084", 0.38, 0.58), ("arib-std-b67", 0.38, 0.75)]
)
def test_hdr_keeps_its_grey_and_its_highlights(transfer, grey, white, tmp_path):
    # ITU-R BT.2408's signal levels for an 18% grey card and for white, then a brighter highlight.
    levels = f"64+876*if(lt(X\\,32)\\,{grey}\\,if(lt(X\\,64)\\,{white}\\,{white}+0.1))"
    source = f"nullsrc=s=96x32:d=0.2,format=yuv420p10le,geq=lum={levels}:cb=512:cr=512"
    tags = f"-color_trc {transfer} -color_primaries bt2020 -colorspace bt2020nc"
    ffmpeg("-f", "lavfi", "-i", source, *tags.split(), tmp_path / "hdr.mp4")
    footage = Pipeline().open(tmp_path / "hdr.mp4")
    summary = write_clips(footage.video, footage.index, [(0, 3)], tmp_path / "out.mp4", 1920)
    for picture in (next(footage.pictures([0], (96, 32))), pictures(summary, (96, 32))[0]):
        card, paper, highlight = picture[16, 16::32].astype(int)
        assert np.abs(card - 104).max() < 6 and 185 < paper.min() < highlight.min() - 15 < 235
    assert probe(summary)["streams"][0]["color_transfer"] == "bt709"


@pytest.mark.parametrize("name", ["hurt.mkv", "hurt.ts"])
def test_packets_that_the_container_lost_are_recorded(name, tmp_path):
    path = make(tmp_path / name, "-c:v libx264 -crf 5", range(600))
    content = bytearray(path.read_bytes())
    start, size = len(content) // 2, len(content) // 10
    content[start : start + size] = bytes(size)
    path.write_bytes(content)
    analysis = Pipeline()(path, "shots")
    assert analysis.video.duration == pytest.approx(30) and analysis.video.frames < 600
    assert sum(span.duration for span in analysis.damaged) > 2
    assert all(13 < span.start < 21 for span in analysis.damaged)


@pytest.mark.parametrize(
    ("source", "frames", "limit"),
    [("s=8704x8192", 1, "8192×8192"), ("s=32x32:r=1/3600", 30, "24 hours")],
)
def test_a_video_past_a_limit_is_refused_under_a_cap_on_memory_and_time(source, frames, limit, tmp_path):
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        f"color={source}",
        "-frames:v",
        frames,
        "-preset",
        "ultrafast",
        tmp_path / "a.mkv",
    )
    capped = "import resource as r, vsum.cli as c; r.setrlimit(r.RLIMIT_DATA, (2**30, 2**30)); c.main()"
    done = subprocess.run(
        [sys.executable, "-c", capped, "infer", "a.mkv"],
        cwd=tmp_path,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and limit in done.stderr
