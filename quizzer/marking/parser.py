"""Tokens to a tree, by recursive descent: sums, products and powers.

Where two careful readers would group the text differently, it is refused with both readings.
"""

from quizzer.marking.marks import Unreadable
from quizzer.marking.operands import BARS, OPENERS, STARTS, Operands, derivative_of
from quizzer.marking.symbols import OVER
from quizzer.marking.tree import BINDERS, Node, call, joined, open_letters, walk

_SIGNS = ("=", "<", ">", "<=", ">=")
_POSTFIXES = {"^", "%", "'", "norm-order"}
_PRODUCT_SIGNS = ("*", "·", "/")


class Parser(Operands):
    def whole(self, relations: bool) -> Node:
        self.comparing = relations
        node = self.relations() if relations else self.entries(bracketed=False)
        if self.next.kind != "end":
            raise self.unexpected()
        return node

    def relations(self) -> Node:
        found = [self.relation()]
        while self.skip(",") or self.skip(";"):
            self.skip(",")
            found.append(self.relation())
        if len(found) > 1 and any(node.kind != "relation" for node in found):
            raise Unreadable("expected-relation")
        return joined("all", found)

    def relation(self) -> Node:
        sides, signs = [self.expression()], []
        if self.skip("∈"):
            return self.interval(sides[0])
        while self.next.kind in _SIGNS:
            signs.append(self.take().kind)
            sides.append(self.expression())
        return Node("relation", tuple(sides), indices=tuple(signs)) if signs else sides[0]

    def interval(self, member: Node) -> Node:
        """`x ∈ (a, b]` as `a < x <= b`."""
        opener = self.expected("(", "[")
        low = self.bound("-")
        self.expected(",", ";")
        high = self.bound("+")
        closer = self.expected(")", "]")
        signs = ["<" if sign in "()" else "<=" for sign, end in ((opener, low), (closer, high)) if end]
        if not signs:
            raise Unreadable("expected-relation")
        return Node("relation", tuple(filter(None, (low, member, high))), indices=tuple(signs))

    def expected(self, *kinds: str) -> str:
        if self.next.kind not in kinds:
            raise self.unexpected()
        return self.take().kind

    def bound(self, outwards: str) -> Node | None:
        if self.next.kind == outwards and self.tokens[self.place + 1].kind == "∞":
            self.take()
        elif outwards == "-":
            return self.expression()
        return None if self.skip("∞") else self.expression()

    def expression(self) -> Node:
        top = self.terms()
        if self.next.kind != OVER:
            return top
        self.take()
        return Node("mul", (top, Node("over", (self.terms(),))))

    def terms(self) -> Node:
        terms = [self.term(self.take().kind if self.next.kind in ("+", "-") else "+")]
        while self.next.kind in ("+", "-"):
            if self.spaces_separate and self.next.spaced and not self.tokens[self.place + 1].spaced:
                break
            terms.append(self.term(self.take().kind))
        return terms[0] if len(terms) == 1 else Node("add", tuple(terms))

    def term(self, sign: str) -> Node:
        factors = self.factors()
        node = factors[0] if len(factors) == 1 else Node("mul", tuple(factors))
        return Node("neg", (node,)) if sign == "-" else node

    def factors(self, until_derivative: bool = False) -> list[Node]:
        first = self.place
        found = [self.signed() if self.next.kind == "-" else self.power()]
        while True:
            if self.spilled:
                found += self.spilled
                self.spilled.clear()
            kind = self.next.kind
            if until_derivative and self.derivative_follows(kind in ("*", "·")):
                return found
            if kind == "/" and found[-1].kind == "d":
                self.take()
                found.append(self.derivative(found.pop(), self.operand()))
            elif kind == "/":
                found.append(self.divisor(first, found[-1]))
            elif kind in _PRODUCT_SIGNS:
                self.take()
                factor = self.signed() if self.next.kind == "-" else self.power()
                found.append(Node("dot", (factor,)) if kind == "·" and self.vectors else factor)
            elif kind in STARTS and self.multiplies():
                found.append(self.adjacent(found[-1]))
            elif kind == "<" and self.inner_product_follows():
                found.append(self.power())
            else:
                return found

    def inner_product_follows(self) -> bool:
        """`y <w, x>` has an inner product, but `0 < a, b > 0` is two inequalities."""
        ahead = [token.kind for token in self.tokens[self.place + 1 : self.place + 20]]
        if not self.vocabulary.ranges or ">" not in ahead[:-1]:
            return False
        inside, after = ahead[: ahead.index(">")], ahead[ahead.index(">") + 1]
        if inside.count(",") != 1 or any(kind in _SIGNS for kind in inside):
            return False
        return not self.comparing or (after not in STARTS and after != "-")

    def multiplies(self) -> bool:
        """Whether the next token begins another factor, with no sign before it."""
        token = self.next
        if token.kind not in STARTS or (self.spaces_separate and token.spaced):
            return False
        return token.kind != "|" or not self.in_bars

    def adjacent(self, previous: Node) -> Node:
        token, before, first = self.next, self.tokens[self.place - 1], self.place - 1
        if token.kind == "number" and before.kind in ("number", "name", "%"):
            code = "two-numbers" if before.kind != "name" else "missing-operator"
            raise Unreadable(code, span=(before.start, token.end))
        factor = self.power()
        if token.kind == "⅟" and previous.kind == "number" and previous.text.isdigit():
            parts = [node.text for node in walk(factor) if node.kind not in ("mul", "over")]
            if len(parts) == 2 and all(map(str.isdigit, parts)) and float(parts[0]) < float(parts[1]):
                fraction = "/".join(parts)
                raise self.ambiguous(f"{previous.text} + {fraction}", f"{previous.text}*{fraction}", first)
        return factor

    def divisor(self, first: int, top: Node) -> Node:
        slash = self.place
        self.take()
        bottom = self.signed()
        if self.multiplies() and not self.ends_divisor(top, bottom, slash):
            above, below, rest = self.source(first, slash), self.source(slash + 1), self.following()
            raise self.ambiguous(f"{above}/({below}*{rest})", f"({above}/{below})*{rest}", first)
        return Node("over", (bottom,))

    def ends_divisor(self, top: Node, bottom: Node, slash: int) -> bool:
        """Nobody reads `1/m sum`, `1/2 x`, `1/(2m)x` or `eta/m (h - y)` as one long denominator."""
        token = self.next
        if token.kind == "binder" or self.derivative_follows():
            return True
        if self.tokens[slash + 1].kind == "(" and (token.kind not in OPENERS or bottom.kind == "mul"):
            return True
        if not token.spaced:
            return token.kind in BARS and top.kind == self.tokens[self.place - 1].kind == "number"
        if self.tokens[slash].spaced:
            return False
        return top.kind == "number" or token.kind in OPENERS or self.tokens[self.place - 1].kind == ")"

    def following(self) -> str:
        start = self.place
        self.power()
        return self.source(start)

    def signed(self) -> Node:
        if self.next.kind != "-":
            return self.power()
        self.take()
        return Node("neg", (self.power(),))

    def power(self) -> Node:
        first, depth = self.place, self.depth
        if self.next.kind == "name" or self.next.kind == "number":
            node = self.take().node
        else:
            self.descend()
            node = self.operand()
        while self.next.kind in _POSTFIXES:
            if self.next.kind == "norm-order" and node.kind == "number":
                break  # it belongs to the norm that this number is the power of
            self.descend()
            token = self.take()
            span = token.start, token.end
            if token.kind == "^":
                node = self.raised(node, first)
            elif token.kind == "norm-order":
                node = _with_order(node, token.node, span)
            elif token.kind == "%" and node.kind == "percent":
                raise Unreadable("unexpected", "%", span=span)
            else:
                node = Node("percent" if token.kind == "%" else "prime", (node,), span=span)
        self.depth = depth
        return node

    def raised(self, base: Node, first: int) -> Node:
        if self.skip("transposed"):
            return Node("transposed", (base,))
        caret = self.place
        self.skip("+")
        enclosed = self.next.kind in OPENERS
        exponent = self.signed()
        if not enclosed and self.runs_on(base, exponent):
            below, above, rest = self.source(first, caret - 1), self.source(caret), self.following()
            raise self.ambiguous(f"{below}^({above}*{rest})", f"{below}^({above})*{rest}", first)
        return Node("pow", (base, exponent))

    def runs_on(self, base: Node, exponent: Node) -> bool:
        """`w^2x` is clear, but in `e^2x` or `e^wx` the exponent may go on."""
        if self.next.kind != "name" or self.next.spaced or self.next.node.text == base.text == "e":
            return False
        exponent = exponent.args[0] if exponent.kind == "neg" else exponent
        return exponent.kind != "number" or base.kind == "number" or base.text == "e"

    def bare_argument(self, function: str, first: int) -> Node:
        """The argument of a function written without brackets."""
        start = self.place
        argument = self.signed()
        token, root = self.next, function == "sqrt"
        if argument.kind == "number" and token.kind == "name" and not token.spaced and not root:
            argument = Node("mul", (argument, self.power()))
        if self.next.kind == "/":
            clear = root or self.tokens[self.place + 1].kind == "function"
        else:
            clear = not self.multiplies() or self.next.kind in ("function", "√", "binder")
            clear = clear or (root and (self.next.spaced or self.next.kind in OPENERS))
        if not clear:
            inside, sign = self.source(start), "/" if self.skip("/") else "*"
            rest = sign + self.following()
            raise self.ambiguous(f"{function}({inside}{rest})", f"{function}({inside}){rest}", first)
        return argument

    def binder(self, head: Node) -> Node:
        """A sum takes the whole following product, less any last factors that it cannot affect."""
        like_call = self.next.kind == "(" and not self.next.spaced and self.text[self.next.start - 1] != "}"
        like_call = like_call and self.text[self.tokens[self.place - 1].start].isascii()
        like_call = like_call and not head.bounds
        first, self.range = self.place - 1, None
        if self.next.kind in ("*", "·"):
            raise self.unexpected()
        spaces, self.spaces_separate = self.spaces_separate, False
        factors = self.factors()
        self.spaces_separate = spaces
        called = head.kind == "mean" or self.text.endswith(".", 0, (head.span or (0,))[0]) or self.range
        if self.range and not head.indices:
            head, self.range = head._replace(indices=self.range.indices, bounds=self.range.bounds), None
        if like_call and factors[0].kind == "pow" and factors[0].args[0].kind != "add":
            if called and self.tokens[self.end_of_call(first) + 1].kind == "^":
                self.spilled += factors[1:]
                return Node("pow", (head._replace(args=factors[0].args[:1]), factors[0].args[1]))
            self.refuse_power_of_call(first)
        kept = len(factors)
        doubled = not head.indices and self.tokens[first - 1].kind == "binder"  # ΣΣ has two indices to find
        if not doubled and (like_call or head.kind != "prod"):
            letters = set(head.indices) or {index[0] for node in walk(factors[0]) for index in node.indices}
            while kept > 1 and not self.depends(factors[kept - 1], letters, factors[0]):
                kept -= 1
        self.spilled += factors[kept:]
        return head._replace(args=(joined("mul", factors[:kept]),))

    def end_of_call(self, first: int) -> int:
        depth = 0
        for place in range(first + 1, self.place):
            depth += (self.tokens[place].kind == "(") - (self.tokens[place].kind == ")")
            if not depth:
                break
        return place

    def refuse_power_of_call(self, first: int) -> None:
        """To a programmer `sum(g)^2` is the square of the sum; to others, the sum of the squares."""
        place = self.end_of_call(first)
        if self.tokens[place + 1].kind == "^":
            name, inside = self.source(first, first + 1), self.source(first + 1, place + 1)
            power = self.source(place + 1)
            raise self.ambiguous(f"{name}({inside}{power})", f"({name}{inside}){power}", first)

    def depends(self, factor: Node, letters: set[str], leading: Node) -> bool:
        if letters & open_letters(factor):
            return True
        if (
            letters & open_letters(leading)
            or (factor.args or (factor,))[0].kind in BINDERS
            or factor.kind in BINDERS
        ):
            return False
        variables = self.vocabulary.variables
        return any(node.text in variables and variables[node.text].ranges for node in walk(factor))

    def derivative(self, top: Node, bottom: Node) -> Node:
        if bottom.kind != "d" or not bottom.args or bottom.args[0].kind != "name":
            raise Unreadable("bad-derivative", span=top.span)
        if top.args:
            return derivative_of(top.args[0], bottom.args[0], top.span)
        if not self.wide and (self.next.kind in OPENERS or self.wide is False):
            return derivative_of(self.power(), bottom.args[0], top.span)
        return derivative_of(joined("mul", self.factors(until_derivative=True)), bottom.args[0], top.span)


def _with_order(node: Node, order: Node, span: tuple[int, int]) -> Node:
    if node.kind == "pow":
        return Node("pow", (_with_order(node.args[0], order, span), node.args[1]))
    if (
        node.kind != "call"
        or node.text not in ("norm", "abs")
        or len(node.args) > 1
        or not order.text.isdigit()
    ):
        raise Unreadable("bad-subscript", span=span)
    return call("norm", *node.args, *([order] if order.text == "1" else []))
