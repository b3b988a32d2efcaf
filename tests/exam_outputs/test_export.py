import base64
import re
from decimal import Decimal
from pathlib import Path
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import pytest

from tests.exam_outputs.readers import read_canvas, read_moodle
from tests.exams.course import Course

DRAW = "```python\nn = integers(11, 99)\n```\nTake @n.\n"
BANK = {
    "t/third.md": f"# Third\n{DRAW}## x: A seventh?\n- answer: `n / 7` to 2 dp\n"
    "- mistake times: `n * 7` Divide.\n",
    "t/exact.md": f"# Exact\n{DRAW}## x: Over 101?\n- answer: `n / 101` exactly\n",
    "t/root.md": f"# Root\n{DRAW}## x: Root of a half more?\n- answer: `sqrt(n + 0.5)` exactly\n",
    "t/sign.md": f"# Sign\n{DRAW}## x: A root of its square?\n- answer: `n` exactly, up to sign\n",
    "t/matrix.md": f"# Matrix\n{DRAW}## m: M?\n- answer: `[[n, 0], [2 * n, -n]]` exactly\n"
    "## t: Trace plus 1? (3 points)\n- answer: `1` exactly\n"
    "- mistake odd: `n` Not {a} ~ b # c \\\\ & <d>, nor {1:NUMERICAL:=2}.\n",
    "t/braces.md": f"# Braces\n{DRAW}Not a gap: {{1:NUMERICAL:=2}} ]]>\n## p: Primes?\n- choose: all\n"
    "- right two: Two\n- right three: Three\n- wrong four: Four\n",
    "t/set.md": f"# Set\n{DRAW}## s: Both?\n- answer: `[n, -n]` in any order\n",
    "t/slope.md": f'# Slope\n{DRAW}## f: Slope?\n- formula: `"2*x"`\n- variables: `{{"x": (1, 2)}}`\n',
    "t/tiny.md": f"# Tiny\n{DRAW}## x: Scaled?\n- answer: `[0, n / 1e7, n / 69997, n / 10][n % 4]`\n",
    "t/zero.md": f"# Zero\n{DRAW}## x: Less itself?\n- answer: `n - n`\n",
    "t/plot.md": f"# Plot\n{DRAW}\n@(figure(line([0, 1], [0, 1])))\n## x: Again?\n- answer: `n`\n",
}


@pytest.fixture
def export(cli, write_bank):
    """Issues an exam with an item for each argument, and exports it. `export.lost` is what was listed."""

    def run(system, *items, variants=3, drop=None):
        write_bank(BANK)
        pools = (item if isinstance(item, tuple) else ([item], 1) for item in items)
        exam = "".join(f"[[item]]\nfrom = {names}\ncount = {count}\npoints = 6\n" for names, count in pools)
        run.course = course = Course(cli, write_bank, exam=f'name = "mid"\n{exam}')
        if drop:
            course.run("exam", "regrade", "mid", "--drop", drop, "--apply")
        done = course.json("exam", "export", "mid", "--format", system, "--variants", variants, "--seed", 1)
        run.lost = {loss["code"]: loss["questions"] for loss in done["not_carried"]}
        run.path = Path(done["file"])
        return read_moodle(run.path.read_bytes()) if system == "moodle" else read_canvas(run.path)

    return run


def drawn(question):
    return int(re.search(r"(?:Take|twice|What is) (\d+)", question.text)[1])


def test_moodle_marks_numbers_with_the_key_first_and_mistakes_after(export):
    questions = export("moodle", "t/third", "t/exact", "t/sign", "t/root")
    assert len({(one.category, one.text) for one in questions}) == 12
    assert questions[0].category == "$course$/mid/Question 01 (6 points)/t-third"
    for one in questions[:3]:
        key = Decimal(drawn(one)) / 7
        assert [one.mark(key + Decimal(off)) for off in ("0", "0.0049", "-0.0049", "0.0051")] == [1, 1, 1, 0]
        assert one.fields[0].answers[0][0] == 1 and one.fields[0].mark(drawn(one) * 7) == (0, "Divide.")
    for one in questions[3:6]:
        assert one.mark(f"{drawn(one) / 101:.3g}") == 1 and "3 significant figures" in one.text
    assert all(one.mark(f"{(drawn(one) + 0.5) ** 0.5:.3g}") == 1 for one in questions[9:])
    for one in questions[6:9]:
        assert [one.mark(n) for n in (drawn(one), -drawn(one), drawn(one) + 0.01)] == [1, 1, 0]


