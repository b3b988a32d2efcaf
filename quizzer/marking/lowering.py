"""A tree to a tape: sums unrolled, vectors taken entry by entry, derivatives worked out."""

from collections.abc import Callable, Mapping

from quizzer.marking import calculus, grids
from quizzer.marking.decimals import ratio_of
from quizzer.marking.grids import Tensor
from quizzer.marking.indices import BARE, values_of
from quizzer.marking.limits import MOST_DEPTH
from quizzer.marking.marks import Unreadable
from quizzer.marking.tape import Tape
from quizzer.marking.tree import Node
from quizzer.marking.vocabulary import Variable, Vocabulary

_NODE_WORK = 3


class Lowering:
    def __init__(
        self,
        tape: Tape,
        vocabulary: Vocabulary,
        letters: Mapping[str, int],
        definitions: Mapping[str, Node],
        derivatives: bool = False,
        primed: Node | None = None,
    ) -> None:
        self.tape, self.vocabulary, self.definitions = tape, vocabulary, definitions
        self.letters = dict(letters)  # the present value of each count and index
        self.derivatives = derivatives  # allowed only in the steps of a derivation
        self.primed = primed  # what f' is the derivative by
        self.defined: dict[str, Tensor] = {}
        self.depth = 0

    def lower(self, node: Node) -> Tensor:
        self.tape.budget.spend(_NODE_WORK)
        if not node.args:
            return _RULES[node.kind](self, node)
        self.depth += 1
        if self.depth > 3 * MOST_DEPTH:
            raise Unreadable("too-deep", MOST_DEPTH)
        tensor = _RULES[node.kind](self, node)
        self.depth -= 1
        return tensor

    def scalar(self, node: Node) -> int:
        tensor = self.lower(node)
        if not isinstance(tensor, int):
            raise self.misshapen(node)
        return tensor

    def misshapen(self, node: Node) -> Unreadable:
        return Unreadable("needs-index" if self.vocabulary.ranges else "shapes-differ", span=node.span)

    def number(self, node: Node) -> Tensor:
        return self.tape.number(*ratio_of(node.text))

    def name(self, node: Node) -> Tensor:
        name, tape = node.text, self.tape
        if name in self.letters and not node.indices:
            return tape.number(self.letters[name])
        if variable := self.vocabulary.variables.get(name):
            if not variable.ranges:
                return tape.input(name, variable.domain) if variable.domain else self.entry(variable, [])
            given = [self.index(index, node) for index in node.indices]
            implied = self.letters.get(BARE + variable.letters[0])
            return self.entry(variable, given or ([] if implied is None else [implied]))
        if name == "pi":
            return tape.binary("mul", tape.number(4), tape.unary("atan", tape.number(1)))
        if name in ("e", "E"):
            return tape.unary("exp", tape.number(1))
        raise Unreadable("unknown-index", name, span=node.span)

    def index(self, written: str, owner: Node) -> int:
        if written.isdigit():
            return int(written[:6])
        if written[0] not in self.letters:
            raise Unreadable("unknown-index", written[0], span=owner.span)
        return self.letters[written[0]] + int(written[1:] or 0)

    def entry(self, variable: Variable, indices: list[int]) -> Tensor:
        if len(indices) < len(variable.ranges):
            values = values_of(variable.ranges[len(indices)], self.letters)
            self.tape.budget.spend(_NODE_WORK * len(values))
            return grids.stacked([self.entry(variable, [*indices, value]) for value in values])
        label = f"{variable.name}_{{{','.join(map(str, indices))}}}" if indices else variable.name
        if variable.domain:
            return self.tape.input(label, variable.domain)
        if variable.definition is None:
            return self.tape.number(int(indices[0] == indices[1]))  # the identity matrix
        if label not in self.defined:
            outer = self.letters
            self.letters = {count: outer[count] for count in self.vocabulary.counts}
            self.letters.update(zip(variable.letters, indices, strict=True))
            self.defined[label] = self.lower(
                Node("add", (self.definitions[variable.name],))
            )  # a level deeper
            self.letters = outer
        return self.defined[label]

    def add(self, node: Node) -> Tensor:
        total = self.lower(node.args[0])
        for term in node.args[1:]:
            operation, value = (
                ("sub", self.lower(term.args[0])) if term.kind == "neg" else ("add", self.lower(term))
            )
            if isinstance(total, int) and isinstance(value, int):
                total = self.tape.binary(operation, total, value)
            elif {len(grids.shape(total)), len(grids.shape(value))} == {0, 2}:
                raise Unreadable("shapes-differ")
            else:
                total = grids.paired(self.tape, operation, total, value)
        return total

    def neg(self, node: Node) -> Tensor:
        return self.applied("neg", self.lower(node.args[0]))

    def applied(self, function: str, tensor: Tensor, *others: int) -> Tensor:
        if isinstance(tensor, int):
            return calculus.apply(self.tape, function, tensor, *others)
        return grids.mapped(
            self.tape, lambda place: calculus.apply(self.tape, function, place, *others), tensor
        )

    def mul(self, node: Node) -> Tensor:
        product, dotted, closed = self.lower(node.args[0]), False, False
        for factor in node.args[1:]:
            dotted = dotted or factor.kind == "dot"
            if factor.kind == "over":
                operation, value = "div", self.lower(factor.args[0])
            else:
                operation, value = "mul", self.lower(factor.args[0] if factor.kind == "dot" else factor)
            if isinstance(value, int):
                if isinstance(product, int):
                    product = self.tape.binary(operation, product, value)
                else:
                    product = grids.paired(self.tape, operation, product, value)
            elif operation == "div" or closed:  # in x w·x, which two vectors make the dot product?
                raise self.misshapen(factor)
            elif not isinstance(product, int) and len(product[0]) == len(value[0]) == 1:
                if not dotted and not self.over_features(len(value)):
                    raise self.misshapen(factor)
                product, closed = grids.dot(self.tape, product, value), True
            else:
                product = grids.matrix_product(self.tape, product, value)
        return product

    def over_features(self, length: int) -> bool:
        """`w x` is a dot product, but `(h - y) x` over the samples has lost its sum and its indices."""
        samples = self.vocabulary.ranges.get("i")
        return bool(self.vocabulary.ranges) and (
            not samples or len(values_of(samples, self.letters)) != length
        )

    def pow(self, node: Node) -> Tensor:
        base, exponent = node.args
        if base.kind == "name" and base.text in ("e", "E") and base.text not in self.vocabulary.variables:
            return self.applied("exp", self.lower(exponent))
        return self.tape.binary("pow", self.scalar(base), self.scalar(exponent))

    def call(self, node: Node) -> Tensor:
        name, tape = node.text, self.tape
        first = self.lower(node.args[0])
        if name == "dot":
            return grids.dot(tape, first, self.lower(node.args[1]))
        others = [self.scalar(arg) for arg in node.args[1:]]
        if name in ("norm", "abs"):
            order = tape.ratio(others[0]) if others else (2, 1)
            if order not in ((1, 1), (2, 1)) or (
                name == "abs" and not self.vocabulary.ranges and grids.shape(first)
            ):
                raise Unreadable("bad-arguments", name, span=node.span)
            return grids.norm(tape, first, order[0])
        if name in ("max", "min") and not others:
            if isinstance(first, int):
                raise Unreadable("bad-arguments", name, span=node.span)
            return tape.total(name, grids.flat(first))
        return self.applied(name, first, *others)

    def percent(self, node: Node) -> Tensor:
        return grids.paired(self.tape, "div", self.lower(node.args[0]), self.tape.number(100))

    def transposed(self, node: Node) -> Tensor:
        return grids.transposed(self.lower(node.args[0]))

    def prime(self, node: Node) -> Tensor:
        tensor = self.lower(node.args[0])
        if not isinstance(tensor, int):
            return grids.transposed(tensor)
        if self.primed is None:
            raise Unreadable("derivative" if self.vocabulary.variables else "unexpected", "'", span=node.span)
        return self.diff(Node("diff", (node.args[0], self.primed)))

    def listed(self, node: Node) -> Tensor:
        return grids.stacked([self.lower(entry) for entry in node.args])

    def binder(self, node: Node) -> Tensor:
        if len(node.indices) != 1 or not node.bounds or not all(node.bounds):
            raise Unreadable("bad-sum", span=node.span)
        outer, total = self.letters, None
        every = range(self.index(node.bounds[0], node), self.index(node.bounds[1], node) + 1)
        self.tape.budget.spend(_NODE_WORK * len(every))
        skipped = self.index(node.text, node) if node.text else None
        values = [value for value in every if value != skipped]
        for value in values:
            self.letters = outer | {node.indices[0]: value}
            term = self.lower(node.args[0])
            operation = "mul" if node.kind == "prod" else "add"
            total = term if total is None else grids.paired(self.tape, operation, total, term)
        self.letters = outer
        total = self.tape.number(int(node.kind == "prod")) if total is None else total
        return (
            grids.paired(self.tape, "div", total, self.tape.number(len(values)))
            if node.kind == "mean"
            else total
        )

    def diff(self, node: Node) -> Tensor:
        if not self.derivatives:
            raise Unreadable("derivative", span=node.span)
        by, of, tape = self.lower(node.args[1]), self.lower(node.args[0]), self.tape
        if any(map(tape.ratio, grids.flat(by))) or not (isinstance(by, int) or isinstance(of, int)):
            raise Unreadable("bad-derivative", span=node.span)
        pairs = iter([(top, bottom) for top in grids.flat(of) for bottom in grids.flat(by)])
        return grids.mapped(
            tape, lambda _: calculus.derivative(tape, *next(pairs)), of if isinstance(by, int) else by
        )

    def slope(self, node: Node) -> Tensor:
        if not self.derivatives:
            raise Unreadable("derivative", span=node.span)
        if len(node.args) > 1 or node.text in ("norm", "dot"):
            raise Unreadable("bad-derivative", span=node.span)
        at = self.tape.unary("same", self.scalar(node.args[0]))
        value = calculus.apply(self.tape, node.text, at)
        for _ in node.bounds:
            value = calculus.derivative(self.tape, value, at)
        return value

    def stray(self, node: Node) -> Tensor:
        raise Unreadable("bad-derivative", span=node.span)


_RULES: dict[str, Callable[[Lowering, Node], Tensor]] = {
    **{kind: getattr(Lowering, kind) for kind in ("number", "name", "add", "neg", "mul", "pow", "call")},
    **{kind: getattr(Lowering, kind) for kind in ("percent", "transposed", "prime", "diff", "slope")},
    **dict.fromkeys(("sum", "prod", "mean"), Lowering.binder),
    **{"list": Lowering.listed, "d": Lowering.stray},
}
