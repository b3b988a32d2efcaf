import pytest

from quizzer.grading.submissions import read_submissions


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[" + "1," * 2_000_000 + "1]", "over 2,000,000 values"),
        ('{"answers": [' + "{}," * 5_000 + '{"item": 1, "answer": "1"}]}', "over 1,000 faults"),
        ("[" * 100_000, "nests too deeply"),
        ('{"student": "07', "ends too soon"),
    ],
    ids=range(4),
)
def test_a_file_past_a_limit_is_refused_in_a_few_lines(text, said):
    problems = []
    assert read_submissions(text, "f", problems) == []
    assert said in problems[0].message and len(problems) < 10
