"""The key: one right answer, and everything needed to mark typed text against it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from quizzer.marking.limits import MOST_MISTAKES, check_length
from quizzer.marking.marks import BadKey, Mark, Unreadable
from quizzer.marking.numeric import NumericJudge
from quizzer.marking.symbols import respelt, typed_span
from quizzer.marking.tolerance import tolerance_from

if TYPE_CHECKING:
    from quizzer.marking.formulas import FormulaJudge


class Key:
    """A right answer: a number, vector, matrix, formula, equation or inequality. See docs/marking.md.

    >>> Key("exp(-z)/(1+exp(-z))**2", variables={"z": (-4, 4)}).mark("σ(z)(1−σ(z))").verdict
    'correct'
    """

    def __init__(
        self,
        answer: object,
        *,
        variables: Mapping[str, Any] | None = None,
        tolerance: str | None = None,
        up_to_sign: bool = False,
        any_order: bool = False,
        decimal: bool = False,
        spellings: Mapping[str, str] | None = None,
        using: Sequence[str] = (),
        without: Sequence[str] = (),
        mistakes: Mapping[str, Any] | None = None,
        start: str | None = None,
        indices: Mapping[str, Any] | None = None,
        definitions: Mapping[str, str] | None = None,
        labels: Sequence[str] = (),
    ) -> None:
        if mistakes is not None and (not isinstance(mistakes, Mapping) or len(mistakes) > MOST_MISTAKES):
            raise BadKey("bad-mapping", "mistakes", MOST_MISTAKES)
        self._judge: NumericJudge | FormulaJudge
        if variables or start or using or without or spellings or indices or definitions:
            if tolerance not in (None, "exactly") or any_order or decimal or labels:
                raise BadKey("not-for-formulas")
            # NumPy and flint are loaded only once a formula needs them.
            from quizzer.marking.settings import formula_judge

            names = variables, indices, definitions, spellings
            self._judge = formula_judge(answer, names, using, without, up_to_sign, mistakes or {}, start)
        else:
            rule = tolerance_from(tolerance)
            self._judge = NumericJudge(answer, rule, up_to_sign, any_order, decimal, mistakes or {}, labels)
        self.kind: str = self._judge.kind
        self.value = self._judge.value

    def __repr__(self) -> str:
        return f"<Key {self.shown}>"

    @property
    def shown(self) -> str:
        """The key as a student would type it. It always earns full marks."""
        return self._judge.shown

    @property
    def latex(self) -> str:
        return self._judge.latex

    @property
    def margin(self) -> Fraction:
        """The absolute tolerance; of a vector or matrix, that of its strictest entry."""
        return min(self._judge.margins) if isinstance(self._judge, NumericJudge) else Fraction(0)

    def instruction(self, language: str = "en") -> str:
        return ("" if language == "zh" else " ").join(
            note.worded(language) for note in self._judge.instructions()
        )

    def accepts(self, value: object) -> bool:
        """Whether this number, nested list or formula text would score."""
        return self._judge.accepts(value)

    def check_mistakes(self) -> None:
        """Raise BadKey for a mistake that cannot be read, which marking would pass over."""
        self._judge.check_mistakes()

    def mark(self, text: str) -> Mark:
        return _answered(self._judge.mark, text)

    def read(self, text: str) -> Mark:
        """How the text is read, for a preview. The verdict is `invalid` or `unmarked`."""
        return _answered(self._judge.read, text)


def _answered(judge: Callable[[str], Mark], typed: str) -> Mark:
    try:
        check_length(typed)
        mark = judge(respelt(typed))
    except Unreadable as error:
        mark = Mark("invalid", note=error.note, span=error.span)
    return replace(mark, span=typed_span(typed, mark.span)) if mark.span else mark
