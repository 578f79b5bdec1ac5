import shutil
from threading import Thread

import pytest

from vcdim.explorer.scene import Scene
from vcdim.explorer.server import listening
from vcdim.explorer.session import Session


@pytest.fixture(scope="module")
def server():
    with listening(Session(Scene()), 0) as running:
        thread = Thread(target=running.serve_forever, args=(0.05,))
        thread.start()
        yield running
        running.shutdown()
        thread.join()


# Playwright keeps an event loop running, which must end before the tests of other files start one.
@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        # No name but this machine's resolves, so neither a page nor the browser can go elsewhere.
        alone = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[alone])
