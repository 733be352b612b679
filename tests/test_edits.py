"""edits.json, and the editor that writes it."""

import json
import re
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.conftest import LIGHT, refusal, run
from tests.media import make, needs_ffmpeg, numbers
from vsum import Analysis
from vsum.core.transcript import Line
from vsum.media.subtitles import format_subtitles

EDITS = {
    "titles": [{"at": 13, "title": "The duel"}],
    "splits": [12],
    "joins": [23],
    "keep": [[29, 31]],
    "drop": [[0, 14]],
}


@pytest.mark.parametrize("method", ["highlights", "uniform", "paper"])
def test_edits_hold_for_any_method_and_can_be_taken_back(method, toys, tmp_path):
    def infer(seconds):
        run(
            "infer",
            toys.film,
            *LIGHT,
            f"summary={method}",
            f"summary.seconds={seconds}",
            "scenes.count=4",
            "render=false",
            f"out={tmp_path}",
        )
        return Analysis.read(folder / "analysis.json")

    folder = tmp_path / "shapes"
    first = infer(10)
    (folder / "edits.json").write_text(json.dumps(EDITS))
    for seconds, analysis in (
        (10, Analysis.load(folder / "analysis.json")),
        (10, infer(10)),
        (15, infer(15)),
    ):
        assert [scene.start for scene in analysis.scenes] == [0, 8, 12, 16] and analysis.scenes[
            2
        ].title == "The duel"
        assert analysis.summary[0].start >= 14 and any(
            c.start <= 29 and c.end >= 31 for c in analysis.summary
        )
        assert 0.95 * seconds <= sum(clip.duration for clip in analysis.summary) <= seconds + 1e-5
    first.export(folder, "csv")
    assert "The duel" in (folder / "scenes.csv").read_text()
    (folder / "edits.json").unlink()
    assert infer(10) == first and not (folder / "outdated/analysis.json").exists()


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ({"keep": [[0, 20]]}, "keep asks for 20 s"),
        ({"keep": [[1, 3]], "drop": [[2, 9]]}, "keep [1, 3] overlaps drop [2, 9]"),
        ({"drop": [[0, 99]]}, "drop leaves nothing"),
        ({"splits": [400]}, "splits names 400 s"),
        ({"keeps": []}, "keeps"),
    ],
)
def test_an_edit_that_cannot_hold_is_named(edits, cause, toys, tmp_path):
    infer = ["infer", toys.film, *LIGHT, "render=false", f"out={tmp_path}"]
    run(*infer)
    (tmp_path / "shapes/edits.json").write_text(json.dumps(edits))
    assert cause in refusal(*infer)


@contextmanager
def editor(folder):
    command = [sys.executable, "-c", "import vsum.cli; vsum.cli.main('edit')", folder, "browser=false"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


@needs_ffmpeg
def test_editing_in_a_browser(browser, tmp_path):
    video, folder = make(tmp_path / "a.avi", "-c:v mpeg4 -q:v 2", range(600)), tmp_path / "a"
    (tmp_path / "a.srt").write_text(
        format_subtitles([Line(25, 26.5, "The first line."), Line(28, 29, "The other.")], "srt")
    )
    run("infer", video, *LIGHT, "scenes.count=2", "summary.seconds=10", f"out={tmp_path}")

    def saved(action):
        page.evaluate("tell('')")
        action()
        expect(page.locator("#status")).to_have_text("Saved.")
        return Analysis.load(folder / "analysis.json")

    def drag(handle, seconds):
        page.locator(handle).first.hover()
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] * seconds / 30, box["y"] + 20)
        page.mouse.up()

    def rename():
        page.locator("[data-title]").first.fill("<b>Mine</b>")
        page.keyboard.press("Enter")

    def holds(analysis, second):
        return any(clip.start <= second < clip.end for clip in analysis.summary)

    with editor(folder) as address:
        page, problems = browser.new_page(viewport={"width": 1200, "height": 1400}, bypass_csp=True), []
        page.on("pageerror", lambda error: problems.append(error))
        page.goto(address)
        page.wait_for_function("original.videoWidth > 0")  # a preview copy, as this codec does not play
        box = page.locator("#tracks").bounding_box()
        assert saved(rename).scenes[0].title == "<b>Mine</b>"
        scenes = saved(lambda: drag("[data-boundary]", 7.5)).scenes
        assert (scenes[0].title, scenes[1].start) == ("<b>Mine</b>", pytest.approx(7.5, abs=0.1))
        page.evaluate("seek(20)")
        assert len(saved(lambda: page.click("#split")).scenes) == 3
        assert len(saved(lambda: page.click("#join")).scenes) == 2
        assert holds(saved(lambda: page.click("#add")), 21)
        assert not holds(saved(lambda: page.click("#remove")), 21)
        assert holds(saved(lambda: page.click("#undo")), 21)
        assert holds(saved(lambda: page.click("[data-pick='0']")), 26)
        before = saved(lambda: page.click("[data-strike='0']"))
        assert not holds(before, 26)
        first = before.summary[0]
        last = saved(lambda: drag("[data-edge='1']", first.end - 0.5))
        assert not holds(last, first.end - 0.2)
        page.click("#show-summary")
        page.wait_for_function("!original.paused && clipAt(original.currentTime)")
        page.click("#render")
        expect(page.locator("#status")).to_contain_text("Rendered", timeout=30_000)
    assert numbers(folder / "summary.mp4") == [
        frame for clip in last.summary for frame in range(*clip.frames)
    ]
    assert "&lt;b&gt;Mine" in (folder / "report.html").read_text() and not problems


def test_the_server_answers_only_its_own_page(toys, tmp_path):
    run("infer", toys.film, *LIGHT, "render=false", f"out={tmp_path}")

    def status(url, body=None, **headers):
        request = urllib.request.Request(url, body, headers, method="PUT" if body else "GET")
        try:
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).status
        except urllib.error.HTTPError as error:
            return error.code

    with editor(tmp_path / "shapes") as address:
        assert (
            address.startswith("http://127.0.0.1:")
            and status(address) == status(f"{address}video") == 200
        )
        assert status(f"{address}analysis.json") == status(address.rsplit("/", 2)[0] + "/video") == 404
        assert status(address, Host="other.example") == 400
        assert status(f"{address}video", **{"Sec-Fetch-Site": "cross-site"}) == 403
        assert status(f"{address}edits", b'{"splits": [3]}', Origin="http://other.example") == 403
        assert status(f"{address}edits", b'{"keep": [[0, 30]]}') == 400
    assert not (tmp_path / "shapes/edits.json").exists()
