import json
import re
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from rich.cells import cell_len

from quizzer.common.language import speaking
from quizzer.render import svg
from quizzer.render.figure import Figure, Series, figure_block, read_figure
from quizzer.render.terminal import to_terminal

MARGIN = Figure(
    [
        Series("points", [0, 4], [0, 4], "正类", ["A", "点B"]),
        Series("points", [4], [0], r"_$\nope$ <b>"),
        Series("line", [0, 4], [3, 1], "boundary"),
        Series("line", [0, 4], [2, 0.5], "margin", dashed=True),
    ],
    x="特征",
    y="height",
    equal=True,
)


def block(*series, **settings):
    return f"```figure\n{json.dumps({'series': series, **settings})}\n```"


def test_arrays_travel_through_markdown():
    text = figure_block(Figure([Series("line", np.arange(2), [np.float64(0.5), 2], "`\n```")]))
    assert read_figure(text.splitlines()[1]) == Figure((Series("line", (0, 1), (0.5, 2), "` ```"),))


def test_the_terminal_places_points_on_one_scale():
    lines = to_terminal(figure_block(MARGIN), 60).splitlines()
    (top, right), (bottom, left) = [
        (row, cell_len(line[: line.index("●")])) for row, line in enumerate(lines) if "●" in line[1:]
    ]
    assert right - left == pytest.approx(2 * (bottom - top), abs=2)
    assert lines[bottom].lstrip().startswith("0┤") and lines[top].lstrip().startswith("4┤")
    assert "●A" in lines[bottom] and "○" in lines[bottom] and "点B" in lines[top]
    assert len({cell_len(line) for line in lines if line.endswith("│")}) == 1
    assert "● 正类" in "".join(lines) and "··· margin" in "".join(lines)


def test_bar_names_that_do_not_fit_are_listed():
    names = [f"a rather long name {letter}" for letter in "abcd"]
    text = to_terminal(block({"kind": "bars", "xs": [0, 1, 2, 3], "ys": [1, 0, -2, 3], "names": names}), 60)
    assert all(name in text for name in names)


@pytest.mark.parametrize("kind", ["points", "line", "bars"])
@pytest.mark.parametrize(
    "values", [[0], [5, 5], [-1e100, 1e100], [0, 5e-324], [1e15, 1e15 + 1], [1, 1 + 1e-8]]
)
def test_awkward_ranges_fit_the_terminal(kind, values):
    for equal in (False, True):
        text = to_terminal(block({"kind": kind, "xs": values, "ys": values}, equal=equal), 60)
        assert "┌" in text and max(map(cell_len, text.splitlines())) <= 60
        assert not re.search("nan|inf", svg.to_svg(Figure([Series(kind, values, values)], equal=equal)))


@pytest.mark.parametrize(
    "source",
    [
        block(),
        block({"kind": "pie", "xs": [1], "ys": [1]}),
        block({"kind": "line", "xs": [1, 2], "ys": [1]}),
        block({"kind": "line", "xs": [1], "ys": [float("nan")]}),
        block({"kind": "line", "xs": [1], "ys": [1e308]}),
        block({"kind": "line", "xs": [1] * 5001, "ys": [1] * 5001}),
        block({"kind": "bars", "xs": [1] * 501, "ys": [1] * 501}),
        block(*[{"kind": "line", "xs": [1], "ys": [1]}] * 25),
        '```figure\n{"other":' + "[" * 50_000 + "\n```",
    ],
    ids=range(9),
)
def test_a_bad_or_huge_figure_is_a_note(source):
    assert to_terminal(source).startswith("[Figure not shown: ")


def test_a_document_draws_only_so_many_figures():
    text = to_terminal("\n".join([block({"kind": "line", "xs": [1], "ys": [1]})] * 52))
    assert (text.count("┌"), text.count("over 50 figures")) == (50, 2)


def test_svg_has_no_ids_or_styles_and_keeps_labels_as_text():
    markup = svg.to_svg(MARGIN)
    elements = list(fromstring(markup).iter())
    assert {element.tag.rpartition("}")[2] for element in elements} == {"svg", "path", "text"}
    assert not {name for element in elements for name in element.attrib} & {"id", "style", "clip-path"}
    assert {"正类", "点B", "特征", r"_$\nope$ <b>"} <= {element.text for element in elements}
    assert "#000" not in markup and "#fff" not in markup and "stroke-dasharray" in markup


CROWD = Figure(
    [
        Series("points", [0, 0.1, 0.2, 0.2, 9], [1, 1, 1, 1, 9], names=["pa", "pb", "pc", "pd", "far"]),
        Series("points", [0.2] * 6, [1] * 6, names=[f"q{letter}" for letter in "abcdef"]),
    ]
)


def test_the_terminal_loses_no_name_in_a_crowd():
    text = to_terminal(figure_block(CROWD), 60)
    assert all(name in text for series in CROWD.series for name in series.names)


def test_svg_puts_the_names_of_one_place_apart():
    twins = Figure([Series("points", [0, 1, 1, 2], [0, 1, 1, 2], names=["", "a", "b"])])
    places = {one.text: one.get("transform") for one in fromstring(svg.to_svg(twins))}
    assert places["a"] != places["b"]


def test_svg_draws_a_point_where_its_ticks_are():
    shapes = list(fromstring(svg.to_svg(Figure([Series("points", [0, 4], [10, 30])]))))
    places = [
        (one.text, *map(float, re.findall(r"-?[\d.]+", one.get("transform"))[:2])) for one in shapes[2:]
    ]
    ticks = {text: (x, y) for text, x, y in places}
    _, x, y = places[1]
    assert (x, y) == pytest.approx((ticks["4"][0], ticks["30"][1] - 4))


def test_svg_is_described_in_the_current_language():
    assert "Points 正类: A(0, 0), 点B(4, 4)." in fromstring(svg.to_svg(MARGIN)).get("aria-label")
    with speaking("zh"):
        assert "虚线 margin：(0, 2), (4, 0.5)。" in fromstring(svg.to_svg(MARGIN)).get("aria-label")


def test_svg_bars_differ_without_colour():
    bars = Figure([Series("bars", [1, 2], [3, 4], "a"), Series("bars", [1, 2], [1, 2], "b")])
    paths = [path for path in fromstring(svg.to_svg(bars)) if path.get("stroke") in svg.COLOURS]
    assert len({(path.get("fill") == "none", path.get("fill-opacity")) for path in paths}) == 2
