"""Prose with `@name` and `@(expression)` in it."""

import re
from dataclasses import dataclass
from functools import cached_property

from quizzer.bank.code import Expression, compile_expression
from quizzer.bank.faults import Fault, Place, fault_at, noting
from quizzer.bank.interpreter import Names
from quizzer.bank.syntax import QUOTED
from quizzer.common.errors import suggestion
from quizzer.common.language import say

_INSERT = re.compile(r"@(?:(?P<at>@)|(?P<name>[A-Za-z_][A-Za-z0-9_]*)|\()")
_BRACKET_OR_STRING = re.compile(rf"[()]|{QUOTED}")


@dataclass(frozen=True)
class Template:
    source: str
    place: Place
    pieces: tuple[str | Expression, ...]

    @cached_property
    def inserts(self) -> list[Expression]:
        return [piece for piece in self.pieces if isinstance(piece, Expression)]


def _closing_bracket(source: str, start: int) -> int | None:
    depth = 1
    for token in _BRACKET_OR_STRING.finditer(source, start):
        depth += (token[0] == "(") - (token[0] == ")")
        if not depth:
            return token.start()
    return None


def _named(name: str, place: Place, names: Names) -> Expression:
    if name in names:
        return Expression(name, place, frozenset([name]), lambda scope, run: scope[name])
    stem = name.partition("_")[0]
    advice = (
        say(f" Write @({stem}) to end the name there.", f"若名称到此为止，请写 @({stem})。")
        if stem in names
        else suggestion(name, names) or say(" Write @@ for a plain @.", "普通的 @ 请写作 @@。")
    )
    raise fault_at(place, say(f"`@{name}` is not defined here.", f"`@{name}` 在此处未定义。") + advice)


def compile_template(source: str, place: Place, names: Names, faults: list[Fault]) -> Template:
    if "@" not in source:
        return Template(source, place, (source,))
    pieces: list[str | Expression] = []
    position = counted = 0
    here = place
    while insert := _INSERT.search(source, position):
        pieces.append(source[position : insert.start()])
        here, counted = here.down(source.count("\n", counted, insert.start())), insert.start()
        position = insert.end()
        with noting(faults):
            if insert["at"]:
                pieces.append("@")
            elif insert["name"]:
                pieces.append(_named(insert["name"], here, names))
            else:
                start, end = position, _closing_bracket(source, position)
                position = len(source) if end is None else end + 1
                if end is None:
                    raise fault_at(here, say("`@(` is never closed", "`@(` 缺少右括号"))
                pieces.append(compile_expression(source[start:end], here, names))
    pieces.append(source[position:])
    return Template(source, place, tuple(piece for piece in pieces if piece != ""))
