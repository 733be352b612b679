"""The report, in a real browser."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.media import make, needs_ffmpeg
from vsum import Pipeline
from vsum.core.spans import Shot, Span
from vsum.core.transcript import Line
from vsum.encoders.specs import Backbone
from vsum.scenes.grouped import GroupedScenes
from vsum.scenes.titles import NumberedTitles

pytestmark = needs_ffmpeg
HOSTILE = '</script><img src=x onerror="document.title=1">{{7*7}}'


def analyse(path):
    small = Backbone("timm/mobilenetv3_large_100.ra_in1k")
    return Pipeline(scenes=GroupedScenes(3), titles=NumberedTitles(), backbone=small)(path)


def visit(browser, analysis, folder, width=1200):
    analysis.export(folder)
    page = browser.new_page(viewport={"width": width, "height": 800})
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on(
        "request",
        lambda request: request.url.startswith(("file:", "data:")) or problems.append(request.url),
    )
    page.goto((folder / "report.html").as_uri())
    return page, problems


def shown_time(page):
    return float(page.get_attribute("#tracks", "aria-valuenow"))


def test_everything_seeks_the_player_by_mouse_and_keyboard(browser, tmp_path):
    analysis = analyse(make(tmp_path / "a #1 ?%20é.mp4", frames=range(200)))
    analysis = replace(analysis, scenes=[replace(scene, title=HOSTILE) for scene in analysis.scenes])
    page, problems = visit(browser, analysis, tmp_path / "out")
    page.wait_for_function("original.readyState > 1")

    def at(seconds):
        page.wait_for_function(f"Math.abs(original.currentTime - {seconds}) < 0.03")

    page.click("[data-shot='4']")
    at(4)
    page.locator("[data-scene]").first.focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    at(analysis.scenes[1].start)
    page.click("#tracks")
    at(5)
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    at(1)
    page.locator(".map button").last.click()
    at(page.locator(".map button").last.get_attribute("data-time"))
    page.click("#show-summary")
    page.wait_for_function("summary.currentTime > 0.1")
    expect(page.locator("[data-scene]").first).to_contain_text(HOSTILE)
    assert page.title().startswith("a #1 ?%20é.mp4") and not problems


def test_an_unplayable_source_shows_keyframes_at_a_phones_width_with_2000_shots(browser, tmp_path):
    analysis = analyse(make(tmp_path / "a.avi", "-c:v mpeg4", range(2000)))
    shots = [
        Shot.of(analysis.footage.timeline, (frame, frame + 1), keyframe=frame) for frame in range(2000)
    ]
    page, problems = visit(browser, replace(analysis, shots=shots), tmp_path / "out", width=360)
    expect(page.locator("#still")).to_be_visible()
    expect(page.locator("#trouble")).to_contain_text("cannot play")
    expect(page.get_by_text("Importance")).to_be_visible()
    page.click("[data-shot='1900']")
    assert shown_time(page) == 95
    assert page.get_attribute("#still", "src") == page.get_attribute("[data-shot='1900'] img", "src")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360 and not problems


def test_playing_goes_on_through_jumps_and_switches(browser, tmp_path):
    analysis = analyse(make(tmp_path / "a.mp4", frames=range(600)))
    clips = [Span.of(analysis.footage.timeline, span) for span in [(20, 40), (400, 480)]]
    page, problems = visit(browser, replace(analysis, summary=clips), tmp_path / "out")
    page.wait_for_function("original.readyState > 1")
    page.keyboard.press("Space")
    page.locator("[data-scene]").last.click()
    assert page.evaluate("original.playbackRate = 1.5, original.volume = 0.3, !original.paused")
    page.click("#show-summary")
    assert page.evaluate("[summary.playbackRate, summary.volume, original.paused]") == [1.5, 0.3, True]
    # Just after the cut, and before any timeupdate has told of it.
    page.wait_for_function("summary.readyState > 1")
    time = page.evaluate(
        "summary.currentTime = 1.1, byId('show-original').click(), original.currentTime"
    )
    assert time == pytest.approx(20.1, abs=0.05) and not page.evaluate("original.paused")
    page.keyboard.press("Space")
    box = page.locator("#tracks").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 30)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 30)
    assert shown_time(page) == pytest.approx(15, abs=0.1) and not problems


def test_missing_videos_are_named_and_chapters_can_be_copied(browser, tmp_path):
    page, problems = visit(
        browser, analyse(make(tmp_path / "a.mp4", frames=range(200))), tmp_path / "out"
    )
    (tmp_path / "out/summary.mp4").unlink()
    page.reload()
    expect(page.locator("#trouble")).to_contain_text("summary.mp4 is missing")
    page.click("#show-summary")
    page.wait_for_function("!original.paused && clipAt(original.currentTime)")
    page.evaluate("navigator.clipboard.writeText = async (text) => (window.copied = text); 0")
    page.click("#copy")
    assert page.evaluate("copied").startswith("0:00 Scene")
    (tmp_path / "a.mp4").unlink()
    page.reload()
    expect(page.locator("#trouble")).to_contain_text("not found at ../a.mp4")
    assert not problems


def test_the_transcript_follows_seeks_and_is_searched(browser, tmp_path):
    lines = [Line(n / 10, (n + 1) / 10, HOSTILE if n == 70 else f"Sentence {n}.") for n in range(100)]
    analysis = replace(analyse(make(tmp_path / "a.mp4", frames=range(200))), transcript=lines)
    page, problems = visit(browser, analysis, tmp_path / "out")
    page.wait_for_function("original.readyState > 1")
    page.evaluate("original.currentTime = 9.05")
    expect(page.locator("[data-sentence][aria-current]")).to_contain_text("Sentence 90.")
    assert page.evaluate("transcript.scrollTop") > 1000
    page.fill("#find", "ONERROR")
    page.locator("[data-sentence]:visible").click()
    assert shown_time(page) == pytest.approx(7, abs=0.01) and not problems
