"""Unicode and LaTeX respelt as plain text, with a way back to the place where each was typed."""

import re
import unicodedata

from quizzer.marking.marks import Span

GAP = "\u2063"  # ends a word without being a space, which would separate the entries of a list
OPEN_BAR, CLOSE_BAR = "\ue000", "\ue001"  # bars that LaTeX has marked as left or right
OVER = "\ue002"  # TeX's fraction bar, which divides all that is before it by all that is after

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau "
    "upsilon phi chi psi omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
GREEK |= {name.capitalize(): letter.upper() for name, letter in GREEK.items()}

_LOOKALIKES = {
    "-": "−–‒‐‑﹣―➖",
    "*": "×✕✖⨯∗⋆﹡",
    "·": "⋅∙•・‧",
    "/": "÷∕⁄",
    "[": "【〔〖",
    "]": "】〕〗",
    "<": "《",
    ">": "》",
    "⟨": "〈\u2329",
    "⟩": "〉\u232a",
    ".": "。｡",
    ",": "、､",
    "'": "′’‘´ʹ",
    "|": "∣丨│",
    "^": "ˆ",
    "≈": "≃≅≒",
    "=": "←≔",
    "Σ": "∑",
    "Π": "∏",
    "Δ": "∆",
    "ε": "ϵɛ",
    "θ": "ϑ",
    "φ": "ϕ",
    "μ": "µ",
    "e": "ℯⅇ",
    "h": "ℎ",
    "l": "ℓ",
    " ": "\t\r\u00a0\u3000\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f~～",
    GAP: "\u200b\u200c\u200d\u200e\u200f\u2060\u2061\u2062\ufeff\ufe0f$＄`",
}
_ONE_FOR_ONE = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_ONE_FOR_ONE |= {ord(odd): usual for usual, odds in _LOOKALIKES.items() for odd in odds}

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᴺᴷᴹᵝᵞᵟᶿ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
_ACCENTS = {"hat": "hat", "widehat": "hat", "bar": "bar", "overline": "bar", "tilde": "tilde"}
_COMBINING = {"\u0302": "_hat", "\u0304": "_bar", "\u0305": "_bar", "\u0303": "_tilde", "\u20d7": ""}
_FONTS = (
    "mathrm mathbf mathit mathsf mathcal mathbb text textrm textbf textit mbox operatorname boldsymbol bm vec"
)
_SILENT = (
    "left right big Big bigl bigr Bigl Bigr bigg biggl biggr displaystyle limits boxed rm bf , ; : ! ( ) [ ]"
)
_WORDS = "ln log lg exp sin cos tan sinh cosh tanh arctan max min sum prod sqrt"

