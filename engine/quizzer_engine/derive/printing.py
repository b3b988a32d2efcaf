"""SymPy expressions as formula text and as LaTeX, in the order that the course writes them.

SymPy's own printers sort by name, which gives `-(h - 1) h` and puts a sum on top of a fraction.
"""

from dataclasses import dataclass

from sympy import (
    Add,
    Derivative,
    Function,
    Indexed,
    Mul,
    Product,
    S,
    Sum,
    Symbol,
    exp,
    log,
    preorder_traversal,
)

from quizzer_engine.derive.notation import Expr, dot, expectation, held, lam, norm, vector

# Symbols in the order that they stand in a product; any others come after them.
ORDER = "a c eta alpha lambda y h p theta w C v TP FP FN g x z V N".split()  # noqa: SIM905
CLOSING_TERMS = {"b", "c"}
GREEK = {"alpha", "epsilon", "eta", "gamma", "lambda", "mu", "sigma", "theta"}
SPECIAL_NAMES = {"fbar": r"\bar{f}", "log": r"\ln", "log2": r"\log_2"}
RELATIONS = {"==": ("=", "="), ">=": (">=", r"\ge"), "<=": ("<=", r"\le"), "<": ("<", "<"), ">": (">", ">")}
OPERATORS = (Sum, Product, Derivative)


def _ranks(expr: Expr) -> list[int]:
    names = {symbol.name for symbol in expr.atoms(Symbol)} - set("ijk")
    stems = (name.partition("_")[0] for name in names)
    return sorted(ORDER.index(stem) if stem in ORDER else len(ORDER) for stem in stems)


def _tie_break(expr: Expr) -> tuple[int, list[str]]:
    parts = list(preorder_traversal(expr))
    return len(parts), sorted(part.name for part in parts if isinstance(part, Symbol))


def _is_negative(term: Expr) -> bool:
    return bool(term.as_coeff_Mul()[0].is_negative)


def _terms(total: Expr) -> list[Expr]:
    def place(term: Expr) -> tuple[object, ...]:
        is_constant = isinstance(term, Symbol) and term.name in CLOSING_TERMS
        closing = not total.has(exp) if term.is_Number else is_constant or term.has(lam)
        numbered = sorted(symbol.name[-1] for symbol in term.atoms(Symbol) if symbol.name[-1].isdigit())
        return _is_negative(term), closing, term.has(Sum), numbered, _ranks(term)[:1], _tie_break(term)

    return sorted(total.args, key=place)


def _factor_place(factor: Expr) -> tuple[object, ...]:
    base = factor.as_base_exp()[0]
    is_call = (
        (isinstance(base, Function) and base.func != held)
        or factor.has(exp)
        or (base.is_Add and base.has(Function))
    )
    return isinstance(factor, OPERATORS), factor.has(Sum), is_call, _ranks(base), _tie_break(base)


