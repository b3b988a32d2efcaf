import json

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode, checks

from tests.web.school import ANN, drawn_variant, key_of


def test_draw_mark_and_read_back(each_database, school, ann):
    draw = ann.post("/api/draws", {"names": ["t/product"]}).json()
    path, variant = f"/api/draws/{draw['id']}", drawn_variant(school.db, draw["id"])
    assert draw["solution"] is None and variant.full_marks["multiplied"] not in json.dumps(draw)

    def answer(typed):
        return ann.post(f"{path}/answers", {"part": "multiplied", "answer": typed})

    assert answer("what?").json()["next_part"]["name"] == "multiplied"
    mark = answer(str(variant.given["a"] + 7919)).json()["mark"]
    assert (mark["verdict"], mark["mistake"], mark["feedback"]) == ("incorrect", "added", "That is the sum.")
    assert answer(variant.full_marks["multiplied"]).status_code == 409
    again = ann.get(path).json()
    assert again["marks"] == [mark] and "WORKED-OUT" in again["solution"]


def test_an_answers_file_is_read_as_the_command_line_reads_it(school, ann, teacher):
    text = """{"answers": [
        {"question": "t/coin", "given": {"side": 4}, "answer": 8},
        {"question": "t/con", "answer": 1}]}"""
    report = ann.send("POST", "/api/submissions", content=text.encode("utf-16")).json()
    assert (report["submissions"][0]["student"], report["submissions"][0]["score"]) == (ANN, 1)
    assert report["problems"][0]["line"] == 3 and "t/coin" in report["problems"][0]["message"]
    paper = school.issue()[ANN]
    file = {"paper": paper.id, "answers": [{"item": 2, "answer": key_of(paper, 2)}]}
    assert teacher.post("/api/submissions", file).json()["submissions"][0]["score"] == 2


def test_schemathesis_finds_no_fault(each_database, school, ann, teacher):
    school.issue()
    draw = ann.post("/api/draws", {"names": ["t/steps"]}).json()["id"]
    schema = schemathesis.openapi.from_dict(ann.get("/openapi.json").json())
    checks.load_all_checks()
    wanted = checks.CHECKS.get_by_names(
        [
            "not_a_server_error",
            "status_code_conformance",
            "content_type_conformance",
            "response_schema_conformance",
        ]
    )
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 8
    for operation in operations:
        cases = operation.as_strategy() | operation.as_strategy(generation_mode=GenerationMode.NEGATIVE)

        @settings(
            max_examples=8,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(cases)
        def run(case):
            if "draw" in case.path_parameters and len(str(case.path_parameters["draw"])) % 2:
                case.path_parameters["draw"] = draw
            token = (teacher if case.path == "/api/results" else ann).token
            reply = case.call(
                app=school.app, base_url="http://localhost", headers={"Authorization": f"Bearer {token}"}
            )
            case.validate_response(reply, checks=wanted)

        run()