_RESPELT = {
    **{rf"\{name}": letter for name, letter in GREEK.items()},
    **{rf"\var{name}": GREEK[name] for name in ("epsilon", "theta", "phi")},
    **{rf"\{name}": GAP for name in f"{_FONTS} {_SILENT}".split()},
    **{rf"\{name}": GAP + name for name in _WORDS.split()},
    **dict.fromkeys((r"\frac", r"\dfrac", r"\tfrac", r"\cfrac"), "⅟"),
    **dict.fromkeys((r"\times", r"\ast"), "*"),
    **dict.fromkeys((r"\ge", r"\geq", r"\geqslant", "≥", "⩾", "≧"), ">="),
    **dict.fromkeys((r"\le", r"\leq", r"\leqslant", "≤", "⩽", "≦"), "<="),
    **dict.fromkeys((r"\approx", r"\simeq", "约等于", "大约", "约"), "≈"),
    **dict.fromkeys((r"\leftarrow", r"\gets", r"\coloneqq", ":=", "等于"), "="),
    **dict.fromkeys((r"\Rightarrow", r"\implies", r"\iff", r"\Leftrightarrow", "⟹", "⇔", "⟺"), "⇒"),
    **dict.fromkeys((r"\top", r"\intercal", "⊤"), "T"),
    **dict.fromkeys((r"\|", r"\Vert", "‖", "∥"), "||"),
    **dict.fromkeys((r"\quad", r"\qquad", "\\ "), " "),
    **dict.fromkeys((r"\dots", r"\ldots", "…"), "..."),
    **dict.fromkeys((r"\land", r"\wedge", "∧", "且", "&", "{,}"), ","),
    **dict.fromkeys((r"\ne", r"\neq"), "≠"),
    **dict.fromkeys((r"\lceil", "⌈"), GAP + "ceil("),
    **dict.fromkeys((r"\lfloor", "⌊"), GAP + "floor("),
    **dict.fromkeys((r"\rceil", r"\rfloor", "⌉", "⌋"), ")"),
    **{r"\in": "∈", r"\forall": "∀", r"\over": OVER, r"\cdots": "...", "⋯": "..."},
    **{r"\lvert": OPEN_BAR, r"\rvert": CLOSE_BAR, r"\lVert": OPEN_BAR * 2, r"\rVert": CLOSE_BAR * 2},
    **{r"\cdot": "·", r"\div": "/", r"\vert": "|", r"\mid": "|", r"\lt": "<", r"\gt": ">", r"\%": "%"},
    **{r"\langle": "⟨", r"\rangle": "⟩", r"\partial": "∂", r"\nabla": "∇", r"\infty": "∞", r"\ell": "l"},
    **{
        r"\{": "{",
        r"\}": "}",
        "\\\\": ";",
        r"\_": "_",
        r"\prime": "'",
        r"\pm": "±",
        "—": "-",
        "负": "-",
        "∛": GAP + "cbrt",
    },
    "……": "^",  # Shift+6 on a Chinese keyboard
    "——": "_",  # Shift+minus
}

_BRACED = r"\{(?:[^{}]|\{[^{}]{0,40}\}){1,40}\}"
_ARGUMENT = rf"{_BRACED}|\\[A-Za-z]++|[A-Za-z0-9α-ω]"
_SPECIAL = re.compile(
    rf"""(?<=[\w}}])(?P<power>\^[0-9]|\^\{{[0-9]\}}|[²³])(?P<under>_\{{\w{{1,6}}\}}|_[ijk]{{2}}|_[a-z0-9]|[{_LOWERED}]+)
    |(?P<typeset>[{_RAISED[:10]}]{{1,9}}/[{_LOWERED[:10]}]{{1,9}})
    |\^(?P<exponent>[a-z])(?=\\(?:{"|".join(GREEK)}))
    |(?P<raised>[{_RAISED}]+)|(?P<lowered>[{_LOWERED}]+)
    |\\(?:{"|".join(_FONTS.split())})[ ]?\{{(?P<font>[^{{}}]{{0,40}})\}}
    |\\(?P<accent>{"|".join(_ACCENTS)})(?![A-Za-z])[ ]?(?P<accented>{_ARGUMENT})
    |\\[dt]?frac(?![A-Za-z])[ ]?(?P<top>{_ARGUMENT})[ ]?(?P<bottom>[A-Za-z0-9])
    |\\[dt]?frac[ ]?(?P<digit>[0-9])|\\sqrt[ ]?(?P<root>[0-9])(?![0-9.])
    |\\(?P<side>left|right)(?P<bar>\\?\||\\[lr]?[vV]ert)
    |\\(?P<edge>begin|end)\{{(?P<environment>[pbB]?matrix|array|aligned|align\*?|equation\*?)\}}(?:\{{[lcr]+\}})?
    |(?<=[0-9])(?P<thousands>\\,)(?=[0-9]{{3}}(?![0-9]))
    |&[ ]?(?P<aligned>=)|\\[A-Za-z]+|\\.|\{{,\}}|:=|……|——|约等于|等于|大约|[^ -~\n]|&""",
    re.VERBOSE,
)
_ORDINARY = re.compile(r"(?:[ -#%'-9;-\[\]_a-z|]++|\^(?![0-9]_))*")


