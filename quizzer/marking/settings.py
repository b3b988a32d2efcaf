"""An author's settings to the judge of a formula or a derivation."""

from collections.abc import Mapping
from functools import lru_cache

from quizzer.marking.derivations import DerivationJudge
from quizzer.marking.forms import Form, form_from, items_from
from quizzer.marking.formulas import FormulaJudge
from quizzer.marking.marks import BadKey
from quizzer.marking.tidying import formula_text
from quizzer.marking.vocabulary import Vocabulary, vocabulary_from


def formula_judge(
    answer: object,
    names: tuple[object, object, object, object],
    using: object,
    without: object,
    up_to_sign: bool,
    mistakes: Mapping[str, object],
    start: object,
) -> FormulaJudge:
    if start is not None and (not isinstance(start, str) or up_to_sign):
        raise BadKey("bad-start")
    vocabulary = vocabulary_from(*names)
    form = (
        form_from(items_from("using", using), items_from("without", without), vocabulary)
        if using or without
        else Form()
    )
    wrong = tuple([(name, formula_text(value)) for name, value in mistakes.items() if value is not None])
    return _judge(
        formula_text(answer), vocabulary, form, bool(up_to_sign), wrong, start and formula_text(start)
    )


@lru_cache(maxsize=256)
def _judge(
    text: str,
    vocabulary: Vocabulary,
    form: Form,
    up_to_sign: bool,
    mistakes: tuple[tuple[str, str], ...],
    start: str | None,
) -> FormulaJudge:
    if start is None:
        return FormulaJudge(text, vocabulary, form, up_to_sign, dict(mistakes))
    return DerivationJudge(text, start, vocabulary, form, dict(mistakes))
