"""LaTeX to a MathML tree. This is the only module that knows math-core."""

import re
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from xml.etree.ElementTree import Element, ParseError, fromstring

from math_core import LatexError, LatexToMathML

from quizzer.common.language import say
from quizzer.render.brackets import Unclosed, check_brackets, is_opening_sign

MAX_LENGTH = 10_000
MAX_DEPTH = 60
MAX_CELLS = 2_500
SHALLOW = 100  # A formula of this length cannot nest deeply enough to overflow an ordinary stack.
DEEP_STACK = 128 * 2**20
APPLY = "\u2061"  # Stands between a function's name and its argument.
NO_FENCE = "\u2063"  # What `\left.` and `\right.` give.
DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|providecommand|[gex]?def|let|Declare[A-Za-z]+)(?![A-Za-z])")
# A percent sign would silently hide the rest of its line, and a minus after a word space would be binary.
RESPELT = {"%": r"\%", "\\ ": r"\;", "~": r"\;"}
ACCENTS = {
    "ˆ": "hat",
    "\u0302": "hat",
    "¯": "bar",
    "\u0332": "bar",
    "˜": "tilde",
    "\u0303": "tilde",
    "\u20d7": "vec",
    "˙": "dot",
    "¨": "ddot",
    "ˇ": "check",
}

_stack_setting = threading.Lock()


class BadLatex(ValueError):
    """`line` counts from the formula's first; `unknown` is the command or environment that does not exist."""

    def __init__(self, message: str, line: int = 0, unknown: str = "") -> None:
        super().__init__(message)
        self.line = line
        self.unknown = unknown


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


@lru_cache(maxsize=512)
def to_mathml(latex: str, display: bool) -> Element:
    """The `math` element. It is shared between callers, who must not change it."""
    _check(latex)
    source = re.sub(r"\\.|[%~]", lambda found: RESPELT.get(found[0], found[0]), latex)
    if r"\\" in source and r"\begin" not in source:
        # Outside an environment, math-core runs the lines together.
        name = "aligned" if "&" in source else "gathered"
        source = rf"\begin{{{name}}}{source}\end{{{name}}}"
    try:
        check_brackets(source, _element, _is_opening)
        root = _element(source, display)
    except Unclosed as error:
        raise BadLatex(say("This formula leaves brackets unclosed.", "公式中有未闭合的括号。")) from error
    except (LatexError, ParseError) as error:
        raise _explained(str(error), source) from error
    _check_size(root)
    return root


def _check_size(root: Element) -> None:
    level = [root]
    for _ in range(MAX_DEPTH):
        level = [child for element in level for child in element]
    if level:
        raise BadLatex(say("This formula is nested too deeply. Split it.", "公式嵌套过深，请拆开写。"))
    # Short rows are filled out when they are laid out, so they count in full.
    if sum(len(table) * max(map(len, table), default=0) for table in root.iter("mtable")) > MAX_CELLS:
        raise BadLatex(
            say(
                f"A formula is limited to {MAX_CELLS:,} matrix entries.",
                f"公式中的矩阵元素不能超过 {MAX_CELLS:,} 个。",
            )
        )


def _element(source: str, display: bool = True) -> Element:
    return fromstring(_convert(source, display).replace("&ApplyFunction;", APPLY))


@lru_cache(maxsize=4096)
def _is_opening(token: str) -> bool:
    """Whether a command or character gives an opening bracket."""
    try:
        signs = list(_element(token + "{}").iter("mo"))
    except (LatexError, ParseError):
        return False
    return any(sign.get("form") == "prefix" or is_opening_sign(sign.text or " ") for sign in signs)


def _convert(source: str, display: bool) -> str:
    convert = _converter().convert_with_local_state
    if len(source) <= SHALLOW:
        return convert(source, displaystyle=display)
    # math-core recurses without a limit, even where there are no braces to count, and an overflow would
    # kill the process. So it gets a stack that no formula within MAX_LENGTH can fill.
    with ThreadPoolExecutor(1) as pool:
        with _stack_setting:
            usual = threading.stack_size(DEEP_STACK)
            try:
                result = pool.submit(convert, source, displaystyle=display)
            finally:
                threading.stack_size(usual)
        return result.result()


def _check(latex: str) -> None:
    if len(latex) > MAX_LENGTH:
        raise BadLatex(
            say(
                f"A formula is limited to {MAX_LENGTH:,} characters. Split this one.",
                f"公式不能超过 {MAX_LENGTH:,} 个字符，请拆开写。",
            )
        )
    if found := DEFINITION.search(latex):
        raise BadLatex(
            say(
                f"{found[0]} is not allowed. Write the formula without macros.",
                f"不允许使用 {found[0]}，请不用宏直接写出公式。",
            )
        )


def _explained(report: str, source: str) -> BadLatex:
    offset, _, reason = report.partition(": ")
    line = source[: int(offset)].count("\n") if offset.isdigit() else 0
    if found := re.match(r'Unknown (command|environment) "(.+)"', reason):
        kind, name = found[1], found[2][:40]
        chinese = "命令" if kind == "command" else "环境"
        return BadLatex(say(f"Unknown LaTeX {kind} {name}.", f"未知的 LaTeX {chinese} {name}。"), line, name)
    excerpt = " ".join(source.split())[:60]
    return BadLatex(
        say(f"Cannot read the formula {excerpt}: {reason}", f"无法解析公式 {excerpt}：{reason}"), line
    )


def flatten(element: Element) -> Iterator[Element]:
    """The element, or the contents of one that only groups or decorates."""
    if element.tag in ("math", "mrow", "mpadded", "mstyle", "mtd"):
        for child in element:
            yield from flatten(child)
    else:
        yield element


def style_of(element: Element) -> dict[str, str]:
    rules = (rule.partition(":") for rule in element.get("style", "").split(";") if rule)
    return {name.strip(): value.strip() for name, _, value in rules}


def rows_of(table: Element) -> list[list[Element]]:
    """A table's cells, without those that only centre an `align` environment on the page."""
    return [[cell for cell in row if len(cell) or "width" not in style_of(cell)] for row in table]


def is_aligned(table: Element) -> bool:
    """Whether the table holds lines of working, and not a matrix or cases."""
    return table.tag == "mtable" and table.get("displaystyle") == "true"


def em_width(space: Element) -> float:
    """The width of an `mspace`, kept within reason. Other units than em count as a word's space."""
    found = re.fullmatch(r"(-?[0-9]*\.?[0-9]+)(.*)", space.get("width", "0em"))
    if not found:
        return 0
    return max(0, min(float(found[1]), 4 if found[2] == "em" else 0.3))
