import random
import re
from html.parser import HTMLParser

import pytest
from rich.cells import cell_len

from quizzer.render.html import to_html, to_inline_html
from quizzer.render.maths import latex_faults
from quizzer.render.terminal import to_line, to_terminal
from quizzer.render.typst import to_typst

PLACES = [
    "{}",
    "`{}`",
    "```\n{}\n```",
    "${}$",
    r"$\text{{{}}}$",
    "|h|\n|-|\n|{}|",
    "[a](http://x/{})",
    "![{}](b)",
]
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Tags(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.found = []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.found += [tag, *(name for name, _ in attributes)]


@pytest.mark.parametrize(
    "attack",
    [
        "\x1b[2J",
        "\x9b2J",
        "a\rb",
        "&#27;[2J",
        "&#x9b;",
        "&#13;",
        "&#x202e;",
        "\u202e",
        "\x010\x02",
        "&#1;0&#2;",
    ],
)
def test_no_control_character_comes_out(attack):
    for place in PLACES:
        for printer in (to_terminal, to_line, to_html, to_typst):
            assert not CONTROLS.search(printer(place.format(attack)))


def test_no_control_character_comes_out_of_a_figure():
    label = r'"\u001b[2J\u202e"'
    series = f'{{"kind": "points", "xs": [1], "ys": [1], "label": {label}, "names": [{label}]}}'
    text = to_terminal(f'```figure\n{{"x": {label}, "series": [{series}]}}\n```')
    assert text.count("[2J") == 3 and not CONTROLS.search(text)


@pytest.mark.parametrize(
    "attack", ["<script>a</script>", "<img src=x onerror=a>", '"onclick="a', "&lt;script&gt;"]
)
def test_html_stays_text(attack):
    for place in PLACES:
        for printer in (to_html, to_inline_html):
            assert not {"script", "img", "onerror", "onclick"} & set(
                Tags(printer(place.format(attack))).found
            )


@pytest.mark.parametrize(
    "source",
    ["[a](javascript:b)", "[a](java&#115;cript:b)", "<data:text/html,a>", "[a](/b)", "![a](http://b/c)"],
)
def test_images_and_unsafe_links_stay_text(source):
    assert Tags(to_html(source)).found == ["p"]


@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"\newcommand{\a}{\a\a}\a", "macros"),
        (r"\def\a{\a\a}\a", "macros"),
        ("1+" * 6000 + "1", "limited"),
        ("{" * 9000, "Cannot read"),
        (r"\sqrt" * 1900 + " x", "deeply"),
        (r"\ln" * 3000 + " x", "deeply"),
        *(
            (unit * 20, "unclosed")
            for unit in (
                "(",
                r"\ln(",
                "(x^)",
                "({x)}",
                r"(^\not)",
                r"(\big)",
                r"\langle ",
                r"\bigl\vert ",
                r"\bigl)",
                r"\mathopen x",
            )
        ),
    ],
    ids=lambda value: value[:12],
)
def test_formulas_that_would_exhaust_the_converter_are_refused(latex, reason):
    [(_, message)] = latex_faults(f"${latex}$")
    assert reason in message
    assert to_html(f"${latex}$").startswith("<p><code>")


def test_many_closed_brackets_are_fine():
    term = (
        r"\ln(1 - h) + \bigl[\sqrt[3]{(x)^2}\bigr] + \left(a\right) + [0, 1) + \bigl|x\bigr| + \lVert w\rVert"
    )
    assert latex_faults("$" + " + ".join([term] * 20) + "$") == []


@pytest.mark.parametrize(
    "source",
    [
        ">" * 2000 + "a",
        "- " * 2000 + "a",
        "*a " * 1000 + "b" + " a*" * 1000,
        "$" + r"\frac1{" * 55 + "x" + "}" * 55 + "$",
        r"$\hspace{99999999em}x$",
        "```answer-box\n999999999\n```",
        "[a]: http://" + "x" * 1900 + "\n\n" + "[a] " * 1000,
        "|a" * 200 + "\n" + "|-" * 200 + "\n" + "|a\n" * 200,
        r"$$\begin{matrix}" + "a&" * 500 + r"a\\" * 500 + r"\end{matrix}$$",
    ],
    ids=range(9),
)
def test_output_grows_no_faster_than_input(source):
    for printer in (to_terminal, to_html, to_typst):
        assert len(printer(source)) < 3000 + 40 * len(source)


def test_random_text_never_crashes_or_overflows():
    signs = r"$ $ $$ \ | - * ** ` ``` > # [ ] ( ) { } ^ _ & \\ x 1 中 ，"
    commands = r"\frac \ln \hat \left( \right) \sum \begin{cases} \end{cases}"
    pieces = [*signs.split(), *commands.split(), " ", "\n", "\n\n", "|-|-|\n"]
    draw = random.Random(0)
    for _ in range(500):
        source = "".join(draw.choices(pieces, k=25))
        assert all(cell_len(line) <= 30 for line in to_terminal(source, 30).splitlines()), source
        assert "\n" not in to_line(source)
        assert "\x01" not in to_html(source) + to_typst(source)
