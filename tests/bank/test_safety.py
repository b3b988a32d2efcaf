import re
from random import Random

import pytest

from quizzer.bank import QuestionError, draw, fill
from quizzer.bank.faults import MAX_FAULTS
from quizzer.bank.parse import parse_leniently
from quizzer.render import question as text
from quizzer.render.html import to_html
from quizzer.render.terminal import to_terminal
from quizzer.render.typst import to_typst
from tests.bank import fuzzing
from tests.questions import FRUIT, TWO_STEPS, coded, question


def test_mutated_questions_give_a_variant_or_faults():
    rng = Random(0)
    drawn = [fuzzing.exercise(fuzzing.mutated(rng, rng.choice([TWO_STEPS, FRUIT]))) for _ in range(300)]
    assert 20 < sum(drawn) < 280


def test_arbitrary_code_gives_a_variant_or_faults():
    rng = Random(0)
    assert 50 < sum(fuzzing.exercise(fuzzing.generated(rng)) for _ in range(400)) < 350


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("v = sum(integers(0, 1, size=(0, 9999, 9999)), axis=0)", "at most 10,000 entries"),
        ("v = integers(0, 1, size=('ab', 10**9))", "integer"),
        ("v = array([1]) == ['a' * 9000, *[''] * 5000]", "at most 2,000 characters"),
        ("v = " + "[x for x in " * 40 + "[1]" + "]" * 40, "nest 12 deep"),
        ("\n".join(f"v{number} = 1" for number in range(600)), "at most 500"),
    ],
    ids=lambda value: value[:30],
)
def test_limits(code, said):
    with pytest.raises(QuestionError, match=said):
        draw(coded(code), Random(0))


def test_reading_stops_after_many_faults():
    _, faults = parse_leniently("t/q", {".md": "# T\n" + "@(nothing) " * 9000}, "t/q")
    assert len(faults) == MAX_FAULTS


def test_the_limit_on_text_holds_for_all_the_prose_together():
    parts = "".join(f"## x{number}: @long\n- answer: `1`\n" for number in range(30))
    variant = draw(coded("long = listed(['a' * 2000] * 15)", parts), Random(0))
    with pytest.raises(QuestionError, match="too long"):
        for part in variant.question.parts:
            fill(variant, ("prompt", part.name), "en")


def test_a_banks_text_stays_text():
    attack = '\x1b]0;x\x07 <script>x</script> <img src=x> #read("x") [a](javascript:x)'
    one = question(f"# {attack}\n{attack} @('{attack}')\n## x: {attack}\n- right a: {attack}\n- wrong b: B")
    markdown = text.paragraphs(one.title("en"), text.whole_text(draw(one, Random(0))))
    assert "\x1b" not in to_terminal(markdown)
    assert not re.search("<script|<img|href", to_html(markdown))
    assert '#read("' not in to_typst(markdown)


def test_a_fault_cannot_carry_an_escape_to_the_terminal(cli, write_bank):
    folder = write_bank({"t/q.md": "---\ntags: \x1b[2J\n---" + FRUIT})
    assert "\x1b" not in cli("--bank", folder, "preview", "t/q", code=2).output