def test_moodle_cloze_keeps_the_parts_shares_and_its_own_syntax_apart(export):
    questions = export("moodle", "t/matrix", "t/braces", "t/chain")
    assert {one.type for one in questions} == {"cloze"}
    for one in questions[:3]:
        n = drawn(one)
        assert (one.mark(n, 0, 2 * n, -n, 1), one.mark(n, 0, 2 * n, -n, 5)) == (1, 1 / 4)
        assert one.fields[4].mark(n) == (0, r"Not {a} ~ b # c \ & <d>, nor {1:NUMERICAL:=2}.")
    for one in questions[3:6]:
        letters = {name: letter for letter, name in re.findall(r"([ABC])\. (\w+)", one.text)}
        assert "{1:NUMERICAL:=2} ]]>" in one.text
        assert (one.mark([letters["Two"], letters["Three"]]), one.mark(["A", "B", "C"])) == (1, 0)
    assert all(one.mark(drawn(one) + 5, 0) == 1 / 3 for one in questions[6:])
    assert export.lost["follow-through"] == ["t/chain"] and export.lost["by-entry"] == ["t/matrix"]


def test_moodle_choices_essays_and_figures(export):
    fruit, unordered, formula, plot = export("moodle", "t/fruit", "t/set", "t/slope", "t/plot", variants=1)
    options = [answer[1] for answer in fruit.fields[0].answers]
    assert [fruit.mark([text]) for text in options] == [text in ("Apple", "Pear") for text in options]
    assert (unordered.type, formula.type, export.lost["essay"]) == ("essay", "essay", ["t/set", "t/slope"])
    file = plot.element.find("questiontext/file")
    assert f'src="@@PLUGINFILE@@/{file.get("name")}"' in plot.element.findtext("questiontext/text")
    assert fromstring(base64.b64decode(file.text)).tag.endswith("svg")


def test_canvas_marks_keys_and_never_a_mistake(export):
    (_, thirds), (_, signs), (_, fruits), (_, primes) = export(
        "canvas", "t/third", "t/sign", "t/fruit", "t/braces"
    )
    assert [len(items) for items in (thirds, signs, fruits, primes)] == [3] * 4
    for one in thirds:
        n = drawn(one)
        assert [one.mark(typed) for typed in (round(n / 7, 2), n / 7 + 0.006, n * 7)] == [True, False, False]
    assert all(one.mark(drawn(one)) and one.mark(-drawn(one)) and not one.mark(0) for one in signs)
    assert all(one.mark([text]) == (text in ("Apple", "Pear")) for one in fruits for text in one.options)
    assert all(one.mark(["Two", "Three"]) and not one.mark(one.options) for one in primes)
    assert export.lost["mistakes"] == ["t/third"]


def test_canvas_gets_no_key_that_it_would_read_as_zero(export):
    (_, tiny), (_, zero), (_, entries), _ = export("canvas", "t/tiny", "t/zero", "t/matrix", variants=6)
    assert len(tiny) == 6 and all(drawn(one) % 4 == 3 and one.mark(drawn(one) / 10) for one in tiny)
    assert all(one.type == "essay_question" and not one.bounds for one in zero)
    for one in entries:
        factor = {"1, column 1": 1, "2, column 1": 2, "2, column 2": -1}[
            re.search("row (.*?)\\.", one.text)[1]
        ]
        assert one.mark(factor * drawn(one))
    assert export.lost["small"] == ["t/tiny", "t/zero"] and export.lost["essay"] == ["t/zero"]


def test_canvas_keeps_the_total_and_asks_no_question_twice(export):
    groups = export("canvas", "t/chain", (["t/double", "t/plot", "t/matrix"], 2), "t/sign", drop="t/sign")
    titles = [{one.element.get("title") for one in items} for _, items in groups]
    assert [points for points, _ in groups] == [2, 4, 6, 6]
    assert titles == [{"t/chain [u]"}, {"t/chain [v]"}, {"t/double [x]", "t/matrix [t]"}, {"t/plot [x]"}]
    assert all(one.mark(3 * (drawn(one) + 5)) for one in groups[1][1])
    assert (export.lost["last-part"], export.lost["dropped"]) == (["t/matrix"], ["t/sign"])
    image = re.search(r"FILEBASE%24/([^\"]+)", groups[3][1][0].element.findtext(".//{*}mattext"))[1]
    with ZipFile(export.path) as archive:
        assert archive.read(image).startswith(b"<svg")


def test_no_students_numbers_are_exported_while_there_are_others(export):
    questions = export("moodle", "t/sign", variants=80)
    issued = {int(one["answers"][0]["answer"]) for one in export.course.keys().values()}
    assert len(questions) == 80 and not issued & set(map(drawn, questions)) and "issued" not in export.lost
