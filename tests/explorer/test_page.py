"""The page in a real Chromium, used as a student would use it."""

import re
import shlex
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect


@pytest.fixture
def visit(browser, server):
    """Opens a link. The page must raise no error, and ask no other server for anything."""
    contexts, faults = [], []

    def opened(link="", **settings):
        contexts.append(browser.new_context(**settings))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda one: server.address[:-1] in one.url or faults.append(one.url))
        page.goto(f"{server.address}#{link}")
        return settled(page)

    yield opened
    for context in contexts:
        context.close()
    assert not faults


def settled(page):
    expect(page.locator(".vcdim")).to_have_attribute("aria-busy", "false")
    return page


def point(page, letter):
    return page.get_by_role("button", name=f"Point {letter} ")


def middle_of(page, letter):
    box = point(page, letter).locator(".vc-reach").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settled(page)


def type_class(page, text):
    page.get_by_label("Name or formula").fill(text)
    page.keyboard.press("Enter")
    settled(page)


def text_of(page, name):
    return settled(page).locator(f".vc-{name}").inner_text()


def marked(page, mark):
    tiles = settled(page).locator(f'.vc-tiles [data-mark="{mark}"]')
    return tiles.evaluate_all("tiles => tiles.map(tile => tile.dataset.labels)")


def drawn_labels(page):
    """The labels that the member in the large picture gives, by the browser's own geometry."""
    return settled(page).evaluate("""() => {
        const member = document.querySelector(".vc-member");
        return [...document.querySelectorAll(".vc-point")].map((dot) => {
            const into = member.getCTM().inverse().multiply(dot.getCTM());
            return member.isPointInFill({ x: into.e, y: into.f }) ? "+" : "-";
        }).join("");
    }""")


def test_a_drag_makes_four_points_stop_being_shattered_by_rectangles(visit):
    page = visit()
    assert "These 4 points are shattered." in text_of(page, "verdict")
    assert (len(marked(page, "possible")), drawn_labels(page)) == (16, "++-+")
    (x, y), (_, level) = middle_of(page, "C"), middle_of(page, "B")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, level, steps=12)
    expect(page.locator(".vc-verdict")).to_contain_text("not shattered")  # while it is still held
    page.mouse.up()
    assert "some other set of 4 is shattered" in text_of(page, "verdict")
    assert marked(page, "impossible") == ["++--", "-+-+", "++-+"]
    assert [text_of(page, name) for name in ("count", "growth", "all")] == ["13", "16", "16"]
    assert re.search(
        "No rectangle holds (A and B|B and D) but leaves out C", text_of(page, "finding")
    )
    expect(page.locator(".vc-in-obstacle")).to_have_count(3)
    expect(page.locator(".vc-member")).to_have_count(0)
    press(page, "Largest shattered set")
    assert "The VC dimension is 4" in text_of(page, "verdict")
    press(page, "Play the adversary")
    assert "You win" in text_of(page, "remark")


def test_labels_are_flipped_loaded_and_picked_by_the_adversary(visit):
    page = visit("class=halfspaces:2")
    page.mouse.click(*middle_of(page, "A"))
    assert "No half-plane holds B and D but leaves out A and C" in text_of(page, "finding")
    page.mouse.click(*middle_of(page, "C"))
    assert drawn_labels(page) == "-+++"
    page.locator('[data-labels="+---"]').click()
    assert drawn_labels(page) == "+---"
    for labels in "+-+-", "-+-+", "+-+-":
        press(page, "Play the adversary")
        expect(page.locator(".vc-tiles [aria-pressed=true]")).to_have_attribute(
            "data-labels", labels
        )
    assert "the VC dimension is below 4" in text_of(page, "verdict")


def test_the_small_pictures_show_their_members(visit):
    page = visit("class=intervals&points=-4;0;4")
    expect(page.locator(".vc-sheet")).to_have_attribute("data-complete", "true")
    # Above each point, a tile is tinted blue where its member holds the point.
    seen = page.evaluate("""() => {
        const canvas = document.querySelector("canvas"), whole = canvas.getBoundingClientRect();
        return [...document.querySelectorAll('.vc-tiles [data-mark="possible"]')].map((tile) => {
            const box = tile.getBoundingClientRect();
            return [0.15, 0.5, 0.85].map((share) => {
                const x = box.x - whole.x + share * box.width, y = box.y - whole.y + 6;
                const [red, , blue] = canvas.getContext("2d").getImageData(x, y, 1, 1).data;
                return blue > red ? "+" : "-";
            }).join("");
        });
    }""")
    assert seen == marked(page, "possible") == ["---", "+--", "-+-", "--+", "++-", "-++", "+++"]


def test_a_good_and_a_bad_formula_are_typed(visit):
    page = visit()
    type_class(page, "y >= a*x^2 + b*x + c")
    assert (text_of(page, "count"), drawn_labels(page)) == ("15", "++-+")
    type_class(page, "{y >= a*tan(x)}")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("character 9.*tan"))
    assert text_of(page, "count") == "15"
    type_class(page, "{y > a*x^2 + b + 1}")
    expect(page.get_by_role("alert")).to_be_hidden()
    page.wait_for_url(re.compile(r"b%20\+%201"))
    marks = marked(page, "possible")
    page.reload()
    expect(page.get_by_label("Name or formula")).to_have_value("{y > a*x^2 + b + 1}")
    assert marked(page, "possible") == marks


def test_a_labeling_that_a_search_misses_is_not_found(visit):
    page = visit("class={sin(a*x) > 0}&points=-1;1&labels=+-")
    assert (marked(page, "not found"), marked(page, "impossible")) == (["++"], [])
    press(page, "Play the adversary")
    assert text_of(page, "finding").startswith("Not found.")
    assert "not known to be shattered" in text_of(page, "verdict")
    assert text_of(page, "count") == "3 to 4"


