"""A tree as plain text that reads back to the same tree, and as LaTeX."""

from quizzer.marking.decimals import number_latex
from quizzer.marking.symbols import GREEK
from quizzer.marking.tree import BINDERS, Node, joined, walk

_ATOMS = ("number", "name", "call", "slope", "list")
_SIGNS = {">=": r"\ge", "<=": r"\le"}
_FACTOR_SIGNS = {"over": "/", "dot": "·"}
_ACCENTS = ("hat", "bar", "tilde")
_NAMED = ("exp", "ln", "sin", "cos", "tan", "sinh", "cosh", "tanh", "max", "min")
_SPELT = {"sigma": r"\sigma", "log2": r"\log_2", "log10": r"\log_{10}"} | {
    name: "\\" + name for name in _NAMED
}
# LaTeX has no commands for the Greek letters that look like Latin ones.
_COMMANDS = {name for name in GREEK if name.islower() and name != "omicron"} | {
    *("Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Phi", "Psi", "Omega")
}


def plain(node: Node) -> str:
    kind, args = node.kind, node.args
    match kind:
        case "number":
            return node.text
        case "name":
            return node.text + _subscript(node.indices) if node.indices else node.text
        case "add":
            return _terms([(term.kind == "neg", _term(term)) for term in args])
        case "neg":
            return "-" + _term(node)
        case "mul":
            return _product(args)
        case "pow":
            return f"{_atom(args[0])}^{_exponent(args[1])}"
        case "call" | "slope":
            return f"{node.text}{''.join(node.bounds)}({', '.join(map(plain, args))})"
        case "percent" | "prime" | "transposed":
            return _atom(args[0]) + {"percent": "%", "prime": "'", "transposed": "^T"}[kind]
        case "list":
            return f"[{', '.join(map(plain, args))}]"
        case "diff":
            return f"d/d{plain(args[1])}({plain(args[0])})"
        case "d":
            return "d" + "".join(map(_atom, args))
        case "relation":
            return plain(args[0]) + "".join(
                f" {s} {plain(a)}" for s, a in zip(node.indices, args[1:], strict=True)
            )
        case "all":
            return ", ".join(map(plain, args))
        case _:
            below = _limits(node, "!=") if node.bounds or node.text else _subscript(node.indices)
            return f"{kind}{below}({plain(args[0])})"


def _subscript(indices: tuple[str, ...]) -> str:
    if all(len(index) == 1 for index in indices) and (len(indices) < 2 or set(indices) <= set("ijk")):
        return "_" + "".join(indices) if indices else ""
    return f"_{{{','.join(indices)}}}"


def _limits(node: Node, unequal: str = r" \ne ") -> str:
    first, last = node.bounds or ("", "")
    letters = ",".join(node.indices)
    parts = [f"{letters}={first}"] * bool(first) + [letters + unequal + node.text] * bool(node.text)
    below = f"_{{{','.join(parts) or letters}}}" if letters else ""
    return below + (last and f"^{{{last}}}")


def _terms(terms: list[tuple[bool, str]]) -> str:
    text = "".join(f" {'-' if negative else '+'} {term}" for negative, term in terms)
    return "-" * terms[0][0] + text[3:]


def _term(node: Node) -> str:
    node = node.args[0] if node.kind == "neg" else node
    return f"({plain(node)})" if node.kind in ("add", "neg") else plain(node)


def _atom(node: Node) -> str:
    return plain(node) if node.kind in _ATOMS else f"({plain(node)})"


def _exponent(node: Node) -> str:
    return plain(node) if node.kind in ("number", "name") else f"({plain(node)})"


def _product(factors: tuple[Node, ...]) -> str:
    text = ""
    for place, factor in enumerate(factors):
        sign = _FACTOR_SIGNS.get(factor.kind, "*")
        factor = factor if sign == "*" else factor.args[0]
        kind = factor.kind
        if kind in BINDERS:
            bracketed = any(node.kind == "name" for later in factors[place + 1 :] for node in walk(later))
        else:
            bracketed = kind == "add" or kind == "neg" or (kind == "mul" and (place > 0 or _greedy(factor)))
        text += f"{sign}({plain(factor)})" if bracketed else sign + plain(factor)
    return text[1:]


def _greedy(node: Node) -> bool:
    """Whether it ends in a sum or a derivative, which would seem to take in what follows."""
    while node.kind in ("mul", "over", "dot"):
        node = node.args[-1]
    return node.kind in (*BINDERS, "diff")


