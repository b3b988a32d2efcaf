"""Typed answers on their way in, and the live preview of how they are read."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from quizzer.bank import Part, Variant
from quizzer.common.language import current_language, say
from quizzer.common.markdown import escape, printable
from quizzer.render.html import to_inline_html
from quizzer.render.maths_html import maths_html

MAX_ANSWER = 4000
_LARGEST_GRID = 6
_EMPTY_ENTRY = re.compile(r"\[\[.*(?:\[|, )[,\]]|\[\[[,\]]")


def _as_typed(text: str) -> str:
    """Browsers send a line end as two characters, and PostgreSQL cannot store a zero byte."""
    return printable(text.replace("\r\n", "\n"))


Typed = Annotated[str, Field(max_length=MAX_ANSWER), AfterValidator(_as_typed)]


class Reading(BaseModel):
    html: str = ""
    is_readable: bool = True


def grid_shape(variant: Variant, part: Part) -> str:
    """Such as "2 3" for a matrix that fits a grid. The instruction gives the shape anyway."""
    value = variant.targets[part.name].marker.value if part.kind == "number" else None
    if not (isinstance(value, tuple) and isinstance(value[0], tuple)):
        return ""
    shape = len(value), len(value[0])
    return "{} {}".format(*shape) if max(shape) <= _LARGEST_GRID else ""


def grid_fault(typed: str) -> str:
    """The marker would speak of a stray comma, which someone who uses the grid never typed."""
    return say("Fill in every entry.", "请填满每一个元素。") if _EMPTY_ENTRY.match(typed) else ""


def reading(variant: Variant, part: Part, typed: str) -> Reading:
    """It is the same for a right answer and a wrong one: `Key.read` never compares."""
    if part.kind == "choice" or not typed.strip():
        return Reading()
    read = variant.targets[part.name].marker.read(typed)
    if read.note:
        fault = grid_fault(typed) or read.note.worded(current_language())
        return Reading(html=to_inline_html(escape(fault)), is_readable=False)
    return Reading(html=say("Read as ", "识别为 ") + maths_html(read.latex, False))
