"""The parser's lower half: its place in the tokens, and brackets, lists, bars, fractions and calls."""

from abc import ABC, abstractmethod

from quizzer.marking.limits import MOST_DEPTH
from quizzer.marking.marks import Span, Unreadable
from quizzer.marking.symbols import CLOSE_BAR, OPEN_BAR, legible
from quizzer.marking.tokens import Token
from quizzer.marking.tree import Node, call, joined, number
from quizzer.marking.vocabulary import Vocabulary

OPENERS = {"(": ")", "[": "]", "{": "}"}
BARS = ("|", OPEN_BAR)
STARTS = {*OPENERS, *BARS, "number", "name", "function", "array", "binder", "d", "∇", "√", "⅟", "⟨"}

_CLOSERS = {*OPENERS.values(), "⟩", CLOSE_BAR}
_ARGUMENTS = {"max": range(1, 100), "min": range(1, 100), "log": (1, 2), "norm": (1, 2)} | dict.fromkeys(
    ("pow", "root", "dot", "diff"), (2,)
)


def derivative_of(body: Node, variable: Node, span: Span | None) -> Node:
    return Node("diff", (body, variable), span=span)


class Operands(ABC):
    def __init__(
        self, text: str, tokens: list[Token], vocabulary: Vocabulary, lists: bool, wide: bool | None
    ) -> None:
        self.text, self.tokens, self.vocabulary = text, tokens, vocabulary
        self.lists = lists  # a vector or a matrix is expected, so spaces may separate entries
        self.wide = wide  # whether d/dz takes the whole following product; None leaves it to the brackets
        self.vectors = bool(vocabulary.ranges) or lists
        self.next = tokens[0]
        self.place = self.depth = 0
        self.in_bars = self.spaces_separate = self.comparing = False
        self.spilled: list[Node] = []  # factors that a sum has read and handed back
        self.range: Node | None = None  # from sum(g_i^2, i=0..t)

    @abstractmethod
    def expression(self) -> Node: ...
    @abstractmethod
    def power(self) -> Node: ...
    @abstractmethod
    def bare_argument(self, function: str, first: int) -> Node: ...
    @abstractmethod
    def binder(self, head: Node) -> Node: ...
    @abstractmethod
    def derivative(self, top: Node, bottom: Node) -> Node: ...

    def take(self) -> Token:
        token = self.next
        self.place += 1
        self.next = self.tokens[self.place]
        return token

    def skip(self, kind: str) -> bool:
        return self.next.kind == kind and bool(self.take())

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise Unreadable("too-deep", MOST_DEPTH, span=(self.next.start, self.next.end))

    def source(self, first: int, stop: int | None = None) -> str:
        return legible(self.text[self.tokens[first].start : self.tokens[(stop or self.place) - 1].end])

    def ambiguous(self, one: str, other: str, first: int) -> Unreadable:
        return Unreadable(
            "ambiguous", one, other, span=(self.tokens[first].start, self.tokens[self.place - 1].end)
        )

    def unexpected(self) -> Unreadable:
        token = self.next
        if token.kind == "∞":
            return Unreadable("not-finite", span=(token.start, token.end))
        if token.kind == "end":
            token = self.tokens[max(self.place - 1, 0)]
        code = (
            "unfinished" if token is not self.next else "unopened" if token.kind in _CLOSERS else "unexpected"
        )
        if code == "unopened" and self.place and self.tokens[self.place - 1].kind in (*"+-*/^·,", *OPENERS):
            code, token = "unfinished", self.tokens[self.place - 1]
        return Unreadable(code, legible(self.text[token.start : token.end]), span=(token.start, token.end))

    def derivative_follows(self, ahead: int = 0) -> bool:
        kinds = [token.kind for token in self.tokens[self.place + ahead : self.place + ahead + 3]]
        return kinds[0] in ("d", "∇") or kinds == ["⅟", "{", "d"]

    def operand(self) -> Node:
        kind = self.next.kind
        if kind == "number" or kind == "name":
            return self.take().node
        if kind not in STARTS and kind != "<":
            raise self.unexpected()
        token = self.take()
        if kind in OPENERS:
            return self.enclosed(token, OPENERS[kind])
        if kind == "function":
            return self.applied(token.node)
        if kind == "⅟":
            return self.fraction(token)
        if kind in BARS:
            inside = self.enclosed(token, "|" if kind == "|" else CLOSE_BAR)
            return call("norm", *inside.args) if inside.text == "abs" and inside.args else call("abs", inside)
        if kind == "√":
            return self.applied(Node("call", (), "sqrt", span=(token.start, token.end)))
        if kind in ("⟨", "<"):
            inside = self.enclosed(token, "⟩" if kind == "⟨" else ">")
            return call("dot", *inside.args) if self.vocabulary.ranges and len(inside.args) == 2 else inside
        return self.binder(token.node) if kind == "binder" else self.prefixed(token)

    def prefixed(self, token: Token) -> Node:
        if token.kind == "array":
            return self.enclosed(self.take(), ")")
        half = Node("d", span=(token.start, token.end))
        if token.kind == "∇":
            return self.derivative(half, half._replace(args=(self.lone(),)))
        return half if self.next.kind in ("/", "}") else half._replace(args=(self.lone(),))

    def lone(self) -> Node:
        self.descend()
        node = self.operand()
        self.depth -= 1
        return node

    def enclosed(self, opener: Token, closer: str, arguments: bool = False) -> Node:
        outer = self.in_bars, self.spaces_separate, self.spilled
        self.in_bars, self.spilled = closer == "|", []
        inside = self.entries(bracketed=True, spaces=not arguments and closer != "|")
        if self.next.kind == "range":
            self.range = self.take().node
        if not self.skip(closer):
            if self.next.kind != "end" and self.next.kind not in _CLOSERS:
                raise self.unexpected()
            raise Unreadable("unclosed", legible(opener.kind), span=(opener.start, opener.end))
        self.in_bars, self.spaces_separate, self.spilled = outer
        return inside

    def entries(self, bracketed: bool, spaces: bool = True) -> Node:
        """One expression, a list of them, or rows of lists."""
        self.spaces_separate = spaces and self.lists and not self.has_commas()
        first = self.place
        rows = [[self.expression()]]
        if self.next.kind == ")":
            return rows[0][0]
        boxed = {self.is_boxed(first)}
        while True:
            kind = self.next.kind
            if kind == "," or kind == ";":
                self.take()
                if self.next.kind in _CLOSERS and (self.lists or len(rows[-1]) > 1):
                    break
                rows += [[]] * (kind == ";")
            elif not (self.spaces_separate and (kind in STARTS or kind in ("+", "-"))):
                break
            first = self.place
            rows[-1].append(self.expression())
            boxed.add(self.is_boxed(first))
        if boxed >= {True, False}:
            raise Unreadable("ragged")
        if len(rows) > 1:
            return Node("list", tuple(joined("list", row) for row in rows))
        row = rows[0]
        if not bracketed and self.spaces_separate and len(row) == 2 and row[0].kind != "list" == row[1].kind:
            return Node("mul", tuple(row))
        return joined("list", row)

    def is_boxed(self, first: int) -> bool | None:
        """Whether the entry just read is like [1] or like 1; None if it is neither."""
        if not self.lists or self.place - first > 4:
            return None
        kinds = [token.kind for token in self.tokens[first : self.place] if token.kind != "-"]
        return True if kinds == ["[", "number", "]"] else False if kinds == ["number"] else None

    def has_commas(self) -> bool:
        depth = 0
        for token in self.tokens[self.place :]:
            depth += (token.kind in OPENERS) - (token.kind in _CLOSERS)
            if depth < 0 or (token.kind == "," and not depth):
                return depth == 0
        return False

    def group(self, owner: Token) -> Node:
        """One argument of a LaTeX command."""
        if self.next.kind in OPENERS:
            opener = self.take()
            return self.enclosed(opener, OPENERS[opener.kind], arguments=True)
        if self.next.kind not in ("name", "number"):
            raise Unreadable("bad-fraction", span=(owner.start, owner.end))
        return self.take().node

    def fraction(self, token: Token) -> Node:
        top, bottom = self.group(token), self.group(token)
        if top.kind == "d":
            return self.derivative(top, bottom)
        return Node("mul", (top, Node("over", (bottom,))))

    def applied(self, head: Node) -> Node:
        first, name = self.place - 1, head.text
        primes: tuple[str, ...] = ()
        while len(primes) < 2 and self.skip("'"):
            primes += ("'",)
        exponent = self.lone() if self.skip("^") else None
        if exponent and exponent.kind != "number":
            raise Unreadable("power-on-function", name, span=head.span)
        if self.next.kind in OPENERS:
            opener = self.take()
            inside = self.enclosed(opener, OPENERS[opener.kind], arguments=True)
            if name == "sqrt" and opener.kind == "[" and self.next.kind == "{":
                return call("root", self.group(opener), inside)
            arguments = inside.args if inside.kind == "list" and name in _ARGUMENTS else (inside,)
        elif name in ("log2", "log10") and self.next.kind not in STARTS:
            name, arguments = "ln", (number(name[3:]),)
        elif self.next.kind not in STARTS:
            raise Unreadable("no-argument", name, span=head.span)
        else:
            arguments = (self.bare_argument(name, first),)
        arguments += head.args
        if len(arguments) not in _ARGUMENTS.get(name, (1,)) or (
            name == "diff" and arguments[1].kind != "name"
        ):
            raise Unreadable("bad-arguments", name, span=head.span)
        name = "ln" if name == "log" and len(arguments) == 1 else name
        kind = "diff" if name == "diff" else "slope" if primes else "call"
        node = Node(kind, arguments, name, (), primes, head.span)
        return Node("pow", (node, exponent)) if exponent else node
