from fractions import Fraction
from random import Random

import pytest

from quizzer.bank import Bank, QuestionError, draw, fill
from quizzer.common.errors import UserError
from tests.questions import FRUIT, TWO_STEPS, coded, question


def faults(text, zh=None):
    with pytest.raises(QuestionError) as caught:
        question(text, zh)
    return [str(fault) for fault in caught.value.faults]


def test_parts_points_and_dependencies():
    parts = question(TWO_STEPS).parts
    assert [(part.name, part.points, part.follows) for part in parts] == [
        ("w1", 1, ()),
        ("g1", 1, ("w1",)),
        ("w2", Fraction(2), ("g1", "w1")),
    ]


def test_every_fault_comes_at_once_with_its_line():
    found = faults("# T\n```python\ntp = intgers(1, 9)\n```\nSee @tq.\n## p: P?\n- anser: `tp`\n## Soluton\n")
    assert [fault.split(": ")[0] for fault in found] == [f"t/q.md:{line}" for line in (3, 5, 6, 7, 8)]
    assert "Did you mean integers?" in found[0]
    assert "Did you mean answer?" in found[3]


def test_a_prompt_cannot_insert_its_own_key():
    assert "`@p` is not defined here" in faults("# T\n## p: Is it @p?\n- answer: `1`")[0]


def test_a_translation_cannot_hold_a_key():
    assert "prose only" in faults("# T\n## p: P?\n- answer: `1`", "# 题\n## p: 多少？\n- answer: `2`")[0]


def test_a_drawn_name_cannot_be_read_before_its_last_value():
    with pytest.raises(QuestionError, match="changes below"):
        coded("a = integers(1, 9)\nb = a + 1\na = a * 2")


def test_untranslated_prose_falls_back_to_the_original():
    variant = draw(question(FRUIT, "# 水果\n## pick: 哪个是水果？\n- option leek: 韭葱"), Random(0))
    assert fill(variant, ("option", "pick", "leek"), "zh") == "韭葱"
    assert fill(variant, ("option", "pick", "kale"), "zh") == "Kale"


CHINESE = "# 两数之积\n```python\na = integers(2, 9)\n```\n求 w·x，其中 w = @a。\n"
CHINESE += "## p： 积是多少？（2 分）\n- answer： `3 * a`\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "q.md").write_bytes(CHINESE.replace("\n", "  \r\n").encode(encoding))
    read = Bank([tmp_path]).question("q")
    assert (read.languages, read.points, read.title("en")) == (["zh"], 2, "两数之积")
    assert fill(draw(read, Random(0)), ("text",), "zh").startswith("求 w·x，其中 w = ")


def test_one_id_in_two_banks_is_refused(write_bank):
    bank = Bank([write_bank({"t/q.md": FRUIT}, "one"), write_bank({"t/q.md": TWO_STEPS}, "two")])
    with pytest.raises(UserError, match="two banks"):
        bank.question("t/q")


def test_links_are_not_followed(write_bank, tmp_path):
    outside, folder = write_bank({"t/q.md": FRUIT}, "outside"), write_bank({"t/own.md": FRUIT})
    (folder / "t" / "linked.md").symlink_to(outside / "t" / "q.md")
    (folder / "more").symlink_to(outside / "t")
    assert Bank([folder]).ids == ["t/own"]


def test_finding_by_topic_case_and_former_id(write_bank):
    bank = Bank(
        [write_bank({"t/q.md": "---\nformerly: old/q\n---" + FRUIT, "t/r.md": FRUIT, "u/q.md": FRUIT})]
    )
    assert bank.select(["T", "u/q"]) == ["t/q", "t/r", "u/q"]
    assert bank.find("old/q").id == "t/q"


def test_a_syntax_error_hides_no_other_fault():
    found = faults("# T\n```python\na = (1 +\nb = sqr(a)\n```\n@a @b @c\n## p: P?\n- answer: `b`")
    assert [fault.split(": ")[0] for fault in found] == [f"t/q.md:{line}" for line in (3, 4, 6)]


def test_stray_leading_spaces_read_the_same():
    source = TWO_STEPS.replace("choice(0.3,", "choice(\n0.3,") + '@("a")\n## Phrases\n- a: A\n- b: B'
    rng = Random(0)
    untidy = "\n".join(rng.choice(["", " ", "\u3000"]) + line for line in source.split("\n"))
    clean, read = (draw(question(text), Random(1)) for text in (source, untidy))
    assert read.targets == clean.targets
    assert read.question.prose["en"].keys() == clean.question.prose["en"].keys()


def test_a_variable_named_after_a_draw_does_not_hide_the_draw():
    assert coded("sample = 3\nv = sample(range(9), sample)").program.drawn == ("v",)
