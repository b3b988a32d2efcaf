"""MathML to Typst maths. Only single letters and digits are written as they are; the rest is quoted."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from quizzer.render.mathml import (
    ACCENTS,
    APPLY,
    NO_FENCE,
    BadLatex,
    em_width,
    flatten,
    is_aligned,
    rows_of,
    style_of,
    to_mathml,
)
from quizzer.render.maths_text import KINDS
from quizzer.render.wrapping import is_chinese

ATTACHMENTS = {"msub": "b", "msup": "t", "msubsup": "bt", "munder": "b", "mover": "t", "munderover": "bt"}
BRACES = {"⏟": "underbrace", "⏞": "overbrace", "\u0332": "underline"}
# Typst never breaks a displayed equation, so one that is too wide is set as inline lines, which break.
FITTED = (
    "#layout(size => {{ let whole = $ {whole} $; if measure(whole).width <= size.width {{ whole }} else {{ "
    "set par(leading: 0.7em, spacing: 0.7em); {bounds}; pad(x: 1em)[{lines}] }} }})"
)
# Without this, tall inline maths overlaps the lines around it.
BOUNDS = 'set text(top-edge: "bounds", bottom-edge: "bounds")'
OWN_SPACE = "0.1667em"  # math-core's space beside a function's name, which Typst adds by itself.


def quoted(text: str) -> str:
    """A Typst string."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def maths_typst(latex: str, display: bool) -> str:
    try:
        root = to_mathml(latex, display)
    except BadLatex:
        return f"#raw({quoted(' '.join(latex.split()))})"
    if not display:
        return f"${_row(root)}$"
    elements = list(flatten(root))
    if len(elements) == 1 and is_aligned(elements[0]):
        rows = [[_row(cell) for cell in row] for row in rows_of(elements[0])]
        whole = " \\ ".join(" & ".join(_spread(row)) for row in rows)
        lines = [" ".join(_spread(row)) or '""' for row in rows]
    else:
        whole = _row(root)
        lines = [whole]
    return FITTED.format(
        whole=whole, bounds=BOUNDS, lines="\n\n".join(f"$display({line})$" for line in lines)
    )


def _spread(cells: list[str]) -> list[str]:
    """Each pair of aligned cells after the first stands apart."""
    return [f"quad {cell}" if place and place % 2 == 0 else cell for place, cell in enumerate(cells)]


def _row(elements: Iterable[Element]) -> str:
    return " ".join(filter(None, map(_node, elements))) or "#none"


def _node(element: Element) -> str:
    match element.tag:
        case "mi" | "mn" | "mtext":
            return _word(element)
        case "mo":
            return _operator(element)
        case "mspace":
            width = em_width(element)
            return f"#h({width:.4f}em)" if width and element.get("width") != OWN_SPACE else ""
        case "mfrac":
            above, below = (_row([child]) for child in element)
            if element.get("linethickness") == "0":
                return f"vec(delim: #none, {above}, {below})"
            size = {"true": "display", "false": "inline"}.get(element.get("displaystyle", ""))
            return f"{size}(frac({above}, {below}))" if size else f"frac({above}, {below})"
        case "msqrt":
            return f"sqrt({_row(element)})"
        case "mroot":
            return f"root({_row(element[1:])}, {_row(element[:1])})"
        case "mtable":
            return _table(element)
        case "mphantom":
            return f"#hide(${_row(element)}$)"
        case "menclose" if element.get("notation") == "box":
            return f"#box(stroke: 0.5pt, inset: 3pt, {{ {BOUNDS}; $display({_row(element)})$ }})"
        case "menclose":
            return f"cancel({_row(element)})"
        case tag if tag in ATTACHMENTS:
            return _attached(element)
    if len(element) > 1 and _stretches(element[0]) and _stretches(element[-1]):
        return f"lr({_symbols(element[0])} {_row(element[1:-1])} {_symbols(element[-1])})"
    return _row(element) if len(element) else ""


def _stretches(element: Element) -> bool:
    is_fence = element.text == NO_FENCE or KINDS.get(element.text or "") in ("open", "close", "bar")
    return element.tag == "mo" and is_fence and element.get("stretchy") != "false"


def _symbols(element: Element) -> str:
    return " ".join(f"\\u{{{ord(char):x}}}" for char in element.text or "" if char not in (APPLY, NO_FENCE))


def _word(element: Element) -> str:
    text = (element.text or "").rstrip("\ufe00\ufe01")
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        return text
    if element.tag == "mi" and len(text) > 1:
        return f"op({quoted(text)})"
    if element.tag != "mi" or is_chinese(text) or not text:
        return f"#text({quoted(text.replace(chr(0xA0), ' '))})"
    letter = text if text.isascii() and text.isalpha() else f"\\u{{{ord(text):x}}}"
    return f"upright({letter})" if element.get("mathvariant") == "normal" else letter


def _operator(element: Element) -> str:
    symbols = _symbols(element)
    kind = KINDS.get(element.text or "")
    if symbols and (size := re.fullmatch(r"[0-9.]+em", element.get("minsize", ""))):
        return f"stretch({symbols}, size: #{size[0]})"
    is_tight = element.get("rspace") == "0" and element.get("lspace", "0") == "0"
    if symbols and (kind == "bar" or element.text == "." or (is_tight and kind not in ("large", "relation"))):
        return f'class("normal", {symbols})'
    return symbols


def _attached(element: Element) -> str:
    first, *scripts = element
    base = _row([first])
    sign = scripts[0].text or ""
    if element.get("accent") and sign in ACCENTS:
        name = {"vec": "arrow", "ddot": "dot.double", "check": "caron"}.get(ACCENTS[sign], ACCENTS[sign])
        return f"{'overline' if sign in BRACES else 'macron' if name == 'bar' else name}({base})"
    if sign in BRACES:
        return f"{BRACES[sign]}({base})"
    if element.tag.startswith("ms"):
        base = f"scripts({base})"
    else:
        is_movable = KINDS.get(first.text or "") == "large" or base.startswith("op(")
        base = f"limits({base}, inline: #{str(not is_movable).lower()})"
    places = zip(ATTACHMENTS[element.tag], scripts, strict=True)
    return f"attach({base}, {', '.join(f'{place}: {_row([script])}' for place, script in places)})"


def _table(element: Element) -> str:
    rows = [row for row in rows_of(element) if row]
    if not rows:
        return ""
    if is_aligned(element):
        lines = (" & ".join(_spread([f"display({_row(cell)})" for cell in row])) for row in rows)
        return f"vec(delim: #none, gap: #0.6em, {', '.join(lines)})"
    is_left = style_of(rows[0][0]).get("text-align") == "left"
    cells = "; ".join(", ".join(map(_row, row)) for row in rows)
    return f"mat(delim: #none, column-gap: #0.9em, align: #{'left' if is_left else 'center'}, {cells})"
