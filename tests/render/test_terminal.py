import re
import subprocess
import sys

import pytest
from rich.cells import cell_len

from quizzer.common.markdown import escape, table
from quizzer.render.terminal import to_line, to_terminal


def test_blocks():
    source = "## Title\n\n9. a\n10. b\n    - c\n\n> d  \n> e\n\n```\n$x^2$\n```\n\nf $$x^2$$ g"
    assert (
        to_terminal(source)
        == "Title\n─────\n\n 9. a\n10. b\n    • c\n\n│ d\n│ e\n\n  $x^2$\n\nf\n\n  x²\n\ng"
    )


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("其中$x_1$和2$y$3", "其中x₁和2y3"),
        ("$5 and $6, or $5-$6 and $x^2$", "$5 and $6, or $5-$6 and x²"),
        (r"\$x\$ and `$a_1$`", "$x$ and $a_1$"),
        ("$a*b$ and $c*d$", "a * b and c * d"),
        ("**注意：**这是**“重点”**。", "注意：这是“重点”。"),
        ("第一行\n第二行，\nthen\nmore", "第一行第二行，then more"),
        (
            "[notes](https://example.org/a) <https://example.org>",
            "notes (https://example.org/a) https://example.org",
        ),
        ("1. Precision", "1. Precision"),
        ("a\n\n$$x^2$$\n\n- b", "a x² b"),
        ("", ""),
    ],
)
def test_to_line(source, shown):
    assert to_line(source) == shown


def test_escaped_text_is_shown_as_typed():
    typed = r"$x$ **a** \frac | `b` [c](d) &amp; <i> \$ $$y$$"
    assert to_terminal(escape(typed)) == typed
    assert to_terminal(table(["h"], [[escape(typed)]])).splitlines()[-1] == typed


@pytest.mark.parametrize("width", range(11, 30))
def test_chinese_wraps_between_characters_but_not_before_closing_punctuation(width):
    source = "梯度下降（一种方法）很常用，但是学习率太大时，损失会“发散”。对吗？是的。" * 2
    lines = to_terminal(source, width).splitlines()
    assert "".join(lines) == source
    assert all(width - 8 <= cell_len(line) <= width for line in lines[:-1])
    assert not any(line[0] in "，。）”？" or line[-1] in "（“" for line in lines)


def test_tables_align_chinese_and_keep_bars_in_maths():
    source = table(["名称", "$|x|$", r"$\|w\|$"], [["精确率", "1.5", "a"], ["F", "-10.5", "b"]])
    assert to_terminal(source).splitlines() == [
        "名称      |x|  ‖w‖",
        "──────  ─────  ───",
        "精确率    1.5  a",
        "F       -10.5  b",
    ]


def test_a_wide_table_is_split_and_loses_nothing():
    values = [f"{n}.12345" for n in range(100, 120)]
    text = to_terminal(table(["样本", *map(str, range(20))], [["损失", *values]]), 60)
    assert max(map(cell_len, text.splitlines())) <= 60
    assert re.findall(r"\d+\.\d+", text) == values
    assert all(group.startswith("样本") and "损失" in group for group in text.split("\n\n"))


def test_prose_wraps_inside_its_cell():
    text = to_terminal(table(["a", "b"], [["x", "word " * 30]]), 40)
    assert text.count("word") == 30 and max(map(len, text.splitlines())) <= 40


def test_colour_changes_nothing_but_colour():
    source = "# T\n\n**bold text that wraps** *a* $x^2$\n\n|a|b|\n|-|-|\n|`c`|**dd**|\n\n$$y$$"
    coloured = to_terminal(source, 14, colour=True)
    assert "\x1b[1mbold" in coloured
    assert re.sub(r"\x1b\[[0-9;]+m", "", coloured) == to_terminal(source, 14)


def test_an_answer_box_is_ruled_lines():
    assert to_terminal("```answer-box\n3\n```", 20).split() == ["_" * 20] * 3


def test_text_and_maths_load_no_heavy_library():
    code = (
        "import sys; from quizzer.render.terminal import to_terminal; to_terminal('# a $x^2$');"
        "print({'rich.console', 'plotext', 'numpy', 'msgspec'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
