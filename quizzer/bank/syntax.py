"""Reading the Python of a question: its syntax trees, and the names that they use."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from quizzer.bank.faults import Fault, Place, QuestionError, fault_at, noting
from quizzer.bank.interpreter import Names, target_names
from quizzer.bank.values import CodeError
from quizzer.common.language import say

MAX_SOURCE = 30_000
MAX_LOOPS = 12

QUOTED = "|".join(rf"{quote}(?:\\.|[^{quote}\\\n])*+{quote}?" for quote in "\"'")
STRING = re.compile(rf"#.*|(?P<raw>[rR]?)(?P<text>{QUOTED})")
_ESCAPE = re.compile(r"\\(.)")
_ASSIGNS = re.compile(r"\s*+(\w++(?:\s*+,\s*+\w++)*+)\s*+=(?!=)")
_FULL_WIDTH = re.compile("[，（）：“”‘’＝]")


def _as_latex(match: re.Match[str]) -> str:
    if match["raw"] or not match["text"]:
        return match[0]
    return _ESCAPE.sub(lambda escape: escape[0] if escape[1] in "\\'\"" else "\\" + escape[0], match[0])


def _keep_backslashes(source: str) -> str:
    r"""Make "\times", "\\times" and r"\times" one string. In Python the first would begin with a tab."""
    return STRING.sub(_as_latex, source) if "\\" in source else source


def parse_python(source: str, place: Place, mode: str) -> Any:
    if len(source) > MAX_SOURCE:
        raise fault_at(
            place, say(f"code may have at most {MAX_SOURCE:,} characters", f"代码最长 {MAX_SOURCE:,} 个字符")
        )
    try:
        return ast.parse(_keep_backslashes(source), mode=mode)
    except SyntaxError as error:
        message = say(f"this is not valid Python: {error.msg}", f"不是合法的 Python 代码：{error.msg}")
        if _FULL_WIDTH.search(error.msg):
            message += say("; use half-width punctuation in code", "；代码中请使用半角标点")
        line = min((error.lineno or 1) - 1, source.removesuffix("\n)").count("\n"))
        raise fault_at(place.down(line), message) from error
    except (ValueError, RecursionError, MemoryError) as error:
        raise fault_at(place, say("this code cannot be read", "无法读取这段代码")) from error


def _logical_lines(lines: list[str]) -> Iterator[tuple[int, int]]:
    """Where each statement starts and ends, even if a bracket is left open."""
    start, depth, last = 0, 0, ""
    for index, line in enumerate(lines):
        # Inside brackets, `name =` can only follow a comma or the opening bracket.
        if index and ((depth <= 0 and last != "\\") or (_ASSIGNS.match(line) and last not in ",(\\")):
            yield start, index
            start, depth = index, 0
        bare = STRING.sub(lambda match: "s" if match["text"] else "", line).rstrip()
        depth += sum(map(bare.count, "([{")) - sum(map(bare.count, ")]}"))
        last = bare[-1:] or last
    yield start, len(lines)


def parse_statements(source: str, place: Place, faults: list[Fault]) -> list[ast.stmt | Names]:
    """The statements, however they are indented. In place of a faulty one come the names that it assigns."""
    try:
        return list(parse_python(source, place, "exec").body)
    except QuestionError:
        if len(source) > MAX_SOURCE:
            raise
        lines = source.split("\n")
    found: list[ast.stmt | Names] = []
    for start, end in _logical_lines(lines):
        text, known = "\n".join(lines[start:end]).lstrip(), len(faults)
        with noting(faults):
            found += ast.increment_lineno(parse_python(text, place.down(start), "exec"), start).body
        if len(faults) > known and (assigns := _ASSIGNS.match(text)):
            found.append(frozenset(re.findall(r"\w+", assigns[1])))
    return found


@dataclass
class Uses:
    """An expression's free names. Calling `precision(...)` does not read a part named `precision`."""

    reads: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)

    def visit(self, node: Any, bound: Names = frozenset(), loops: int = 0) -> None:
        kind = type(node)
        if kind is ast.Name:
            if node.id not in bound:
                self.reads.add(node.id)
        elif kind is ast.Call and type(node.func) is ast.Name:
            if node.func.id not in bound:
                self.calls.add(node.func.id)
            self._visit_all([*node.args, *node.keywords], bound, loops)
        elif kind is ast.Lambda:
            self._visit_all([node.body], bound.union(one.arg for one in node.args.args), loops + 1)
        elif kind in (ast.ListComp, ast.GeneratorExp, ast.DictComp):
            for loop in node.generators:
                loops += 1
                self._visit_all([loop.iter], bound, loops)
                bound = bound.union(target_names(loop.target))
                self._visit_all(loop.ifs, bound, loops)
            self._visit_all([node.key, node.value] if kind is ast.DictComp else [node.elt], bound, loops)
        elif kind is not ast.Constant:
            for child in vars(node).values():
                if type(child) is list:
                    self._visit_all(child, bound, loops)
                elif isinstance(child, ast.expr):
                    self.visit(child, bound, loops)

    def _visit_all(self, nodes: list[Any], bound: Names, loops: int) -> None:
        if loops > MAX_LOOPS:
            raise CodeError(
                say(f"loops and lambdas may nest {MAX_LOOPS} deep", f"循环和 lambda 最多嵌套 {MAX_LOOPS} 层")
            )
        for node in nodes:
            if node is not None:
                self.visit(node, bound, loops)
