"""Functions built from the tape's few operations, and derivatives of what is on a tape."""

from quizzer.marking.tape import Tape


def apply(tape: Tape, name: str, x: int, *others: int) -> int:
    if name in ("neg", "exp", "ln", "sqrt"):
        return tape.unary(name, x)
    unary, binary, number = tape.unary, tape.binary, tape.number
    match name:
        case "sigma" | "sigmoid":
            return binary("div", number(1), binary("add", number(1), unary("exp", unary("neg", x))))
        case "tanh":
            return binary(
                "sub", binary("mul", number(2), apply(tape, "sigma", binary("add", x, x))), number(1)
            )
        case "sinh" | "cosh":
            halves = unary("exp", x), unary("exp", unary("neg", x))
            return binary("div", binary("sub" if name == "sinh" else "add", *halves), number(2))
        case "sech":
            return binary("div", number(1), apply(tape, "cosh", x))
        case "atanh":
            odds = binary("div", binary("add", number(1), x), binary("sub", number(1), x))
            return binary("div", unary("ln", odds), number(2))
        case "log1p":
            return unary("ln", binary("add", number(1), x))
        case "expm1":
            return binary("sub", unary("exp", x), number(1))
        case "tan":
            return binary("div", unary("sin", x), unary("cos", x))
        case "relu":
            return binary("max", x, number(0))
        case "log" | "log2" | "log10":
            return binary("div", unary("ln", x), unary("ln", others[0] if others else number(int(name[3:]))))
        case "pow" | "max" | "min":
            return tape.total(name, (x, *others))
        case "root" | "cbrt":
            degree = others[0] if others else number(3)
            exponent, ratio = binary("div", number(1), degree), tape.ratio(degree)
            if ratio and ratio[1] == 1 and ratio[0] % 2:
                return binary("mul", unary("sign", x), binary("pow", unary("abs", x), exponent))
            return binary("pow", x, exponent)
        case _:
            return unary(name, x)


def derivative(tape: Tape, of: int, by: int) -> int:
    """Forward differentiation of one step by another, through the steps that the first needs."""
    needed = {of}
    tape.budget.spend(max(of - by, 0) // 4)
    for place in range(of, by, -1):
        operation, a, b = tape.steps[place]
        if place in needed and operation not in ("number", "input"):
            needed |= {a, b}
    slopes = {by: tape.number(1)}
    for place in sorted(needed):
        operation, a, b = tape.steps[place]
        if place > by and operation not in ("number", "input") and (a in slopes or b in slopes):
            tape.budget.spend(4)
            terms = [
                tape.binary("mul", _partial(tape, place, side), slopes[operand])
                for side, operand in enumerate((a, b))
                if operand in slopes
            ]
            slopes[place] = tape.total("add", terms)
    return slopes.get(of, tape.number(0))


def _partial(tape: Tape, place: int, side: int) -> int:
    """The derivative of a step by its first operand (side 0) or its second."""
    unary, binary, number = tape.unary, tape.binary, tape.number
    operation, a, b = tape.steps[place]
    match operation:
        case "add" | "sub" | "neg" | "same":
            return number(-1 if operation == "neg" or (operation == "sub" and side) else 1)
        case "mul":
            return a if side else b
        case "div":
            return binary("div", unary("neg", place) if side else number(1), b)
        case "pow" if side:
            return binary("mul", place, unary("ln", a))
        case "pow":
            return binary("mul", b, binary("pow", a, binary("sub", b, number(1))))
        case "exp":
            return place
        case "ln":
            return binary("div", number(1), a)
        case "sqrt":
            return binary("div", number(1, 2), place)
        case "abs":
            return unary("sign", a)
        case "sin":
            return unary("cos", a)
        case "cos":
            return unary("neg", unary("sin", a))
        case "atan":
            return binary("div", number(1), binary("add", number(1), binary("mul", a, a)))
        case "max" | "min":
            ahead = unary(
                "sign", binary("sub", a, b) if (operation == "max") != side else binary("sub", b, a)
            )
            return binary("div", binary("add", number(1), ahead), number(2))
        case _:
            return number(0)
