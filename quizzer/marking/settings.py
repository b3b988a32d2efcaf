"""An author's settings to the judge of a formula or a derivation."""

from collections.abc import Mapping

from quizzer.marking.decimals import in_full
from quizzer.marking.derivations import DerivationJudge
from quizzer.marking.forms import form_from, items_from
from quizzer.marking.formulas import FormulaJudge
from quizzer.marking.marks import BadKey
from quizzer.marking.values import value_from, written
from quizzer.marking.vocabulary import vocabulary_from


def formula_judge(
    answer: object,
    names: tuple[object, object, object, object],
    using: object,
    without: object,
    up_to_sign: bool,
    mistakes: Mapping[str, object],
    start: object,
) -> FormulaJudge:
    text = str(answer) if isinstance(answer, str) else written(value_from(answer), in_full)
    vocabulary = vocabulary_from(*names)
    form = form_from(items_from("using", using), items_from("without", without), vocabulary)
    if start is None:
        return FormulaJudge(text, vocabulary, form, up_to_sign, mistakes)
    if not isinstance(start, str) or up_to_sign:
        raise BadKey("bad-start")
    return DerivationJudge(text, str(start), vocabulary, form, mistakes)
