"""Doing beforehand what is otherwise done on first use, so that the first students do not wait for it."""

import gc
import time
from contextlib import suppress

from quizzer.bank import Variant
from quizzer.common.errors import UserError
from quizzer.common.language import LANGUAGES, speaking
from quizzer.grading.papers import load_variants
from quizzer.marking import Key
from quizzer.render import question as text
from quizzer.render.html import to_html, to_inline_html
from quizzer.web.answers import reading
from quizzer.web.pages import compile_templates
from quizzer_db import sittings as tables
from quizzer_db.database import Database
from quizzer_db.errors import StoreError

_SECONDS_BETWEEN_LOOKS = 60


def _typeset(variant: Variant) -> None:
    to_html(text.stem(variant))
    for part in variant.question.parts:
        to_inline_html(text.instruction_text(variant, part))
        for markdown in (text.prompt(variant, part), *text.options(variant, part).values()):
            to_html(markdown)


def prepare_exams(db: Database, prepared: set[str]) -> None:
    """Parse the questions of each exam that is still to be marked, and typeset what their variants share."""
    with db.read() as connection:
        new = set(tables.unreleased_exams(connection)) - prepared
        ids = [variant for exam in new for variant in tables.sample_variants(connection, exam)]
        prepared |= new
        variants = load_variants(connection, ids).values()
    for language in LANGUAGES:
        for variant in variants:
            with speaking(language), suppress(UserError):  # Its page will report it.
                _typeset(variant)
    for variant in variants:
        for part in variant.question.parts:
            reading(variant, part, "1")


def keep_warm(db: Database) -> None:
    """Never returns, since an exam may be issued while the service runs."""
    to_html(f"${Key('x^2', variables={'x': (1, 2)}).read('2x').latex}$")
    compile_templates("base", "parts", "exam", "paper", "late_question")
    prepared: set[str] = set()
    frozen = -1
    while True:
        with suppress(StoreError, UserError):
            prepare_exams(db, prepared)
        if frozen < len(prepared):
            frozen = len(prepared)
            gc.collect()
            gc.freeze()  # A full collection of all that is loaded would stall every request.
        time.sleep(_SECONDS_BETWEEN_LOOKS)
