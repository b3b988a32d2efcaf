"""Marking a variant's answers, part by part."""

from collections.abc import Mapping
from fractions import Fraction

from quizzer.bank import Part, Variant
from quizzer.grading.choices import mark_choice
from quizzer.grading.follow import followed_mark
from quizzer.grading.marks import SCORING, Marks, PartMark
from quizzer.marking import Mark

_NOTHING = Fraction()


def _part_mark(part: Part, typed: str, verdict: str, mark: Mark) -> PartMark:
    score = part.points if verdict in SCORING else _NOTHING
    note = (mark.note.code, *mark.note.args) if mark.note else ()
    return PartMark(
        part.name, typed, verdict, score, part.points, mark.read_as, mark.mistake, note, mark.span or ()
    )


def _departs(variant: Variant, name: str, mark: Mark | None) -> bool:
    """Whether this earlier answer is a value other than its key, and so could change a later key."""
    return mark is not None and mark.value is not None and mark.value != variant.targets[name].marker.value


def _second_look(
    variant: Variant,
    part: Part,
    typed: str,
    mark: Mark,
    earlier: Mapping[str, Mark | None],
    only_rounded: bool,
) -> PartMark:
    followed = followed_mark(variant, part, typed, earlier, only_rounded)
    if followed and followed.verdict == "correct":
        return _part_mark(part, typed, "correct" if only_rounded else "follow-through", followed)
    # After a slip, the student's own numbers explain this answer better than the true ones do.
    explains = followed and (followed.mistake or (followed.note and not only_rounded and not mark.mistake))
    return _part_mark(part, typed, "incorrect", followed if followed and explains else mark)


def mark_answers(variant: Variant, answers: Mapping[str, str]) -> Marks:
    """Marks for the typed text by part name. A part that is missing is blank."""
    marked: dict[str, PartMark] = {}
    earlier: dict[str, Mark | None] = {}
    for part in variant.question.parts:
        typed, mark = answers.get(part.name, "").strip(), None
        if not typed:
            result = PartMark(part.name, "", "blank", _NOTHING, part.points)
        elif part.kind == "choice":
            result = mark_choice(variant, part, typed)
            mark = Mark("correct" if result.verdict == "correct" else "incorrect")
        else:
            mark = variant.targets[part.name].marker.mark(typed)
            if mark.verdict == "incorrect" and any(_departs(variant, n, earlier[n]) for n in part.follows):
                only_rounded = all(marked[name].verdict == "correct" for name in part.follows)
                result = _second_look(variant, part, typed, mark, earlier, only_rounded)
            else:
                result = _part_mark(part, typed, mark.verdict, mark)
        marked[part.name], earlier[part.name] = result, mark
    return Marks(tuple(marked.values()))
