"""The widget, alone and in Jupyter Notebook on a server that the test starts on loopback."""

import json
import os
import secrets
import subprocess
import sys
import time
from fractions import Fraction

import pytest
from playwright.sync_api import expect

import vcdim

CELLS = [
    "import vcdim\npage = vcdim.explore('rectangles')\npage",
    "print(page.hypothesis_class, page.points, page.labels)",
    "page.hypothesis_class, page.points, page.labels = 'intervals', [10, 20, 30], '+-+'",
]


def test_the_points_are_read_back_exactly():
    points = [(Fraction(1, 3), 0.1), (2, -7.25)]
    page = vcdim.explore("discs", points, labels="-+")
    assert (page.hypothesis_class, page.points, page.labels) == ("discs", points, "-+")
    with pytest.raises(vcdim.InputError, match="each of 2 points"):
        page.labels = "+"
    page.hypothesis_class = "rays"
    page.points = [3, 0.5]
    assert (page.points, page.labels) == ([3, 0.5], "++")
    with pytest.raises(vcdim.InputError, match="name or formula"):
        vcdim.explore([{1}, {2}])


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(vcdim.InputError, match=r"vcdim\[notebook\]"):
        vcdim.explore()


@pytest.fixture
def notebook(browser, tmp_path):
    """The address of a notebook with the cells above."""
    from nbformat import v4, write

    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = list(map(v4.new_code_cell, CELLS))
    write(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), tmp_path / "a.ipynb")
    own = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    settings = {name: str(tmp_path / name) for name in own} | {"JUPYTER_TOKEN": secrets.token_hex()}
    command = [sys.executable, "-m", "notebook", "--ip=127.0.0.1", "--port=0", "--no-browser"]
    command += ["--allow-root", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | settings) as server:
        try:
            for _ in range(1200):
                time.sleep(0.1)
                assert server.poll() is None
                if list(tmp_path.glob("JUPYTER_RUNTIME_DIR/jpserver-*-open.html")):
                    break
            [written] = tmp_path.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json")
            running = json.loads(written.read_text())
            yield f"{running['url']}notebooks/a.ipynb?token={running['token']}"
        finally:
            server.terminate()


@pytest.mark.posix
def test_in_a_real_notebook(browser, notebook):
    page = browser.new_page(viewport={"width": 1300, "height": 1300})
    page.goto(notebook)
    page.wait_for_selector(
        ".jp-Notebook-ExecutionIndicator[data-status=idle]", state="attached", timeout=120_000
    )
    cells = page.locator(".jp-CodeCell")

    def run(at):
        """A notebook that has just opened can lose the keys, so they are pressed until it runs."""
        for _ in range(30):
            cells.nth(at).locator(".cm-content").click()
            page.keyboard.press("Control+Enter")
            page.wait_for_timeout(1000)
            if cells.nth(at).locator(".jp-InputPrompt").inner_text().strip("[ ]:\xa0"):
                return

    run(0)
    verdict = page.locator(".vcdim .vc-verdict")
    expect(verdict).to_contain_text("These 4 points are shattered.")
    moved, other = (page.locator(".vc-reach").nth(at) for at in (2, 1))
    moved.hover()
    box, level = moved.bounding_box(), other.bounding_box()["y"]
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, level + box["height"] / 2, steps=8)
    page.mouse.up()
    expect(verdict).to_contain_text("not shattered")
    expect(page.locator(":focus")).to_have_accessible_name("Point C at 0.5, 0.5, labelled minus")
    # The notebook has commands of its own on these keys.
    for key in "ArrowUp", "Enter":
        page.keyboard.press(key)
    expect(page.locator(".vc-finding")).to_contain_text("This one fits")
    run(1)
    read_back = "rectangles [(-0.5, 3), (3, 0.5), (0.5, 0.6), (-3, -0.5)] ++++"
    expect(cells.nth(1).locator(".jp-OutputArea")).to_contain_text(read_back)
    run(2)
    expect(page.locator(".vc-finding")).to_contain_text(
        "No interval holds A and C but leaves out B"
    )
    expect(page.get_by_role("button", name="Point C at 30")).to_be_visible()
    page.close()