def test_a_link_brings_the_whole_page_back(visit):
    page = visit()
    page.get_by_label("Class", exact=True).select_option(label="Two lines")
    settled(page).locator(".vc-board").click(position={"x": 120, "y": 90})
    page.mouse.click(*middle_of(page, "B"))
    press(page, "Growth and samples")
    page.get_by_label("Gap allowed").press("ArrowLeft")
    page.wait_for_url(re.compile("epsilon=0.09"))
    second_view = text_of(page, "guarantee")
    page.reload()
    assert text_of(page, "guarantee") == second_view
    assert "within 9% of its true error" in second_view
    press(page, "Shattering")
    page.wait_for_url(re.compile("view=shattering"))
    other = visit(page.url.partition("#")[2])
    assert drawn_labels(other) == drawn_labels(page) == "+--+-"
    assert other.locator(".vc-board").inner_html() == page.locator(".vc-board").inner_html()


def test_the_sliders_give_the_sample_size_of_the_command(visit, cli):
    page = visit("class=halfspaces:2&view=growth")
    assert text_of(page, "best") == "1,733"
    page.get_by_label("Gap allowed").fill("4")
    page.get_by_label("Chance of failure").press("Home")
    command = shlex.split(settled(page).locator("footer code").inner_text())[1:]
    assert command == ["sample-size", "halfspaces:2", "--epsilon", "0.05", "--delta", "0.0001"]
    result = cli(*command, "--json").json
    assert text_of(page, "best") == f"{result['samples']:,}"
    assert text_of(page, "published") == f"{result['published']:,}"
    page.get_by_label("Class", exact=True).select_option(label="Convex sets")
    assert "No number of samples" in text_of(page, "promise")


def test_the_saved_points_give_the_command_the_same_answer(visit, cli, tmp_path, monkeypatch):
    page = visit("class=discs&points=0,0;1/3,2;2,0.5;1,0.75;4,4&labels=+++--")
    monkeypatch.chdir(tmp_path)
    for name in "Save points.csv", "Save picture":
        with page.expect_download() as saving:
            press(page, name)
        saving.value.save_as(tmp_path / saving.value.suggested_filename)
    result = cli(*shlex.split(page.locator("footer code").inner_text())[1:], "--json").json
    assert (str(result["lower"]), result["obstacle"]) == (text_of(page, "count"), [0, 1, 2, 3])
    picture = ElementTree.parse("picture.svg").getroot()
    assert picture.tag == "{http://www.w3.org/2000/svg}svg"
    assert "No disc holds A, B and C but leaves out D" in picture[0].text
    assert len(picture.findall(".//*[@role='button']")) == 5


def test_a_keyboard_is_enough(visit):
    page = visit("class=intervals&points=-1;0;4&window=-5,5&labels=++-")
    page.get_by_role("button", name="Play the adversary").focus()
    for key in "Tab", "Shift+ArrowRight", "ArrowRight":
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_accessible_name("Point A at 0.1, labelled plus")
    assert marked(page, "impossible") == ["-++"]
    for key in "Enter", "Tab", "Tab", "Space":
        page.keyboard.press(key)
    assert "No interval holds B and C but leaves out A" in text_of(page, "finding")
    page.keyboard.press("Delete")
    assert "These 2 points are shattered" in text_of(page, "verdict")
    for key in "Tab", "ArrowRight", "Enter":
        page.keyboard.press(key)
    assert drawn_labels(page) == "++"
    page.get_by_role("button", name="Add").press("Enter")
    assert text_of(page, "count") == "7"


def test_a_finger_is_enough_on_a_narrow_screen(visit):
    page = visit(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    finger = page.context.new_cdp_session(page)

    def swipe(start, end):
        for step in range(7):
            x, y = (a + (b - a) * step / 6 for a, b in zip(start, end, strict=True))
            kind = "touchMove" if step else "touchStart"
            finger.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    page.touchscreen.tap(*middle_of(page, "A"))
    assert drawn_labels(page) == "-+-+"
    x, y = middle_of(page, "C")
    swipe((x, y), (x, middle_of(page, "B")[1]))
    assert (text_of(page, "count"), page.evaluate("scrollY")) == ("13", 0)
    page.touchscreen.tap(x, y)
    expect(page.locator(".vc-point")).to_have_count(5)
    swipe((x, y), (x, y + 200))  # off the board
    expect(page.locator(".vc-point")).to_have_count(4)
    for view in "Growth and samples", "Shattering":
        press(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_many_labelings_take_several_sheets_and_each_kind_of_class_keeps_its_points(visit):
    page = visit("class=polygons:4")
    press(page, "Largest shattered set")
    seen = set(marked(page, "possible"))
    press(page, "Next")
    assert len(seen | set(marked(page, "possible"))) == 512
    page.get_by_label("Class", exact=True).select_option(label="Rays")
    assert text_of(page, "count") == "4"
    page.get_by_label("Class", exact=True).select_option(label="Rectangles")
    assert text_of(page, "all") == "512"


def test_a_bad_link_says_why_and_its_text_stays_text(visit):
    page = visit("class=<img src=x><b>bold")
    expect(page.get_by_role("alert")).to_contain_text("cannot be opened: '{<img src=x><b>bold}'")
    expect(page.locator("img, .vc-error b")).to_have_count(0)
    assert drawn_labels(page) == "++-+"
    page.mouse.click(*middle_of(page, "A"))
    expect(page.get_by_role("alert")).to_be_hidden()