def latex(node: Node) -> str:
    kind, args = node.kind, node.args
    match kind:
        case "number":
            return number_latex(node.text)
        case "name":
            return _latex_name(node)
        case "add":
            return _terms([(term.kind == "neg", _latex_term(term)) for term in args])
        case "neg":
            return "-" + _latex_term(node)
        case "mul":
            return _latex_product(args)
        case "pow":
            return f"{_latex_base(args[0])}^{{{latex(args[1])}}}"
        case "call" | "slope":
            return _latex_call(node)
        case "percent" | "prime" | "transposed":
            return _latex_base(args[0]) + {"percent": r"\%", "prime": "'", "transposed": r"^{\top}"}[kind]
        case "list" if all(row.kind == "list" for row in args):
            rows = r" \\ ".join(" & ".join(map(latex, row.args)) for row in args)
            return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"
        case "list":
            return _round(r",\ ".join(map(latex, args)))
        case "diff" if args[0].kind == "name":
            return rf"\frac{{\partial {latex(args[0])}}}{{\partial {latex(args[1])}}}"
        case "diff":
            return rf"\frac{{\partial}}{{\partial {latex(args[1])}}} {_round(latex(args[0]))}"
        case "d":
            return r"\partial " + "".join(map(_latex_base, args))
        case "relation":
            rest = zip(node.indices, args[1:], strict=True)
            return latex(args[0]) + "".join(f" {_SIGNS.get(sign, sign)} {latex(side)}" for sign, side in rest)
        case "all":
            return r",\ ".join(map(latex, args))
        case "mean":
            return rf"\operatorname{{mean}}{_limits(node)}{_round(latex(args[0]))}"
        case _:
            return rf"\{kind}{_limits(node)} {_latex_factor(args[0])}"


def _round(inside: str) -> str:
    return rf"\left({inside}\right)"


def _latex_word(word: str) -> str:
    if word in _COMMANDS:
        return "\\" + word
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"


def _latex_name(node: Node) -> str:
    base, *parts = node.text.split("_")
    if (stem := base.rstrip("0123456789")) != base:
        base, parts = stem, [base[len(stem) :], *parts]
    text = _latex_word(base)
    if parts and parts[0] in _ACCENTS:
        text = rf"\{parts.pop(0)}{{{text}}}"
    below = [*map(_latex_word, parts), _subscript(node.indices).strip("_{}")]
    return f"{text}_{{{','.join(filter(None, below))}}}" if any(below) else text


def _latex_term(node: Node) -> str:
    return _latex_factor(node.args[0] if node.kind == "neg" else node)


def _latex_factor(node: Node) -> str:
    return _round(latex(node)) if node.kind in ("add", "neg") else latex(node)


def _latex_base(node: Node) -> str:
    scientific = node.kind == "number" and "e" in node.text.lower()
    simple = node.kind in _ATOMS and not scientific and not (node.args and node.text in ("exp", "pow", "dot"))
    return latex(node) if simple else _round(latex(node))


def _latex_product(factors: tuple[Node, ...]) -> str:
    """Each run of divisors makes a fraction of the factors before it, back to the last fraction."""
    groups: list[tuple[list[Node], list[Node]]] = [([], [])]
    for factor in factors:
        if factor.kind != "over" and groups[-1][1]:
            groups.append(([], []))
        groups[-1][factor.kind == "over"].append(factor.args[0] if factor.kind == "over" else factor)
    pieces = []
    for place, (above, below) in enumerate(groups):
        if below:
            top = joined("mul", [above[0].args[0] if above[0].kind == "dot" else above[0], *above[1:]])
            dot = (r"\cdot " if above[0].kind == "dot" else r"\times ") * (place > 0)
            pieces.append(rf"{dot}\frac{{{latex(top)}}}{{{latex(joined('mul', below))}}}")
        else:
            pieces += [
                _latex_beside(factor, not place and not index, index == len(above) - 1)
                for index, factor in enumerate(above)
            ]
    return " ".join(pieces)


def _latex_beside(factor: Node, first: bool, last: bool) -> str:
    dotted = factor.kind == "dot"
    factor = factor.args[0] if dotted else factor
    is_dot = factor.kind == "call" and factor.text == "dot"
    text = _round(latex(factor)) if is_dot or (_greedy(factor) and not last) else _latex_factor(factor)
    numeral = text[0] in "0123456789." or text.startswith(r"\frac")
    if first or not (dotted or numeral):
        return text
    return (
        rf"\times {text}" if numeral else rf"\cdot {text}"
    )  # a dot before a digit looks like a decimal point


def _latex_call(node: Node) -> str:
    name, inside = node.text, [latex(arg) for arg in node.args] if node.text not in ("dot", "pow") else []
    match name if node.kind == "call" else "":
        case "sqrt":
            return rf"\sqrt{{{inside[0]}}}"
        case "root":
            return rf"\sqrt[{inside[1]}]{{{inside[0]}}}"
        case "abs":
            return rf"\left|{inside[0]}\right|"
        case "norm":
            return rf"\left\|{inside[0]}\right\|" + "".join(f"_{{{order}}}" for order in inside[1:])
        case "exp" if r"\frac" not in inside[0] and r"\sum" not in inside[0]:
            return rf"\mathrm{{e}}^{{{inside[0]}}}"
        case "dot":
            return r" \cdot ".join(map(_latex_base, node.args))
        case "pow":
            return latex(Node("pow", node.args))
    head = _SPELT.get(name, rf"\operatorname{{{name}}}") + "".join(node.bounds)
    return head + _round(", ".join(inside))
