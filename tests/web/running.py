"""Real Chromium, and a real server for it to talk to."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.programs import lacking

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or lacking("Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        yield browser
        browser.close()


class Server:
    """`quizzer serve` in a process of its own. `link` is the one that it printed."""

    def __init__(self, *options, bank=None, port=0, env=None):
        banks = ["--bank", str(bank)] if bank else []
        command = [sys.executable, "-c", "from quizzer.cli import main; main()", *banks, "serve"]
        self.process = subprocess.Popen(
            [*command, "--port", str(port), *options], stdout=subprocess.PIPE, encoding="utf-8", env=env
        )
        found = next(
            filter(None, (re.search(r"(http\S+:(\d+))/join/\S+", line) for line in self.process.stdout))
        )
        self.link, self.url, self.port = found[0], found[1], int(found[2])

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.communicate()
