"""The course's symbols, and the functions that SymPy lacks. Algebra on them is in `algebra`."""

from typing import Any, TypeAlias

from sympy import Eq, Function, Indexed, IndexedBase, Sum, Symbol, exp, symbols

Expr: TypeAlias = Any  # SymPy has no type annotations

i, j, k, m, n = symbols("i j k m n")
b, h, p, t, w, x, y, z = symbols("b h p t w x y z")
eta, lam, mu = symbols("eta lambda mu")

sigma = Function("sigma")
log2 = Function("log2")
expectation = Function("E")
vector = Function("vector")  # marks a symbol as a vector; its entries take one more index
held = Function("held")  # shows its argument as it was put in, where SymPy would merge it with the rest
dot = Function("dot")
norm = Function("norm", positive=True)


def at(name: str, *indices: Expr) -> Expr:
    """An indexed variable: `at("x", i, j)` is x_ij."""
    return Indexed(IndexedBase(Symbol(name)), *indices)


h_i, x_i, y_i, z_i, lam_i = (at(name, i) for name in ("h", "x", "y", "z", "lambda"))


def over_samples(term: Expr, index: Expr = i) -> Expr:
    return Sum(term, (index, 1, m))


def over_features(term: Expr, index: Expr = k) -> Expr:
    return Sum(term, (index, 1, n))


def equation(left: Expr, right: Expr) -> Expr:
    return Eq(left, right, evaluate=False)


def logistic(score: Expr) -> Expr:
    """The definition of sigma."""
    return 1 / (1 + exp(-score))