@dataclass(frozen=True)
class Printer:
    latex: bool

    def show(self, expr: Expr) -> str:
        if expr.is_Relational:
            return f"{self.show(expr.lhs)} {RELATIONS[expr.rel_op][self.latex]} {self.show(expr.rhs)}"
        if expr.is_Integer:
            return str(expr)
        if isinstance(expr, Symbol):
            return self.name(*expr.name.split("_"))
        if isinstance(expr, Indexed):
            return self.name(expr.base.name, "".join(map(str, expr.indices)))
        if isinstance(expr, Add):
            first, *rest = (self.show(term) for term in _terms(expr))
            return first + "".join(f" - {term[1:]}" if term[0] == "-" else f" + {term}" for term in rest)
        if isinstance(expr, OPERATORS):
            return self.derivative(expr) if isinstance(expr, Derivative) else self.repeated(expr)
        if isinstance(expr, Function):
            return self.call(expr)
        if expr.is_Pow and not _is_negative(expr.exp):
            return self.power(*expr.args)
        return self.product(expr)

    def name(self, stem: str, subscript: str = "") -> str:
        if not self.latex:
            return f"{stem}_{subscript}" if subscript else stem
        shown = f"\\{stem}" if stem in GREEK else SPECIAL_NAMES.get(stem, stem)
        return f"{shown}_{{{subscript}}}" if subscript else shown

    def bracketed(self, expr: Expr) -> str:
        inside = self.show(expr)
        is_tall = any(command in inside for command in (r"\frac", r"\sum", r"\prod"))
        return rf"\left({inside}\right)" if is_tall else f"({inside})"

    def operand(self, expr: Expr) -> str:
        is_open = (
            expr.is_Add
            or _is_negative(expr)
            or (expr.func == held and expr.args[0].is_Mul and not self.latex)
        )
        return self.bracketed(expr) if is_open else self.show(expr)

    def power(self, base: Expr, exponent: Expr) -> str:
        if exponent == S.Half:
            return rf"\sqrt{{{self.show(base)}}}" if self.latex else f"sqrt({self.show(base)})"
        if base.func == held:
            return self.power(base.args[0], exponent)
        is_plain = isinstance(base, Symbol | Indexed | Function) and not isinstance(base, exp | log)
        shown = self.show(base) if is_plain else self.bracketed(base)
        if self.latex:
            return f"{shown}^{{{self.show(exponent)}}}"
        is_short = exponent.is_Integer or isinstance(exponent, Symbol | Indexed)
        return f"{shown}^{self.show(exponent) if is_short else self.bracketed(exponent)}"

    def product(self, expr: Expr) -> str:
        number, rest = expr.as_coeff_Mul()
        above, below = [S(abs(number.p))], [S(number.q)]
        for factor in sorted(Mul.make_args(rest), key=_factor_place):
            if factor.is_Pow and _is_negative(factor.exp):
                below.append(factor.base**-factor.exp)
            else:
                above.append(factor)
        above, below = ([factor for factor in side if factor != 1] for side in (above, below))
        return ("-" if number < 0 else "") + (self.fraction(above, below) if below else self.row(above))

    def row(self, factors: list[Expr]) -> str:
        shown = (" " if self.latex else "*").join(map(self.operand, factors)) or "1"
        return shown.replace(r" \frac", r" \cdot \frac") if any(f.func == held for f in factors) else shown

    def fraction(self, above: list[Expr], below: list[Expr]) -> str:
        # 1/m stands in front of a sum, not under it.
        has_sum_below = any(factor.has(*OPERATORS) for factor in below)
        after = [] if has_sum_below else [factor for factor in above if factor.has(*OPERATORS)]
        above = [factor for factor in above if factor not in after]
        if self.latex:
            top, bottom = (
                self.show(side[0]) if len(side) == 1 else self.row(side) for side in (above, below)
            )
            shown = rf"\frac{{{top}}}{{{bottom}}}"
        else:
            shown = self.row(above) + "/" + (self.row(below) if len(below) == 1 else f"({self.row(below)})")
        return shown + (" " if self.latex else " * ") + self.row(after) if after else shown

    def repeated(self, expr: Expr) -> str:
        word = "sum" if isinstance(expr, Sum) else "prod"
        shown = self.operand(expr.function) if self.latex else self.show(expr.function)
        for index, first, last in expr.limits:
            # From 1 over all samples or features goes without saying.
            ends = f"_{{{index}}}" if first == 1 else f"_{{{index}={first}}}^{{{last}}}"
            shown = rf"\{word}{ends} {shown}" if self.latex else f"{word}_{index}({shown})"
        return shown

    def derivative(self, expr: Expr) -> str:
        (variable,) = (self.show(variable) for variable in expr.variables)
        if not self.latex:
            return f"d/d{variable}({self.show(expr.expr)})"
        if isinstance(expr.expr, Symbol | Indexed):
            return rf"\frac{{\partial {self.show(expr.expr)}}}{{\partial {variable}}}"
        body = self.show(expr.expr) if isinstance(expr.expr, Function) else self.bracketed(expr.expr)
        return rf"\frac{{\partial}}{{\partial {variable}}} {body}"

    def call(self, expr: Expr) -> str:
        name, argument = expr.func.__name__, expr.args[0]
        if expr.func in (vector, held):
            return self.show(argument)
        if expr.func == expectation:
            return f"E[{self.show(argument)}]"
        if not self.latex:
            return f"{'ln' if name == 'log' else name}({', '.join(map(self.show, expr.args))})"
        if expr.func == dot:
            sides = (self.show(side) if side.func == vector else self.bracketed(side) for side in expr.args)
            return r" \cdot ".join(sides)
        if expr.func == norm:
            return rf"\|{self.show(argument)}\|"
        if expr.func == exp:
            exponent = self.show(argument)
            return rf"\exp{self.bracketed(argument)}" if r"\frac" in exponent else f"e^{{{exponent}}}"
        if name.startswith("log") and (argument.is_Integer or isinstance(argument, Symbol | Indexed)):
            return f"{self.name(name)} {self.show(argument)}"
        return self.name(name) + self.bracketed(argument)


to_text = Printer(latex=False).show
to_latex = Printer(latex=True).show
