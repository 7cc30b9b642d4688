"""What a reader can press, tap or drag: pictures, sliders, quizzes and folded cells."""

import itertools
import json
import re

import pytest
from playwright.sync_api import expect

from tests.site import boxes
from tests.site.conftest import PAGES, PHONE, TEACHING_CHAPTERS, unfold

WITH_PICTURES = [name for name in PAGES if "reference" not in name]
LOW_LAPTOP = {"width": 1366, "height": 650}

# Open each picture in turn, measure it, and close it.
ENLARGE_EACH = """async pictures => {
    const results = [];
    for (const picture of pictures) {
        await picture.decode();
        picture.click();
        const enlarged = document.querySelector('dialog[open] img');
        await enlarged.decode();
        const box = enlarged.getBoundingClientRect(), frame = enlarged.parentElement;
        results.push({
            width: box.width,
            growth: box.width / picture.width,
            is_the_same: enlarged.src == picture.src,
            is_whole: box.bottom <= innerHeight && box.right <= innerWidth
                && frame.scrollHeight <= frame.clientHeight + 1,
        });
        enlarged.click();
    }
    return results;
}"""


def frames_of(explorer):
    return json.loads(explorer.get_attribute("data-frames"))


def stops_of(explorer, slider):
    """The stops of the first or the second slider, as the page stands."""
    earlier = explorer.locator(".cvh-value").all_text_contents()[:slider]
    values = [frame["values"] for frame in frames_of(explorer)]
    return list(dict.fromkeys(v[slider] for v in values if v[:slider] == earlier))


def drawn_width(picture):
    """The width in pixels at which 10-point text is 17 pixels high."""
    svg = re.search(r"width=%22([\d.]+)pt", picture.get_attribute("src"))
    if svg:
        return float(svg[1]) / 72 * 120
    return picture.evaluate("picture => picture.naturalWidth")


@pytest.mark.parametrize("name", WITH_PICTURES)
def test_every_picture_can_be_enlarged(name, page, site):
    page.goto(site + name)
    unfold(page)
    pictures = page.locator("article img")
    for slider in page.locator(".cvh-explorer input").all():
        slider.press("End")  # The frame on show must open, and not the first one.
    assert pictures.evaluate_all(ENLARGE_EACH)[0]["growth"] > 1.3

    page.set_viewport_size(LOW_LAPTOP)
    assert all(enlarged["is_whole"] for enlarged in pictures.evaluate_all(ENLARGE_EACH))

    page.set_viewport_size(PHONE)
    on_phone = pictures.evaluate_all(ENLARGE_EACH)
    for picture, enlarged in zip(pictures.all(), on_phone, strict=True):
        assert enlarged["is_the_same"] and enlarged["width"] >= drawn_width(picture) - 1
    assert page.faults == []


@pytest.mark.parametrize(
    "place", [".cell_output > ", ".cvh-explorer ", ".cvh-exhibit "]
)
def test_a_picture_opens_and_closes_by_mouse_touch_and_keyboard(place, page, site):
    page.goto(f"{site}book/statistics.html")
    button = page.locator(f"{place}.cvh-enlarge").first
    enlarged = page.locator("dialog img")
    button.click()
    enlarged.click()
    expect(enlarged).to_have_count(0)

    page.set_viewport_size(PHONE)
    button.tap()
    page.get_by_role("button", name="Close", exact=True).tap()
    expect(enlarged).to_have_count(0)

    button.press("Enter")
    expect(enlarged).to_be_visible()
    page.keyboard.press("Escape")
    expect(enlarged).to_have_count(0)
    expect(button).to_be_focused()


@pytest.mark.parametrize("name", TEACHING_CHAPTERS)
def test_a_dragged_slider_passes_its_stops_in_order(name, page, site):
    page.set_viewport_size(PHONE)
    page.goto(site + name)
    assert page.locator(".cvh-explorer input").count()
    for explorer in page.locator(".cvh-explorer").all():
        for n, slider in enumerate(explorer.locator("input").all()):
            slider.press("Home")
            slider.evaluate(
                "s => s.scrollIntoView({block: 'center', behavior: 'instant'})"
            )
            slider.evaluate(
                """slider => {
                    window.passed = [slider.ariaValueText];
                    slider.oninput = () => passed.push(slider.ariaValueText);
                }"""
            )
            track, stops = slider.bounding_box(), stops_of(explorer, n)
            assert track["width"] >= 90
            y = track["y"] + track["height"] / 2
            page.mouse.move(track["x"] + 5, y)
            page.mouse.down()
            page.mouse.move(track["x"] + track["width"], y, steps=3 * len(stops))
            page.mouse.up()
            assert page.evaluate("passed") == stops
            assert slider.bounding_box() == track


