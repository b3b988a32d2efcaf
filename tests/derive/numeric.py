"""Evaluates formula text with plain numbers: sums written out, derivatives by central differences.

It uses neither SymPy nor the marker. A world maps names to values, or to formula text that defines them.
"x_" holds the entries of x_i, and "x__" those of x_ij. "#i" is the range of the index i.
"""

import ast
import math
import operator
import re
from functools import cache

import numpy as np

STEP = 1e-6
OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
FUNCTIONS = {
    "sigma": lambda z: (1 + np.tanh(z / 2)) / 2,
    "exp": np.exp,
    "ln": np.log,
    "log2": np.log2,
    "sqrt": np.sqrt,
    "dot": np.dot,
    "norm": np.linalg.norm,
    "E": np.mean,
}
RELATION = re.compile(r" (>=|<|=) ")


@cache
def parsed(text):
    python = re.sub(r"d/d(\w+)\(", r"slope('\1', ", text).replace("^", "**").replace("lambda", "lam")
    return ast.parse(python.replace("[", "(").replace("]", ")"), mode="eval").body


def value(text, world):
    """For a relation, its left side less its right."""
    left, *rest = RELATION.split(text)
    return _value(parsed(left), world) - (_value(parsed(rest[1]), world) if rest else 0)


def _place(name, world):
    indexed = re.fullmatch(r"(\w+)_([ijk]+)", name)
    if not indexed:
        return name, ()
    return indexed[1] + "_" * len(indexed[2]), tuple(world["@" + index] for index in indexed[2])


def _named(name, world):
    key, indices = _place(name, world)
    found = world[key]
    if isinstance(found, str):
        return value(found, world | ({"@i": indices[0]} if indices else {}))
    return found[indices] if indices else found


def _slope(name, body, world):
    key, indices = _place(name, world)
    point = np.array(world[key], dtype=float)

    def along(entry):
        nudge = np.zeros_like(point)
        nudge[entry] = STEP
        above, below = (_value(body, world | {key: point + sign * nudge}) for sign in (1, -1))
        return (above - below) / (2 * STEP)

    return along(indices) if point.ndim == len(indices) else np.array([along(k) for k in range(len(point))])


def _value(node, world):
    match node:
        case ast.Constant():
            return node.value
        case ast.Name():
            return _named(node.id, world)
        case ast.UnaryOp(op=ast.USub()):
            return -_value(node.operand, world)
        case ast.BinOp():
            return OPERATIONS[type(node.op)](_value(node.left, world), _value(node.right, world))
        case ast.Call(func=ast.Name(id="slope"), args=[name, body]):
            return _slope(name.value, body, world)
        case ast.Call(func=ast.Name(id=name), args=[body]) if name.startswith(("sum_", "prod_")):
            terms = [_value(body, world | {"@" + name[-1]: at}) for at in range(world["#" + name[-1]])]
            return sum(terms) if name.startswith("sum") else math.prod(terms)
    return FUNCTIONS[node.func.id](*(_value(argument, world) for argument in node.args))
