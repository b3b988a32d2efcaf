"""Coverage-guided fuzzing: `python -m tests.marking.fuzz -max_total_time=30` (needs atheris)."""

import sys

import atheris

with atheris.instrument_imports(include=["quizzer"]):
    from quizzer.marking import arithmetic  # noqa: F401  (loaded now, to be instrumented)
    from tests.marking.soup import PIECES, check


def one_input(data):
    """The first byte picks raw text or a string of the notation's own pieces."""
    if data and data[0] % 4:
        check(data[0] // 4, "".join(PIECES[byte % len(PIECES)] for byte in data[1:]))
    elif data:
        check(data[0] // 4, data[1:].decode("utf-8", "replace"))


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
