"""A question's code block, and the expressions in its directives and text."""

import ast
import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from quizzer.bank.draws import DRAWS
from quizzer.bank.faults import Fault, Place, QuestionError, fault_at, noting
from quizzer.bank.functions import find_function
from quizzer.bank.interpreter import Evaluate, Names, assign, compile_node, target_names
from quizzer.bank.run import FAILURES, Run, explain
from quizzer.bank.values import LimitError, Scope, as_data
from quizzer.common.language import say

_STRING = re.compile(r"""#.*|(?P<raw>[rR]?)(?P<text>"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)""")
_ESCAPE = re.compile(r"\\(.)")


class OverLimit(QuestionError):
    """Failed in a way that another draw would only repeat."""


class Unmet(QuestionError):
    """A `require` is false."""


@dataclass(frozen=True)
class Expression:
    source: str
    place: Place
    reads: Names
    evaluate: Evaluate

    def value(self, scope: Scope, run: Run, convert: Any = None) -> Any:
        """The value, passed through `convert`. Any failure is a `QuestionError` at this line."""
        try:
            run.spend(1 + len(self.source) // 8)
            with np.errstate(all="raise", under="ignore"):
                value = self.evaluate(scope, run)
                return convert(value) if convert else value
        except (LimitError, RecursionError) as error:
            raise OverLimit([Fault(self.place, explain(error))]) from error
        except FAILURES as error:
            raise fault_at(self.place, explain(error)) from error


@dataclass(frozen=True)
class Statement:
    """An assignment, or with no target a `require`."""

    target: ast.expr | None
    assigns: tuple[str, ...]
    expression: Expression
    draws: bool


@dataclass(frozen=True)
class Program:
    statements: tuple[Statement, ...]
    names: Names
    drawn: tuple[str, ...]


def _parse(source: str, place: Place, mode: str) -> Any:
    try:
        return ast.parse(_keep_backslashes(source), mode=mode)
    except SyntaxError as error:
        message = say(f"this is not valid Python: {error.msg}", f"不是合法的 Python 代码：{error.msg}")
        raise fault_at(place.down((error.lineno or 1) - 1), message) from error
    except (ValueError, RecursionError, MemoryError) as error:
        raise fault_at(place, say("this code cannot be read", "无法读取这段代码")) from error


def _keep_backslashes(source: str) -> str:
    r"""Make "\times", "\\times" and r"\times" one string. In Python the first would begin with a tab."""
    return _STRING.sub(_as_latex, source) if "\\" in source else source


def _as_latex(match: re.Match[str]) -> str:
    if match["raw"] or not match["text"]:
        return match[0]
    return _ESCAPE.sub(lambda escape: escape[0] if escape[1] in "\\'\"" else "\\" + escape[0], match[0])


def _free_names(node: ast.AST, bound: Names = frozenset()) -> Iterator[str]:
    if isinstance(node, ast.Name) and node.id not in bound:
        yield node.id
    elif isinstance(node, ast.Lambda):
        bound = bound.union(parameter.arg for parameter in node.args.args)
    elif isinstance(node, ast.ListComp | ast.GeneratorExp | ast.DictComp):
        yield from _free_names(node.generators[0].iter, bound)
        bound = bound.union(name for loop in node.generators for name in target_names(loop.target))
    for child in ast.iter_child_nodes(node):
        # Calling `precision(...)` does not read a part named `precision`.
        calls_library = isinstance(node, ast.Call) and child is node.func and _is_library(child)
        if not calls_library:
            yield from _free_names(child, bound)


def _is_library(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id not in DRAWS and find_function(node.id) is not None


def _compile(node: ast.expr, source: str, place: Place, names: Names) -> Expression:
    try:
        evaluate = compile_node(node, names)
        return Expression(source, place, frozenset(_free_names(node)), evaluate)
    except FAILURES as error:
        raise fault_at(place, explain(error)) from error


def compile_expression(source: str, place: Place, names: Names) -> Expression:
    source = source.strip()
    return _compile(_parse(f"({source}\n)" if source else "", place, "eval").body, source, place, names)


def _split(node: ast.stmt, place: Place) -> tuple[ast.expr | None, ast.expr]:
    match node:
        case ast.Assign(targets=[target], value=value):
            return target, value
        case ast.Expr(ast.Call(func=ast.Name("require"), args=[condition], keywords=[])):
            return None, condition
    raise fault_at(
        place,
        say("a line must be `name = value` or `require(...)`", "每行必须是 `名称 = 值` 或 `require(...)`"),
    )


def compile_program(source: str, place: Place, faults: list[Fault]) -> Program:
    """Faults are added to the list; the names that faulty lines assign still count as defined."""
    source = textwrap.dedent(source)
    lines = source.split("\n")
    statements: list[Statement] = []
    names: Names = frozenset()
    drawers = set(DRAWS)
    for node in _parse(source, place, "exec").body:
        here = place.down(node.lineno - 1)
        assigns: tuple[str, ...] = ()
        with noting(faults):
            target, value = _split(node, here)
            assigns = _assigned(target, here)
            expression = _compile(value, "\n".join(lines[node.lineno - 1 : node.end_lineno]), here, names)
            draws = not drawers.isdisjoint(expression.reads)
            drawers.difference_update(assigns)
            if draws and isinstance(value, ast.Lambda):
                drawers.update(assigns)
                draws = False
            statements.append(Statement(target, assigns, expression, draws))
        names = names.union(assigns)
    drawn = tuple(dict.fromkeys(name for line in statements if line.draws for name in line.assigns))
    faults += _early_reads(statements, frozenset(drawn))
    return Program(tuple(statements), names, drawn)


def _assigned(target: ast.expr | None, place: Place) -> tuple[str, ...]:
    try:
        return tuple(target_names(target)) if target else ()
    except FAILURES as error:
        raise fault_at(place, explain(error)) from error


def _early_reads(statements: list[Statement], drawn: Names) -> Iterator[Fault]:
    """Only a drawn name's final value is stored, so nothing else may depend on an earlier one."""
    changed_later: set[str] = set()
    for statement in reversed(statements):
        stored = drawn.issuperset(statement.assigns)
        if not stored and (early := changed_later & statement.expression.reads):
            name = min(early)
            yield Fault(
                statement.expression.place,
                say(
                    f"the drawn name `{name}` changes below this line; give the new value another name",
                    f"随机量 `{name}` 在此行之后又被赋值；请给新值另起名称",
                ),
            )
        changed_later.update(drawn.intersection(statement.assigns))


def _execute(statement: Statement, scope: Scope, run: Run) -> None:
    target = statement.target
    if target is not None:
        statement.expression.value(scope, run, lambda value: assign(target, value, scope))
    elif not statement.expression.value(scope, run, np.all):
        raise Unmet([Fault(statement.expression.place, say("this is not met", "该条件不满足"))])


def run_drawing(program: Program, scope: Scope, run: Run, rng: Random) -> None:
    """Fill the scope with fresh draws. After a failure it holds the values that led there."""
    run.rng = rng
    try:
        for statement in program.statements:
            _execute(statement, scope, run)
    finally:
        run.rng = None


def drawn_values(program: Program, scope: Scope) -> dict[str, Any]:
    values = {}
    for statement in program.statements:
        for name in statement.assigns:
            if name in program.drawn and name in scope:
                try:
                    values[name] = as_data(scope[name])
                except FAILURES as error:
                    advice = say(": draw plain values on a line of their own", "：请把随机抽取单独写成一行")
                    raise OverLimit([Fault(statement.expression.place, explain(error) + advice)]) from error
    return values


def run_given(program: Program, given: Mapping[str, Any], run: Run) -> Scope:
    """The scope for these drawn values. Draw ranges and `require` do not apply."""
    scope = dict(given)
    for statement in program.statements:
        if any(name not in given for name in statement.assigns):
            _execute(statement, scope, run)
            scope.update(given)
    return scope
