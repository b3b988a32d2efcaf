"""Turning a Python expression into a closure that evaluates it. Only what is listed here can run."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from quizzer.bank.calls import Lambda, counted, library_function
from quizzer.bank.functions import find_function
from quizzer.bank.noise import without_tiny
from quizzer.bank.operators import BINARY, COMPARISONS, UNARY
from quizzer.bank.run import Run
from quizzer.bank.values import (
    MAX_ENTRIES,
    PLAIN_NUMBERS,
    CodeError,
    Scope,
    items_of,
    settle,
    too_large,
    weigh,
)
from quizzer.common.errors import suggestion
from quizzer.common.language import say

Evaluate = Callable[[Scope, Run], Any]
Names = frozenset[str]


def compile_node(node: ast.expr, names: Names) -> Evaluate:
    """`names` are the variables that will be in scope. Any other is refused now, not in some later draw."""
    compiler = _COMPILERS.get(type(node))
    if compiler is None:
        raise _unsupported(node)
    return compiler(node, names)


def _unsupported(node: ast.AST) -> CodeError:
    text = ast.unparse(node)[:60]
    return CodeError(say(f"question code cannot use `{text}`", f"题目代码不支持 `{text}`"))


def _constant(node: ast.Constant, names: Names) -> Evaluate:
    if not (node.value is None or isinstance(node.value, int | float | str)):
        raise _unsupported(node)
    value = settle(node.value)
    weigh(value)
    return lambda scope, run: value


def _name(node: ast.Name, names: Names) -> Evaluate:
    name = node.id
    if name in names:
        return lambda scope, run: scope[name]
    function = library_function(name, names)
    return lambda scope, run: function


def _spread(nodes: list[ast.expr], names: Names) -> Callable[[Scope, Run], list[Any]]:
    """The values of a list's items or a call's arguments, with `*` unpacked."""
    items = [
        (True, compile_node(node.value, names))
        if isinstance(node, ast.Starred)
        else (False, compile_node(node, names))
        for node in nodes
    ]

    if not any(starred for starred, _ in items):
        plain = [item for _, item in items]
        return lambda scope, run: [item(scope, run) for item in plain]

    def evaluate(scope: Scope, run: Run) -> list[Any]:
        values: list[Any] = []
        for starred, item in items:
            value = item(scope, run)
            values += items_of(value) if starred else [value]
            if len(values) > MAX_ENTRIES:
                raise too_large()
        return values

    return evaluate


def _call(node: ast.Call, names: Names) -> Evaluate:
    if isinstance(node.func, ast.Attribute) or any(keyword.arg is None for keyword in node.keywords):
        raise _unsupported(node)
    target = compile_node(node.func, names)
    args = _spread(node.args, names)
    keywords = {str(keyword.arg): compile_node(keyword.value, names) for keyword in node.keywords}
    text = node.func.id if isinstance(node.func, ast.Name) else "(...)"

    def evaluate(scope: Scope, run: Run) -> Any:
        function = target(scope, run)
        if not isinstance(function, Lambda):
            # A variable may share a function's name, as in `recall = recall(tp, fn)`.
            if find_function(text) is None:
                raise CodeError(
                    say(f"`{text}` is not a function; multiply with *", f"`{text}` 不是函数；乘法请写 *")
                )
            function = library_function(text, names)
        values = args(scope, run)
        return function.call(values, {k: v(scope, run) for k, v in keywords.items()} if keywords else {}, run)

    return evaluate


def _cost(node: ast.AST) -> int:
    return sum(1 for _ in ast.walk(node))


def _lambda(node: ast.Lambda, names: Names) -> Evaluate:
    spec = node.args
    if spec.vararg or spec.kwarg or spec.kwonlyargs or spec.posonlyargs or spec.defaults:
        raise _unsupported(node)
    parameters = [parameter.arg for parameter in spec.args]
    body, cost = compile_node(node.body, names.union(parameters)), _cost(node.body)

    def evaluate(scope: Scope, run: Run) -> Lambda:
        def call(args: list[Any], keywords: dict[str, Any], run: Run) -> Any:
            run.spend(cost + len(scope) // 16)
            bound = dict(zip(parameters, args, strict=False), **keywords)
            if len(args) + len(keywords) != len(parameters) or bound.keys() != set(parameters):
                wanted = ", ".join(parameters)
                raise CodeError(say(f"the lambda takes ({wanted})", f"该 lambda 的参数是 ({wanted})"))
            return body({**scope, **bound}, run)

        return Lambda(call)

    return evaluate


def target_names(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Name):
        return [target.id]
    if isinstance(target, ast.Tuple | ast.List):
        return [name for element in target.elts for name in target_names(element)]
    raise _unsupported(target)


def assign(target: ast.expr, value: Any, scope: Scope) -> None:
    if isinstance(target, ast.Name):
        scope[target.id] = value
    elif isinstance(target, ast.Tuple | ast.List):
        values = items_of(value)
        if len(values) != len(target.elts):
            counts = len(target.elts), len(values)
            raise CodeError(say("{} names are given {} values", "{} 个名称对应了 {} 个值").format(*counts))
        for element, item in zip(target.elts, values, strict=True):
            assign(element, item, scope)


def _comprehension(node: ast.ListComp | ast.GeneratorExp | ast.DictComp, names: Names) -> Evaluate:
    loops = []
    for loop in node.generators:
        source = compile_node(loop.iter, names)
        names = names.union(target_names(loop.target))
        loops.append((loop.target, source, [compile_node(test, names) for test in loop.ifs]))
    is_dict = isinstance(node, ast.DictComp)
    shape = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt
    element, cost = compile_node(shape, names), 1 + _cost(node) // 8

    def walk(level: int, scope: Scope, run: Run) -> Iterator[Any]:
        target, source, tests = loops[level]
        for item in items_of(source(scope, run)):
            run.spend(cost)
            assign(target, item, scope)
            if tests and not all(test(scope, run) for test in tests):
                continue
            if level + 1 < len(loops):
                yield from walk(level + 1, scope, run)
            else:
                yield element(scope, run)

    def evaluate(scope: Scope, run: Run) -> Any:
        run.spend(len(scope) // 16)
        values = list(islice(walk(0, dict(scope), run), MAX_ENTRIES + 1))
        if len(values) > MAX_ENTRIES:
            raise too_large()
        return counted(dict(values) if is_dict else values, run)

    return evaluate


def _sequence(node: ast.List | ast.Tuple, names: Names) -> Evaluate:
    items, build = _spread(node.elts, names), list if isinstance(node, ast.List) else tuple
    return lambda scope, run: counted(build(items(scope, run)), run)


def _dict(node: ast.Dict, names: Names) -> Evaluate:
    if None in node.keys:
        raise _unsupported(node)
    keys, values = _spread([key for key in node.keys if key], names), _spread(node.values, names)
    return lambda scope, run: counted(dict(zip(keys(scope, run), values(scope, run), strict=True)), run)


def _binary(node: ast.BinOp, names: Names) -> Evaluate:
    if isinstance(node.op, ast.BitXor):
        raise CodeError(say("write a power with **, not ^", "乘方请写 **，不要写 ^"))
    apply = BINARY.get(type(node.op))
    if apply is None:
        raise _unsupported(node)
    left, right = compile_node(node.left, names), compile_node(node.right, names)
    is_product = isinstance(node.op, ast.MatMult)

    def evaluate(scope: Scope, run: Run) -> Any:
        value = apply(left(scope, run), right(scope, run))
        if is_product:
            run.check()
        run.spend(1 if type(value) in PLAIN_NUMBERS else weigh(value))
        return value

    return evaluate


def _unary(node: ast.UnaryOp, names: Names) -> Evaluate:
    apply, operand = UNARY[type(node.op)], compile_node(node.operand, names)
    return lambda scope, run: counted(apply(operand(scope, run)), run)


def _boolean(node: ast.BoolOp, names: Names) -> Evaluate:
    *tests, last = [compile_node(value, names) for value in node.values]
    stops_on = isinstance(node.op, ast.Or)

    def evaluate(scope: Scope, run: Run) -> Any:
        for test in tests:
            if bool(value := test(scope, run)) == stops_on:
                return value
        return last(scope, run)

    return evaluate


def _compare(node: ast.Compare, names: Names) -> Evaluate:
    first = compile_node(node.left, names)
    links = [
        (COMPARISONS[type(op)], compile_node(operand, names))
        for op, operand in zip(node.ops, node.comparators, strict=True)
    ]

    def evaluate(scope: Scope, run: Run) -> Any:
        left, holds = first(scope, run), True
        for compare, operand in links:
            if not holds:
                break
            right = operand(scope, run)
            run.spend(weigh(left) + weigh(right))
            if type(right) not in PLAIN_NUMBERS:
                run.check()  # `in` may compare a whole array with each member.
            left, holds = right, settle(compare(left, right))
        return holds

    return evaluate


def _conditional(node: ast.IfExp, names: Names) -> Evaluate:
    test, then, otherwise = (compile_node(branch, names) for branch in (node.test, node.body, node.orelse))
    return lambda scope, run: (then if test(scope, run) else otherwise)(scope, run)


def _as_index(value: Any) -> Any:
    if isinstance(value, tuple):
        if sum(not isinstance(axis, int | float | slice) for axis in value) > 1:
            raise too_large()  # Two lists of indices broadcast against each other.
        return tuple(map(_as_index, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _slice(node: ast.Slice, names: Names) -> Evaluate:
    ends = _spread([end or ast.Constant(None) for end in (node.lower, node.upper, node.step)], names)
    return lambda scope, run: slice(*map(_as_index, ends(scope, run)))


def _subscript(node: ast.Subscript, names: Names) -> Evaluate:
    container, index = compile_node(node.value, names), compile_node(node.slice, names)

    def evaluate(scope: Scope, run: Run) -> Any:
        values, place = container(scope, run), _as_index(index(scope, run))
        if isinstance(values, np.ndarray) and values.size * weigh(place) > 100 * MAX_ENTRIES:
            raise too_large()
        return counted(settle(values[place]), run)

    return evaluate


@cache
def fields_of(kind: type) -> list[str]:
    """What question code may read from a value of this type."""
    if kind is np.ndarray:
        return ["T", "shape"]
    if not (is_dataclass(kind) and kind.__module__.startswith("quizzer_engine.")):
        return []
    computed = [name for name, member in vars(kind).items() if isinstance(member, property)]
    return [name for name in (*(field.name for field in fields(kind)), *computed) if not name.startswith("_")]


def _field(owner: Any, name: str) -> Any:
    known = fields_of(owner.__class__)
    if name not in known:
        raise CodeError(say(f"there is no field `{name}`.", f"没有字段 `{name}`。") + suggestion(name, known))
    value = getattr(owner, name)
    return settle(value if isinstance(owner, np.ndarray) else without_tiny(value))


def _attribute(node: ast.Attribute, names: Names) -> Evaluate:
    if node.attr.startswith("_"):
        raise _unsupported(node)
    owner = compile_node(node.value, names)
    return lambda scope, run: counted(_field(owner(scope, run), node.attr), run)


_COMPILERS: dict[type[ast.AST], Callable[[Any, Names], Evaluate]] = {
    ast.Constant: _constant,
    ast.Name: _name,
    ast.Call: _call,
    ast.Lambda: _lambda,
    ast.ListComp: _comprehension,
    ast.GeneratorExp: _comprehension,
    ast.DictComp: _comprehension,
    ast.List: _sequence,
    ast.Tuple: _sequence,
    ast.Dict: _dict,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.BoolOp: _boolean,
    ast.Compare: _compare,
    ast.IfExp: _conditional,
    ast.Slice: _slice,
    ast.Subscript: _subscript,
    ast.Attribute: _attribute,
}
