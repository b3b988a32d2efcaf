"""MathML to one line of Unicode text, with brackets wherever the line could be read in two ways."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from quizzer.render.mathml import ACCENTS, APPLY, NO_FENCE, em_width, flatten, is_aligned, rows_of

RELATIONS = "=≠<>≤≥⩽⩾≈≃≅∼≡∝≪≫≔≜≝≺≻⪯⪰∈∉∋⊂⊃⊆⊇→←↔⇒⇐⇔⟹⟸⟺⟶⟵↦∣∥⟂:≮≯≰≱"
KINDS = {
    char: kind
    for kind, chars in {
        "relation": RELATIONS,
        "sign": "+-±∓",
        "times": "·×÷*∘⊙⊗⊕∪∩∧∨∖•",
        "slash": "/",
        "comma": ",;",
        "open": "([{⟨⌈⌊",
        "close": ")]}⟩⌉⌋",
        "bar": "|‖",
        "large": "∑∏∫∬∮⋃⋂",
        "suffix": "!",
    }.items()
    for char in chars
}
FACTORS = ("plain", "word", "group", "fraction", "function", "large")
VALUES = ("plain", "word", "group", "fraction", "suffix", "close")
PLAINER = str.maketrans({"−": "-", "⋅": "·", "∗": "*", "∶": ":", NO_FENCE: "", "\ufe00": "", "\ufe01": ""})
SCRIPTS = {
    "_": dict(zip("0123456789+-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)),
    "^": dict(
        zip(
            "0123456789+-=()abcdefghijklmnoprstuvwxyzKMNT⊤⊺∘′″‴",
            "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴷᴹᴺᵀᵀᵀ°′″‴",
            strict=True,
        )
    ),
}
COMBINING = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "vec": "\u20d7", "dot": "\u0307"}
MARKS = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}


class Grid(NamedTuple):
    """A matrix or a list of cases, which a displayed formula lays out in rows."""

    cells: list[list[str]]
    opening: str = ""
    closing: str = ""
    script: str = ""


class Atom(NamedTuple):
    text: str
    kind: str = "plain"
    script: str = ""
    gap: int = 0  # Spaces that the author asked for before it.
    grid: Grid | None = None


def maths_line(root: Element) -> str:
    return join(atoms_of([root]))


def join(atoms: Sequence[Atom], tight: bool = False) -> str:
    return "".join(space + atom.text + atom.script for space, atom in spaced(atoms, tight)).strip()


def spaced(atoms: Sequence[Atom], tight: bool = False) -> list[tuple[str, Atom]]:
    """Each atom with the space before it. Scripts are `tight`: their operators have none."""
    return [
        (" " * _spaces(atoms[place - 1], atom, tight) if place else "", atom)
        for place, atom in enumerate(atoms)
    ]


def _spaces(left: Atom, right: Atom, tight: bool) -> int:
    if right.gap > 1:
        return right.gap
    if left.text.endswith(" ") or right.text.startswith(" "):
        return 0
    if right.kind in ("comma", "suffix", "close") or left.kind in ("unary", "open"):
        return 0
    if (left.text, right.text) == (":", "="):
        return 0
    if left.kind == "comma" or {left.kind, right.kind} & {"relation", "sign", "times"}:
        return not tight
    if left.kind == "large" or (left.script and left.text.endswith(("min", "max", "lim"))):
        return 1
    if left.script.endswith("*") or re.search(r"[_^][^()]+$", left.script):
        return right.kind != "slash" and not right.text.startswith(("(", "["))
    if "slash" in (left.kind, right.kind):
        return 0
    if left.kind == "function":
        return right.gap or not right.text.startswith(("(", "["))
    if right.gap or right.kind in ("large", "function"):
        return 1
    if "word" in (left.kind, right.kind):
        return right.kind != "group" and right.text[0].isalnum() and left.text[-1] not in "，。：；（"
    digits_meet = right.text[0].isdigit() and (left.script or left.text[-1].isdigit())
    return bool(digits_meet or (left.script.endswith(")") and right.text[0].isalnum()))


def atoms_of(elements: Iterable[Element], tight: bool = False) -> list[Atom]:
    """The row's atoms, in which a pair of brackets and all between them is one."""
    atoms: list[Atom] = []
    gap = 0
    for element in (inner for outer in elements for inner in flatten(outer)):
        if element.tag == "mspace":
            width = em_width(element)
            gap = max(gap, 3 if width >= 1 else int(width > 0))
        elif element.text == APPLY:
            if atoms:
                atoms[-1] = atoms[-1]._replace(kind="function")
        elif element.text in ("⋅", "·") and [atom.text for atom in atoms[-2:]] == ["·", "·"]:
            atoms[-2:] = [Atom("⋯")]
        elif (atom := _atom(element, tight)).text or atom.script:
            atoms.append(atom._replace(gap=gap, text=atom.text or "\u200b"))
            gap = 0
    return _settled(_grouped(atoms, tight))


