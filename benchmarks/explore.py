"""Times a drag on the page of `vcdim explore`, in the browser, for 6 points.

The pointer moves up to 60 times a second, without waiting for answers. A move's time runs from its
event to the end of the first frame that shows the library's answer for that position or a later
one: the member or obstacle in the large picture, the count, and the marks of the 64 small ones.
"""

import argparse
import math
import re
import shutil
import statistics
import subprocess
import time

from harness import VCDIM
from playwright.sync_api import Page, sync_playwright

CLASSES = {
    "half-planes": "halfspaces:2",
    "rectangles": "rectangles",
    "discs": "discs",
    "triangles": "triangles",
    "two lines": "hyperplanes:2,count=2",
}
POINTS = "-0.5,3.6;3.2,2;3.7,-1.8;0.4,-3.7;-3.4,-2;-3.7,1.5"
MOVES = 240

# The listener on the document runs after the page's own, which has moved the point by then.
WATCH = """() => {
  const times = (window.times = []), sheet = document.querySelector(".vc-sheet");
  const point = document.querySelector(".vc-point");
  const place = () => point.ariaLabel.match(/at (.*), labelled/)[1].replace(" ", "");
  let waiting = [], last = place();
  const moved = (event) => {
    if (place() !== last) waiting.push({ place: (last = place()), since: event.timeStamp });
  };
  for (const name of ["pointerrawupdate", "pointermove"]) document.addEventListener(name, moved);
  new MutationObserver(() => {
    const shown = sheet.dataset.points.split(";")[0];
    const done = waiting.splice(0, waiting.findIndex((move) => move.place === shown) + 1);
    requestAnimationFrame(() => {
      const channel = new MessageChannel(); // its message comes once the frame is painted
      const taken = (move) => performance.now() - move.since;
      channel.port1.onmessage = () => times.push(...done.map(taken));
      channel.port2.postMessage(null);
    });
  }).observe(sheet, { attributeFilter: ["data-points"] });
}"""


def drag(page: Page, link: str) -> list[float]:
    """Takes the first point twice around a circle, through the middle of the others and out."""
    page.goto(link)
    page.wait_for_selector("[data-complete=true]")
    page.evaluate(WATCH)
    box = page.locator(".vc-reach").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    started = time.monotonic()
    for move in range(1, MOVES + 1):
        time.sleep(max(0, started + move / 60 - time.monotonic()))
        angle = 4 * math.pi * move / MOVES
        page.mouse.move(x + 110 * math.sin(angle), y + 110 * (1 - math.cos(angle)))
    page.mouse.up()
    page.wait_for_selector("[aria-busy=false] [data-complete=true]")
    return page.evaluate("times")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("classes", nargs="*", help="other classes in the plane, or formulas")
    classes = {name: name for name in arguments.parse_args().classes} or CLASSES
    command = [VCDIM, "explore", "--port", "0", "--no-browser"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        address = re.search(r"http\S+", server.stdout.readline())[0]
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            print("\n## A drag of 6 points, from the pointer's event to the painted frame\n")
            print("| Class | Moves | Median | 9 in 10 within |\n|---|--:|--:|--:|")
            for title, name in classes.items():
                page = browser.new_page(viewport={"width": 1280, "height": 720})
                times = drag(page, f"{address}#class={name}&points={POINTS}&labels=++-+--")
                median, most = statistics.median(times), statistics.quantiles(times, n=10)[-1]
                print(f"| {title} | {len(times)} | {median:.0f} ms | {most:.0f} ms |", flush=True)
                page.close()
    finally:
        server.terminate()
        server.wait()


if __name__ == "__main__":
    main()
