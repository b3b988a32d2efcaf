"""A question's code block, and the expressions in its directives and text."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

import numpy as np

from quizzer.bank.draws import DRAWS
from quizzer.bank.faults import Fault, Place, QuestionError, fault_at, noting
from quizzer.bank.interpreter import Evaluate, Names, assign, compile_node, target_names
from quizzer.bank.operators import all_true
from quizzer.bank.run import FAILURES, Run, explain
from quizzer.bank.syntax import Uses, parse_python, parse_statements
from quizzer.bank.values import LimitError, Scope, as_data
from quizzer.common.language import say

MAX_NAMES = 500

_NOWHERE = Place("", 0)


class OverLimit(QuestionError):
    """Failed in a way that another draw would only repeat."""


class Unmet(QuestionError):
    """A `require` is false."""


class Expression(NamedTuple):
    source: str
    place: Place
    reads: Names
    evaluate: Evaluate
    calls: Names = frozenset()

    def value(self, scope: Scope, run: Run, convert: Any = None) -> Any:
        """The value, passed through `convert`. Any failure is a `QuestionError` at this line."""
        try:
            run.spend(1 + len(self.source) // 8)
            with np.errstate(all="raise", under="ignore"):
                value = self.evaluate(scope, run)
                return convert(value) if convert else value
        except (LimitError, RecursionError, MemoryError) as error:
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


def _compile(node: ast.expr, source: str, place: Place, names: Names) -> Expression:
    try:
        uses = Uses()
        uses.visit(node)
        evaluate = compile_node(node, names)
    except FAILURES as error:
        raise fault_at(place, explain(error)) from error
    return Expression(source, place, frozenset(uses.reads), evaluate, frozenset(uses.calls))


@lru_cache(maxsize=256)
def _compile_once(source: str, names: Names) -> Expression:
    # A translation inserts the same expressions as its original.
    tree = parse_python(f"({source}\n)" if source else "", _NOWHERE, "eval")
    return _compile(tree.body, source, _NOWHERE, names)


def compile_expression(source: str, place: Place, names: Names) -> Expression:
    try:
        return _compile_once(source.strip(), names)._replace(place=place)
    except QuestionError as error:
        fault = error.faults[0]
        raise fault_at(place.down(fault.place.line), fault.message) from error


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
    lines = source.split("\n")
    statements: list[Statement] = []
    names: Names = frozenset()
    drawers = set(DRAWS)
    for node in parse_statements(source, place, faults):
        if isinstance(node, frozenset):
            names |= node
            continue
        here = place.down(node.lineno - 1)
        assigns: tuple[str, ...] = ()
        with noting(faults):
            target, value = _split(node, here)
            assigns = _assigned(target, here)
            expression = _compile(
                value, "\n".join(lines[node.lineno - 1 : node.end_lineno]).strip(), here, names
            )
            # A variable may be named `sample`, and `sample(...)` still draws.
            calls_draw = not expression.calls.isdisjoint(DRAWS)
            draws = calls_draw or not drawers.isdisjoint(expression.reads | expression.calls)
            drawers.difference_update(assigns)
            if draws and isinstance(value, ast.Lambda):
                drawers.update(assigns)
                draws = False
            statements.append(Statement(target, assigns, expression, draws))
        names = names.union(assigns)
        if max(len(names), len(statements)) > MAX_NAMES:
            raise fault_at(
                here,
                say(
                    f"code may have at most {MAX_NAMES} lines and names",
                    f"代码最多 {MAX_NAMES} 行、{MAX_NAMES} 个名称",
                ),
            )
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
    elif not statement.expression.value(scope, run, all_true):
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
