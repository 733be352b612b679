"""The report, in a real browser."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.media import make, needs_ffmpeg
from vsum import Pipeline
from vsum.core.spans import Shot
from vsum.encoders.specs import Backbone
from vsum.scenes.grouped import GroupedScenes
from vsum.scenes.titles import NumberedTitles

pytestmark = needs_ffmpeg
HOSTILE = '</script><img src=x onerror="document.title=1">{{7*7}}'


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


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
    at(analysis.semantic_map[-1][0] / 20)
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
    page.click("[data-shot='1900']")
    assert shown_time(page) == 95
    assert page.get_attribute("#still", "src") == page.get_attribute("[data-shot='1900'] img", "src")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360 and not problems
