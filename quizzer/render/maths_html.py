"""MathML for a page whose content security policy forbids inline styles."""

from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element

from quizzer.render.brackets import SCRIPTED
from quizzer.render.mathml import BadLatex, em_width, style_of, to_mathml
from quizzer.render.maths_text import KINDS

ATTRIBUTES = {
    *("accent", "accentunder", "class", "displaystyle", "form", "largeop", "linethickness", "lspace"),
    *("mathvariant", "maxsize", "minsize", "movablelimits", "notation", "rspace", "stretchy", "symmetric"),
}
CLASSES = {
    ("text-align", "left"): "left",
    ("text-align", "right"): "right",
    ("padding-left", "0"): "flush-left",
    ("padding-right", "0"): "flush-right",
    ("padding-left", "1em"): "apart",
}
BORDERS = ("border-top", "border-right", "border-bottom", "border-left")
LONG = 28  # Characters, past which a formula may not fit a phone.


@lru_cache(maxsize=8192)
def maths_html(latex: str, display: bool) -> str:
    try:
        root = to_mathml(latex, display)
    except BadLatex:
        return f"<code>{escape(latex)}</code>"
    terms = _terms(root) if len("".join(root.itertext())) > LONG else [list(root)]
    if len(terms) == 1:
        opening = '<math display="block">' if display else "<math>"
        return f"{opening}{''.join(map(_markup, root))}</math>"
    # Browsers do not break a line inside `math`. The empty row keeps a leading sign binary.
    opening = '<math displaystyle="true">' if display else "<math>"
    return "<wbr>".join(
        f"{opening}{'<mrow></mrow>' * bool(place)}{''.join(map(_markup, term))}</math>"
        for place, term in enumerate(terms)
    )


def _terms(root: Element) -> list[list[Element]]:
    """The formula, cut before each relation and binary sign that no bracket encloses."""
    terms: list[list[Element]] = [[]]
    depth = 0
    for child in root:
        sign = child[0] if child.tag in SCRIPTED else child
        kind = KINDS.get((sign.text or "").replace("−", "-")) if sign.tag == "mo" else None
        depth += (kind == "open") - (kind == "close")
        if kind in ("relation", "sign") and not depth and terms[-1] and child.get("lspace") != "0":
            terms.append([])
        terms[-1].append(child)
    return terms


def _markup(element: Element) -> str:
    attributes = {name: value for name, value in element.items() if name in ATTRIBUTES}
    if element.get("scriptlevel") in ("0", "1", "2"):
        attributes["scriptlevel"] = element.attrib["scriptlevel"]
    if element.tag == "mspace" and element.get("width"):
        attributes["width"] = f"{em_width(element):.4f}em"
    rules = style_of(element).items()
    if classes := [rule[0] if rule[0] in BORDERS else CLASSES[rule] for rule in rules if _has_class(rule)]:
        attributes["class"] = " ".join(classes)
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    inside = escape(element.text or "") + "".join(map(_markup, element))
    return f"<{element.tag}{written}>{inside}</{element.tag}>"


def _has_class(rule: tuple[str, str]) -> bool:
    return rule in CLASSES or rule[0] in BORDERS