def check_explorer(explorer):
    """Step through every stop with the keyboard, and meet every frame."""
    frames = {tuple(frame["values"]): frame for frame in frames_of(explorer)}
    assert len({frame["image"] for frame in frames.values()}) > 1
    image, sliders = explorer.locator("img"), explorer.locator("input").all()
    room = explorer.bounding_box()["width"]
    assert image.bounding_box()["width"] == pytest.approx(
        min(room, drawn_width(image)), abs=1
    )

    def step_through(n):
        sliders[n].press("Home")
        for _ in stops_of(explorer, n):
            if n + 1 < len(sliders):
                step_through(n + 1)
            else:
                values = explorer.locator(".cvh-value").all_text_contents()
                frame = frames.pop(tuple(values))
                shown = image.evaluate("i => i.decode().then(() => [i.src, i.alt])")
                assert shown == [frame["image"], frame["caption"]]
                expect(explorer.locator(".cvh-caption")).to_have_text(frame["caption"])
            sliders[n].press("ArrowRight")

    step_through(0)
    assert list(frames) == []


def check_exercise(exercise):
    """The box accepts what the solution prints, and recognizes each mistake."""
    box = exercise.locator(".cvh-box")
    printed = exercise.locator(".cvh-printed").text_content()
    result = re.findall(r"-?\d[\d.]*", printed)[-1]
    expect(boxes.answer(box, result)).to_contain_text("✓ Right.")
    for wrong, _ in boxes.key_of(box)["mistakes"]:
        boxes.answer(box, f"{wrong:.6f}")
        expect(box).to_have_attribute("data-verdict", "mistake")


@pytest.mark.parametrize("name", TEACHING_CHAPTERS)
def test_explorers_boxes_quizzes_and_folded_cells_answer_the_keyboard(name, page, site):
    page.goto(site + name)
    explorers = page.locator(".cvh-explorer").all()
    answers = page.locator(".cvh-quiz details").all()
    assert explorers and answers
    for explorer in explorers:
        check_explorer(explorer)
    for exercise in page.locator(".tag_exercise").all():
        check_exercise(exercise)
    for answer in answers:
        expect(answer.locator("p")).to_be_hidden()
        answer.locator("summary").press("Enter")
        expect(answer.locator("p")).to_be_visible()
        expect(answer.locator("p")).to_have_text(
            re.compile(r"(✓ Right|✗ Wrong)\. .{15}")
        )
    for cells, label in [
        (".tag_experiment", "Show the experiment's code"),
        (".tag_hide-input:not(.tag_experiment)", "Show the code"),
    ]:
        for cell in page.locator(cells).all():
            bar = cell.locator("summary").first
            assert bar.inner_text() == label
            expect(cell.locator(".cell_input")).to_be_hidden()
            bar.press("Enter")
            expect(cell.locator(".cell_input")).to_be_visible()
    assert page.faults == []


def test_the_second_slider_keeps_its_value_or_takes_the_nearest(page, site):
    page.goto(site + next(name for name in TEACHING_CHAPTERS if "k-fold" in name))
    explorer = page.locator(".cvh-explorer:has(label + label)").first
    first, second = explorer.locator("input").all()
    value = explorer.locator(".cvh-value").last
    for from_end in 0, 1:
        first.press("End")
        stops = stops_of(explorer, 1)
        position = len(stops) - 1 - from_end
        second.fill(str(position))
        first.press("Home")
        fewer = stops_of(explorer, 1)
        assert len(fewer) < position
        kept = stops[position] in fewer
        expect(value).to_have_text(stops[position] if kept else fewer[-1])

    second.fill("1")
    first.press("End")
    expect(value).to_have_text(fewer[1])


def test_sliders_and_picture_are_as_they_were_left_after_back(page, site):
    page.goto(site + next(name for name in TEACHING_CHAPTERS if "k-fold" in name))
    explorer = page.locator(".cvh-explorer:has(label + label)").first
    for slider in explorer.locator("input").all():
        slider.press("End")
    page.goto(site + TEACHING_CHAPTERS[0])
    page.go_back()
    last = frames_of(explorer)[-1]
    expect(explorer.locator(".cvh-caption")).to_have_text(last["caption"])
    expect(explorer.locator(".cvh-value")).to_have_text(last["values"])
    for slider in explorer.locator("input").all():
        expect(slider).to_have_value(slider.get_attribute("max"))


def test_right_answers_vary_within_and_between_quizzes(built):
    patterns = []
    for name in TEACHING_CHAPTERS:
        answers = re.findall(
            r'<details name="(\w+)" class="cvh-(\w+)"',
            (built / name).read_text("utf-8"),
        )
        pattern = tuple(
            [verdict for _, verdict in question].index("right")
            for _, question in itertools.groupby(answers, key=lambda answer: answer[0])
        )
        assert len(set(pattern)) > 1, name
        patterns.append(pattern)
    assert len(set(patterns)) > len(patterns) / 2
