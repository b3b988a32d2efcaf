"""Single algebraic moves. Each does one thing, so that a step has one reason and stays quick."""

from collections.abc import Callable
from functools import cache

from sympy import (
    Add,
    Dummy,
    Indexed,
    KroneckerDelta,
    Mul,
    S,
    Sum,
    Symbol,
    cancel,
    exp,
    expand_mul,
    factor,
)

from quizzer_engine.derive.notation import (
    Expr,
    at,
    dot,
    equation,
    held,
    j,
    k,
    logistic,
    norm,
    over_features,
    sigma,
    vector,
    z,
)


def factored(expr: Expr) -> Expr:
    """As a product, with brackets turned the way that people write them: h(1 - h), not -h(h - 1)."""
    number, factors = factor(expr).as_coeff_mul()
    powers = [list(part.as_base_exp()) for part in factors]
    brackets = [power for power in powers if power[0].is_Add and power[1].is_Integer]
    # "1 - ..." has one natural order. Any other bracket may turn to take up a minus sign.
    for power in sorted(brackets, key=lambda power: abs(power[0].as_coeff_Add()[0]) != 1):
        constant = power[0].as_coeff_Add()[0]
        is_difference = any(term.could_extract_minus_sign() for term in power[0].args)
        if constant == -1 or (constant != 1 and number < 0 and is_difference and power[1].is_odd):
            power[0], number = -power[0], number * (-1) ** power[1]
    return Mul(number, *(base**exponent for base, exponent in powers))


def solved(relation: Expr, unknown: Expr) -> Expr:
    """`unknown = ...`, from an equation that is linear in it once fractions are cleared."""
    value = Dummy()
    numerator, _ = (relation.lhs - relation.rhs).xreplace({unknown: value}).as_numer_denom()
    slope = expand_mul(numerator.diff(value))
    if slope == 0 or slope.has(value):
        raise ValueError(f"{relation} is not linear in {unknown}")
    return equation(unknown, factored(-numerator.xreplace({value: S.Zero}) / slope))


def using(expr: Expr, *equations: Expr) -> Expr:
    """With each equation's right side in place of its left."""
    return expr.xreplace({known.lhs: known.rhs for known in equations})


def shown_using(expr: Expr, *equations: Expr) -> Expr:
    """Like `using`, but with each right side kept whole for the reader to see."""
    return expr.xreplace({known.lhs: held(known.rhs) for known in equations})


def released(expr: Expr) -> Expr:
    return expr.replace(held, lambda inside: inside)


def each_sum(expr: Expr, change: Callable[[Expr, Expr], Expr]) -> Expr:
    """With `change(term, limits)` in place of each sum, from the inside out."""
    if not expr.has(Sum):
        return expr
    if not isinstance(expr, Sum):
        return expr.func(*(each_sum(part, change) for part in expr.args))
    inner = Sum(expr.function, *expr.limits[:-1]) if len(expr.limits) > 1 else expr.function
    return change(each_sum(inner, change), expr.limits[-1])


def _constants_out(term: Expr, limits: Expr) -> Expr:
    index, first, last = limits
    constant, rest = term.as_independent(index, as_Add=False)
    return constant * (last - first + 1 if rest == 1 else Sum(rest, limits))


def constants_out(expr: Expr) -> Expr:
    """With factors that lack a sum's index moved in front of it."""
    return each_sum(expr, _constants_out)


def nested_sums_joined(expr: Expr) -> Expr:
    """With each double sum's factors together, behind both signs."""

    def join(term: Expr, limits: Expr) -> Expr:
        outer, inner = term.as_independent(Sum, as_Add=False)
        return Sum(term, limits) if inner == 1 else Sum(outer * inner.function, *inner.limits, limits)

    return each_sum(expr, join)


def split_sums(expr: Expr) -> Expr:
    """With brackets multiplied out and each sum taken term by term."""

    def split(term: Expr, limits: Expr) -> Expr:
        return Add(*(_constants_out(part, limits) for part in Add.make_args(expand_mul(term))))

    return expand_mul(each_sum(expr, split))


def differentiated(expr: Expr, variable: Expr) -> Expr:
    """The derivative by a number or by one entry, such as w_j, which only one term of a sum holds."""

    def pick(term: Expr, limits: Expr) -> Expr:
        index = limits[0]
        for delta in term.atoms(KroneckerDelta):
            if index in delta.args:
                (other,) = set(delta.args) - {index}
                rest = term.xreplace({delta: S.Zero})
                chosen = expand_mul(term - rest).xreplace({index: other})
                return chosen if rest == 0 else chosen + pick(rest, limits)
        return Sum(term, limits)

    return constants_out(each_sum(expr.diff(variable), pick))


def _entry(symbol: Expr, index: Expr) -> Expr:
    return symbol.base[(*symbol.indices, index)] if isinstance(symbol, Indexed) else at(symbol.name, index)


def gradient(expr: Expr, variable: Expr) -> Expr:
    """The derivative by a vector: written out in entries, differentiated, and gathered into vectors."""

    def product(left: Expr, right: Expr) -> Expr:
        return over_features(_entry(left.args[0], k) * _entry(right.args[0], k))

    written_out = squares_as_dots(expr).replace(dot, product)
    slope = differentiated(written_out, _entry(variable.args[0], j))
    return slope.xreplace({_entry(whole.args[0], j): whole for whole in expr.atoms(vector)})


def squares_as_dots(expr: Expr) -> Expr:
    return expr.xreplace({length**2: dot(*length.args, *length.args) for length in expr.atoms(norm)})


def bilinear_dot(left: Expr, right: Expr) -> Expr:
    """A dot product with the sums and scalar factors of both sides moved outside it."""
    for side, other in ((left, right), (right, left)):
        scalar, rest = side.as_independent(vector, as_Add=False)
        if isinstance(rest, Sum):
            return scalar * Sum(bilinear_dot(rest.function, other), *rest.limits)
        if scalar != 1:
            return scalar * bilinear_dot(rest, other)
    return dot(*sorted((left, right), key=str))


def exp_from_sigma(score: Expr) -> Expr:
    """The definition of sigma(score), solved for its exponential."""
    return solved(equation(sigma(score), logistic(score)), exp(-score))


@cache
def _sigma_slope() -> Expr:
    return factored(cancel(using(logistic(z).diff(z), exp_from_sigma(z))))


def through_sigma(expr: Expr, variable: Symbol) -> Expr:
    """The derivative of an expression in one sigma(...), by the chain rule and sigma's own slope."""
    (inner,) = expr.atoms(sigma)
    (score,) = inner.args
    value = Dummy()
    outer = expr.xreplace({inner: value}).diff(value)
    if outer.is_polynomial(value):
        outer = factored(outer)
    return Mul(outer.xreplace({value: inner}), _sigma_slope().xreplace({z: score}), score.diff(variable))
