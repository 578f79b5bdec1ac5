"""Takes the screenshots of `vcdim explore`. It needs Playwright and Chromium."""

import shutil
from pathlib import Path
from threading import Thread

from playwright.sync_api import sync_playwright

from vcdim.explorer.scene import Scene
from vcdim.explorer.server import listening
from vcdim.explorer.session import Session

LINKS = {
    "explore.png": "class=rectangles&points=-2.5,3.5;4,-0.5;0.8,1.2;-4,-3.5&labels=++--",
    "explore-growth.png": "class=halfspaces:2&view=growth",
}

if __name__ == "__main__":
    with listening(Session(Scene()), 0) as server, sync_playwright() as playwright:
        Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, link in LINKS.items():
            page = browser.new_page(viewport={"width": 1200, "height": 700})
            page.goto(f"{server.address}#{link}")
            page.wait_for_selector("[data-complete=true], [data-ready=true]")
            page.screenshot(path=Path(__file__).with_name(name))
        server.shutdown()