def _grouped(atoms: list[Atom], tight: bool) -> list[Atom]:
    done: list[Atom] = []
    opened: list[int] = []
    for atom in atoms:
        if atom.kind == "close":
            # The bar of P(y|x) has no partner.
            while opened and done[opened[-1]].kind == "bar":
                opened.pop()
        same_bar = atom.kind == "bar" and opened and done[opened[-1]].text == atom.text
        if (atom.kind == "close" and opened) or (same_bar and done[-1].kind in VALUES):
            start = opened.pop()
            done[start:] = [_group(done[start], done[start + 1 :], atom, tight)]
        elif atom.grid and opened == [len(done) - 1] and done[-1].text == "{":
            cases = "; ".join(_case(row) for row in atom.grid.cells)
            grid = atom.grid._replace(opening="{")
            done[opened.pop()] = Atom(f"{{{cases}}}", "group", gap=done[-1].gap, grid=grid)
        else:
            if atom.kind in ("open", "bar") and not atom.script:
                opened.append(len(done))
            done.append(atom)
    return done


def _case(cells: list[str]) -> str:
    return ", ".join(cell.rstrip(",，") for cell in cells if cell)


def _group(opening: Atom, inside: list[Atom], closing: Atom, tight: bool) -> Atom:
    text = join(_settled(inside), tight)
    grid = inside[0].grid if len(inside) == 1 else None
    if grid and not grid.opening:
        grid = Grid(grid.cells, opening.text, closing.text, closing.script)
        if opening.kind == "open":
            return Atom(text, "group", closing.script, opening.gap, grid)
    else:
        grid = None
    return Atom(opening.text + text + closing.text, "group", closing.script, opening.gap, grid)


def _settled(atoms: list[Atom]) -> list[Atom]:
    """Decide what depends on the neighbours: which signs are unary, and which fractions need brackets."""
    settled: list[Atom] = []
    for place, atom in enumerate(atoms):
        before = settled[-1] if settled else Atom("", "open")
        after = atoms[place + 1] if place + 1 < len(atoms) else Atom("", "close")
        if atom.kind == "sign" and not _is_value(before):
            atom = atom._replace(kind="unary")
        elif atom.kind == "fraction" and (_binds(before, atom.gap) or _binds(after, after.gap)):
            # The space in `min (1/2)x` shows that the brackets do not hold the whole argument.
            gap = atom.gap or int(before.kind == "function" and _binds(after, after.gap))
            atom = atom._replace(text=f"({atom.text})", kind="group", gap=gap)
        settled.append(atom)
    return settled


def _is_value(atom: Atom) -> bool:
    """Prose such as "if " is not."""
    return (atom.kind in VALUES and not atom.text.endswith(" ")) or (atom.kind == "bar" and bool(atom.script))


def _binds(neighbour: Atom, gap: int) -> bool:
    is_factor = neighbour.kind in (*FACTORS, "times", "slash", "suffix")
    return is_factor and gap < 2 and neighbour.text not in (".", "，", "。")


def _atom(element: Element, tight: bool) -> Atom:
    match element.tag:
        case "mi" | "mn" | "mo" | "mtext":
            return _token(element)
        case "mfrac":
            return _fraction(element, tight)
        case "msqrt":
            return Atom(f"√({join(atoms_of(element), tight)})")
        case "mroot":
            inside, degree = (join(atoms_of([child]), tight) for child in element)
            return Atom(f"(({inside})^(1/{degree if degree.isalnum() else f'({degree})'}))", "group")
        case "mtable":
            return _table(element)
        case "mphantom" | "mprescripts":
            return Atom("")
        case tag if tag in MARKS:
            return _scripted(element, tight)
    return _single(atoms_of(element, tight), tight)