def respelt(text: str) -> str:
    if _ORDINARY.fullmatch(text):
        return text
    return _SPECIAL.sub(_replacement, text.translate(_ONE_FOR_ONE))


def typed_span(typed: str, span: Span) -> Span:
    """Where a stretch of the respelt text stands in the text as it was typed."""
    origins: list[Span] = []
    done = 0
    for match in _SPECIAL.finditer(typed.translate(_ONE_FOR_ONE)):
        origins += [(place, place + 1) for place in range(done, match.start())]
        origins += [match.span()] * len(_replacement(match))
        done = match.end()
    origins += [(place, place + 1) for place in range(done, len(typed))]
    start, end = min(span[0], len(origins) - 1), min(span[1], len(origins))
    return (origins[start][0], origins[max(start, end - 1)][1]) if origins else (0, 0)


def legible(text: str) -> str:
    """Respelt text, fit to quote in a message."""
    text = text.replace(OPEN_BAR, "|").replace(CLOSE_BAR, "|").replace("⅟", r"\frac").replace(GAP, "")
    text = text.replace(OVER, r"\over")
    text = "".join(c if c.isprintable() else "�" for c in " ".join(text.split()))
    return text if len(text) <= 60 else text[:57] + "..."


def _replacement(match: re.Match[str]) -> str:
    found = match[0]
    match match.lastgroup:
        case None:
            return _RESPELT.get(found) or (_character(found) if len(found) == 1 else found)
        case "raised" | "lowered":
            script = unicodedata.normalize("NFKC", found).replace("−", "-")
            return f"{'^' if match['raised'] else '_'}{{{script}}}"
        case "under":  # g^2_0, with the subscript put first
            return respelt(match["under"]) + respelt(match["power"])
        case "font":
            return GAP + respelt(match["font"])
        case "accented":
            inside = respelt(match["accented"]).replace(GAP, "").replace(" ", "")
            base, mark, subscript = re.sub("[{}]", "", inside).partition("_")
            return f"{GAP}{base}_{_ACCENTS[match['accent']]}" + (f"_{{{subscript}}}" if mark else "")
        case "bottom":
            return f"⅟{{{respelt(match['top'])}}}{{{match['bottom']}}}"
        case "typeset":
            return "⅟{" + unicodedata.normalize("NFKC", found).replace("/", "}{") + "}"
        case "exponent":  # in LaTeX it is one letter, whatever follows
            return f"^{{{match['exponent']}}}"
        case "thousands":
            return ""
        case "digit":
            return f"⅟{{{match['digit']}}}"
        case "root":
            return f"{GAP}sqrt{{{match['root']}}}"
        case "bar":
            doubled = match["bar"] == r"\|" or "V" in match["bar"]
            return (OPEN_BAR if match["side"] == "left" else CLOSE_BAR) * (1 + doubled)
        case "environment" if match["environment"].endswith(("matrix", "array")):
            return "[" if match["edge"] == "begin" else "]"
        case _:
            return match["aligned"] or GAP


def _character(character: str) -> str:
    """Accented letters, vulgar fractions, and the bold or italic letters of pasted mathematics."""
    if character in _COMBINING:
        return _COMBINING[character]
    if "\U0001d400" <= character <= "\U0001d7ff":
        return unicodedata.normalize("NFKC", character)
    if "①" <= character <= "⑳":
        return f"{unicodedata.normalize('NFKC', character)}: "
    parts = unicodedata.normalize("NFKD", character)
    if len(parts) == 2 and parts[1] in _COMBINING:
        return parts[0] + _COMBINING[parts[1]]
    top, _, bottom = parts.partition("⁄")
    return f"⅟{{{top}}}{{{bottom}}}" if bottom else character
