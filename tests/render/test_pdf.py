import re
import shutil
import subprocess
import sys

import pytest

from quizzer.common.errors import UserError
from quizzer.common.markdown import escape
from quizzer.render import pdf
from quizzer.render.figure import Figure, Series, figure_block
from quizzer.render.typst import to_typst
from tests.render.test_terminal_maths import READINGS

typst = pytest.importorskip("typst")
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


def pages_of(data):
    text = subprocess.run(["pdftotext", "-layout", "-", "-"], input=data, capture_output=True, check=True)
    return [" ".join(page.split()) for page in text.stdout.decode().split("\f")[:-1]]


def test_every_block_and_formula_compiles_by_itself():
    source = "\n\n".join(
        [
            *(f"${latex}$ $${latex}$$" for latex in READINGS),
            r"$$\boxed{\underbrace{a}_{b}} \binom nk \vec w \Bigl( {}^2 \max_w \cancel x$$ $\nope$",
            "# a\n\n2. *b*\n   - `c`\n\n> [d](https://example.org)\n\n---\n\n|e|\n|-|\n\n```\nf\n```",
            "```answer-box\n```",
            figure_block(Figure([Series("line", [0, 1], [0, 1], '"a\\')])),
        ]
    )
    assert typst.compile(to_typst(source).encode(), ignore_system_fonts=True).startswith(b"%PDF")


@needs_poppler
def test_every_page_has_the_header_and_its_number():
    boxes = "one\n\n```answer-box\n20\n```\n\ntwo\n\n```answer-box\n20\n```"
    document = pdf.to_pdf(boxes, header="Exam", footer="Good luck")
    assert pages_of(document) == ["Exam one Good luck 1/2", "Exam two Good luck 2/2"]
    assert re.search(rb"/MediaBox ?\[0 0 595\.\d+ 841\.\d+\]", document)


@needs_poppler
def test_text_is_never_typst_code():
    attack = '#panic("x") ] \\" $ // @a <b> /*'
    places = [escape(attack), f"`{attack}`", f"```\n{attack}\n```", f"|h|\n|-|\n|{escape(attack)}|"]
    source = "\n\n".join([*places, r'$\text{" \#panic() "} \# " ; ,$'])
    [page] = pages_of(pdf.to_pdf(source, header=attack, footer=attack))
    assert page.count(attack) == 6 and "#panic()" in page


@needs_poppler
def test_wide_tables_and_long_formulas_stay_on_the_page():
    values = [str(n) for n in range(100_000, 100_030)]
    row = "|".join(values)
    [page] = pages_of(pdf.to_pdf(f"|x|{row}|\n|-{'|-' * 30}|\n\n$${' + '.join(values)}$$"))
    assert re.findall(r"\d{6}", page) == values * 2


@needs_poppler
def test_chinese_is_printed():
    if not pdf._chinese_font(pdf._fonts().families(), needed=False):
        pytest.skip("needs a Chinese font")
    assert pages_of(pdf.to_pdf(r"精确率 $\text{召回}$")) == ["精确率 召回 1/1"]


def test_a_missing_chinese_font_is_named_only_when_needed(monkeypatch):
    monkeypatch.setattr(pdf, "_fonts", lambda: typst.Fonts(include_system_fonts=False))
    assert pdf.to_pdf("English").startswith(b"%PDF")
    with pytest.raises(UserError, match="Noto Serif CJK"):
        pdf.to_pdf("English", header="张三")


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    pdf._fonts.cache_clear()
    with pytest.raises(UserError, match="pdf extra"):
        pdf.to_pdf("a")