def _token(element: Element) -> Atom:
    # Few terminal fonts have the bold and italic alphabets.
    letters = (unicodedata.normalize("NFKC", c) if c >= "\U0001d400" else c for c in element.text or "")
    text = re.sub(r"\s", " ", "".join(letters).translate(PLAINER))
    if element.tag == "mo":
        thousands = text == "," and element.get("rspace") == "0" and element.get("lspace") is None
        return Atom(text, "slash" if thousands else KINDS.get(text, "plain"))
    is_word = element.tag != "mn" and len(text) > 1
    return Atom(text, "word" if is_word else "plain")


def _single(atoms: list[Atom], tight: bool) -> Atom:
    """The atoms as one, in brackets unless they are one already or spell a name."""
    if len(atoms) == 1 and atoms[0].kind != "fraction":
        return atoms[0]
    text = join(atoms, tight)
    is_name = re.fullmatch(r"[A-Z][A-Z0-9]*|", text)
    return Atom(text) if is_name else Atom(f"({text})", "group")


def _fraction(element: Element, tight: bool) -> Atom:
    above, below = (atoms_of([child], tight) for child in element)
    top, bottom = join(above, tight), join(below, tight)
    if element.get("linethickness") == "0":
        return Atom(f"{top} choose {bottom}")
    if not _is_product(above):
        top = f"({top})"
    kinds = [atom.kind for atom in below]
    is_differential = len(below) == 2 and below[0].text in ("∂", "d") and top.startswith(below[0].text)
    is_one = kinds in (["plain"], ["word"], ["group"], ["function", "group"])
    if not (is_differential or is_one) or (kinds == ["word"] and " " in bottom):
        bottom = f"({bottom})"
    return Atom(f"{top}/{bottom}", "fraction")


def _is_product(atoms: list[Atom]) -> bool:
    """Whether a slash after these atoms plainly divides them all."""
    for atom, after in zip(atoms, [*atoms[1:], Atom("")], strict=False):
        is_call = atom.kind == "function" and after.kind == "group"
        if not is_call and atom.kind not in ("plain", "word", "group", "suffix", "unary"):
            return False
        if atom.kind == "word" and " " in atom.text:
            return False
    return True


def _table(element: Element) -> Atom:
    rows = rows_of(element)
    if is_aligned(element):
        return Atom("; ".join(join(row_atoms(row)) for row in rows))
    cells = [[maths_line(cell) for cell in row] for row in rows]
    text = ", ".join(f"[{', '.join(row)}]" for row in cells)
    return Atom(f"[{text}]", "group", grid=Grid(cells))


def row_atoms(cells: Sequence[Element]) -> list[Atom]:
    """A line of working. Its first two cells are one formula, and later pairs stand apart."""
    elements = []
    for place, cell in enumerate(cells):
        if place and (place % 2 == 0 or "width" in cell.get("style", "")):
            elements.append(Element("mspace", width="1em"))
        elements.append(cell)
    return atoms_of(elements)


def _scripted(element: Element, tight: bool) -> Atom:
    first, *scripts = element
    atoms = atoms_of([first], tight)
    sign = scripts[0].text or ""
    if element.get("accentunder") or (element.get("accent") and sign not in ACCENTS):
        return _single(atoms, tight)
    if element.get("accent"):
        return _accented(atoms, ACCENTS[sign], tight)
    base = _single(atoms, tight)
    marks = MARKS[element.tag]
    if "^" in marks and re.search(r"\^|[⁰¹²³⁴-⁹]", base.script):
        base = Atom(f"({base.text}{base.script})", "group")
    added = "".join(_script(mark, script) for mark, script in zip(marks, scripts, strict=True))
    grid = base.grid._replace(script=base.grid.script + added) if base.grid else None
    return base._replace(script=base.script + added, grid=grid)


def _accented(atoms: list[Atom], name: str, tight: bool) -> Atom:
    if len(atoms) == 1 and len(atoms[0].text) == 1 and name in COMBINING and not atoms[0].script:
        return Atom(unicodedata.normalize("NFC", atoms[0].text + COMBINING[name]))
    return Atom(f"{name}({join(atoms, tight)})", "word")


def _script(mark: str, element: Element) -> str:
    atoms = atoms_of([element], tight=True)
    text = join(atoms, tight=True)
    small = SCRIPTS[mark]
    if all(char in small for char in text):
        return "".join(small[char] for char in text)
    if (mark, text) == ("^", "*"):
        return text
    is_one = len(atoms) == 1 and not atoms[0].script
    if is_one and (len(text) == 1 or text.isalpha() or (atoms[0].kind, text[0]) == ("group", "(")):
        return mark + text
    return f"{mark}({text})"
