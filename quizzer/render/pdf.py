"""Markdown to an A4 PDF, and PDFs to one for a printer, through the `pdf` extra."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from quizzer.common.errors import UserError
from quizzer.common.language import current_language, say
from quizzer.common.markdown import printable
from quizzer.render.maths_typst import BOUNDS, quoted
from quizzer.render.typst import to_typst

if TYPE_CHECKING:
    from typst import Fonts

# Typst tells a font's name but not its characters. The first pattern that matches is used.
CHINESE_FONTS = (
    r"(Noto Serif( CJK)?|Source Han Serif) (SC|CN)|Songti SC|SimSun",
    r"(Noto Sans( CJK)?|Source Han Sans) (SC|CN)|PingFang SC|Microsoft YaHei",
    r"CJK|Source Han|WenQuanYi|Sarasa|LXGW|AR PL|Fandol|Droid Sans Fallback",
    r"Hiragino Sans GB|Heiti|SimHei|DengXian",
)
HAN = re.compile("[\u3000-\u303f\u3400-\u9fff\uff01-\uff5e]")
PAGE_NUMBER = "#context [#counter(page).display() / #counter(page).final().first()]"
SET_UP = """
#set page(paper: "a4", margin: (x: 2.2cm, y: 2.4cm))
#set text(font: ("Libertinus Serif", {chinese}), size: 11pt, lang: {language})
#set par(leading: 0.75em)
#show math.equation: set text(font: ("New Computer Modern Math", {chinese}))
#show math.equation: {bounds}
#show raw: set text(font: ("DejaVu Sans Mono", {chinese}))
#show heading: set block(above: 1.5em, below: 0.9em)
"""


def to_pdf(markdown: str, *, header: str = "", footer: str = "") -> bytes:
    """With numbered pages. `header` and `footer` are plain text."""
    fonts = _fonts()
    bottom = f"{_small(footer)} #h(1fr) #text(9pt)[{PAGE_NUMBER}]"
    markup = f"#page(header: [{_small(header)}], footer: [{bottom}])[\n{to_typst(markdown)}\n]"
    chinese = _chinese_font(fonts.families(), needed=bool(HAN.search(markup)))
    set_up = SET_UP.format(bounds=BOUNDS, chinese=chinese, language=quoted(current_language()))
    return _compile(set_up + markup, fonts)


def stacked(files: Sequence[Path], advance: Callable[[int], object]) -> bytes:
    """One PDF in which each file starts on a fresh sheet, even when printed on both sides."""
    try:
        from pypdf import PdfWriter
    except ImportError as error:
        raise _no_extra() from error
    writer, output = PdfWriter(), BytesIO()
    for path in files:
        writer.append(path, outline_item=path.stem, import_outline=False)
        if len(writer.pages) % 2:
            writer.add_blank_page()
        advance(1)
    writer.write(output)
    return output.getvalue()


def _no_extra() -> UserError:
    return UserError(
        say(
            "PDFs need the pdf extra. In the Python that runs quizzer: pip install -U typst pypdf",
            "生成 PDF 需要 pdf 可选组件。请在运行 quizzer 的 Python 中执行：pip install -U typst pypdf",
        )
    )


def _small(text: str) -> str:
    return f"#text(9pt, luma(80), {quoted(' '.join(printable(text).split()))})"


@cache
def _fonts() -> "Fonts":
    try:
        from typst import Fonts
    except ImportError as error:
        raise _no_extra() from error
    return Fonts()


def _chinese_font(families: Sequence[str], needed: bool) -> str:
    """Without one, Typst would only warn, and print boxes."""
    for pattern in CHINESE_FONTS:
        for family in families:
            if re.search(pattern, family):
                return quoted(family)
    if needed:
        raise UserError(
            say(
                "This PDF has Chinese text, and no Chinese font is installed. Install Noto Serif CJK SC "
                "(on Debian or Ubuntu: sudo apt install fonts-noto-cjk) and try again.",
                "这份 PDF 含有中文，但系统中没有中文字体。请安装 Noto Serif CJK SC"
                "（Debian 或 Ubuntu：sudo apt install fonts-noto-cjk）后重试。",
            )
        )
    return ""


def _compile(markup: str, fonts: "Fonts") -> bytes:
    import typst

    try:
        pdf = typst.Compiler(markup.encode(), font_paths=fonts).compile(format="pdf")
    except typst.TypstError as error:
        raise UserError(
            say(
                f"Typst cannot lay out this text: {error.message}. Simplify its deepest formula or list.",
                f"Typst 无法排版这段文本：{error.message}。请简化嵌套最深的公式或列表。",
            )
        ) from error
    assert isinstance(pdf, bytes)
    return pdf
