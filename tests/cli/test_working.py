import io
import sys
import threading

import pytest

from quizzer.cli import shell
from quizzer.common.language import speaking


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.written = threading.Event()

    def isatty(self):
        return True

    def flush(self):
        if self.getvalue():
            self.written.set()


def test_long_work_shows_that_it_goes_on_and_is_wiped_even_if_it_fails(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(shell, "PATIENCE", 0.001)
    threads = threading.active_count()
    with pytest.raises(KeyError), speaking("zh"), shell.working():
        terminal.written.wait(30)
        raise KeyError
    *_, shown, wiped, rest = terminal.getvalue().split("\r")
    assert shown.startswith("处理中")
    assert wiped.isspace() and not rest
    assert threading.active_count() == threads


def test_short_work_shows_nothing(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(shell, "PATIENCE", 1000)
    with shell.working():
        pass
    assert not terminal.getvalue()
