import csv
import io
import re

import pytest
from fastapi.routing import iter_route_contexts
from sqlalchemy import select

from quizzer.common.errors import UserError
from quizzer.web import accounts
from quizzer.web.address import Address, origin_of
from quizzer_db.schema import all_tables
from tests.web.school import ANN, BO, INSTRUCTOR, School, Visitor

PUBLIC = {"/sign-in", "/join/{link}", "/health", "/openapi.json", "/static/markdown.css"}
PASSWORD = "correct horse"


def routes(app):
    """Every method and path, so that a new route is tested without being listed."""
    found = [
        (method, route.path) for route in iter_route_contexts(app.routes) for method in route.methods or ()
    ]
    assert len(found) > 50
    return [(method, path) for method, path in found if method != "HEAD" and path not in PUBLIC]


def visit(visitor, method, path, **values):
    path = re.sub(r"\{(\w+)\}", lambda name: values.get(name[1], "x"), path)
    return visitor.get(path) if method == "GET" else visitor.post(path, {})


def is_for_teaching(path):
    return path.startswith(("/teach", "/api/results"))


def link_for(teacher, student):
    return re.search(r"/join/[\w-]+", teacher.form("/teach/students/link", student=student).text)[0]


def session_in(reply):
    return re.search(r"quizzer=([\w-]+)", reply.headers["set-cookie"])[1]


def sign_in(school, student, password=PASSWORD):
    return school.visitor().form("/sign-in", student=student, password=password)


def test_nobody_gets_into_any_route(school):
    for nobody in (school.visitor(), Visitor(school.client, token="wrong")):
        for method, path in routes(school.app):
            reply = visit(nobody, method, path)
            assert reply.status_code == 401 or reply.headers.get("location") == "/sign-in", path
    assert all(
        nobody.get(path).status_code == 200 for path in [*PUBLIC - {"/join/{link}"}, "/static/site.css"]
    )


@pytest.mark.parametrize("student", [ANN, INSTRUCTOR])
def test_only_the_instructor_may_teach(each_database, school, student):
    visitor = school.visitor(student)
    for method, path in sorted(routes(school.app), key=lambda route: route[1] == "/sign-out"):
        status = visit(visitor, method, path).status_code
        assert status < 500 and status != 401, path
        assert (status == 403) == (is_for_teaching(path) and student != INSTRUCTOR), path


def test_another_students_work_is_not_found(school, ann, bo, teacher):
    paper = school.issue()[ANN].id
    token = ann.practise("t/steps").rpartition("/")[2]
    mock = ann.form("/mock", minutes=5).headers["location"].rpartition("/")[2]
    ann.form(f"/exams/{paper}/start")
    body = {"item": 1, "part": 0, "typed": "1", "stamp": 1}
    for other in (bo, teacher):
        for kind, name in (("exams", paper), ("mock", mock)):
            replies = [other.get(f"/{kind}/{name}{rest}") for rest in ("", "/clock", "/stems/1")]
            replies += [other.post(f"/{kind}/{name}/{rest}", body) for rest in ("answers", "hand-in")]
            assert {reply.status_code for reply in replies} == {404}
        replies = [
            other.form(f"/exams/{paper}/start"),
            other.get(f"/practice/{token}"),
            other.form(f"/practice/{token}", part="w1", answer="1"),
            other.post(f"/practice/{token}/reading", body),
            other.get(f"/api/draws/{token}"),
            other.post(f"/api/draws/{token}/answers", {"part": "w1", "answer": "1"}),
        ]
        assert {reply.status_code for reply in replies} == {404}


def test_every_change_needs_the_sessions_own_csrf_token(school, teacher, bo):
    for method, path in routes(school.app):
        if method == "POST" and not path.startswith("/api/"):
            for teacher.csrf in ("", bo.csrf, "é"):
                assert teacher.form(re.sub("[{}]", "", path)).status_code == 403, path


def test_a_cookie_is_no_token_and_a_link_is_neither(school, ann, teacher):
    assert school.client.get("/api/progress", headers={"Cookie": f"quizzer={ann.session}"}).status_code == 401
    for secret in (ann.session, link_for(teacher, ANN).rpartition("/")[2]):
        assert Visitor(school.client, token=secret).get("/api/progress").status_code == 401
    ann.session = ann.token
    assert ann.get("/").status_code == 303


def test_a_link_works_once_and_a_new_one_takes_the_account_back(each_database, school, teacher):
    nobody, stale, link = school.visitor(), link_for(teacher, ANN), link_for(teacher, ANN)
    assert nobody.get(stale).status_code == 404
    assert nobody.get(link).status_code == nobody.get(link).status_code == 200
    assert nobody.form(link, password="short").status_code == 400
    joined = nobody.form(link, password=PASSWORD)
    assert "HttpOnly" in joined.headers["set-cookie"] and "SameSite=lax" in joined.headers["set-cookie"]
    first = Visitor(school.client, session_in(joined))
    assert nobody.form(link, password="another password").status_code == 404
    assert sign_in(school, " ０４２９ ").status_code == 303

    nobody.form(link_for(teacher, ANN), password="a new password")
    assert first.get("/").headers["location"] == "/sign-in"
    assert sign_in(school, ANN).status_code == 400


def test_no_secret_is_stored(school, teacher):
    link, unused = link_for(teacher, ANN), link_for(teacher, BO)
    session = session_in(school.visitor().form(link, password=PASSWORD))
    token = re.search(r'id="token">(.+?)<', teacher.form("/account/tokens", label="mine").text)[1]
    with school.db.read() as connection:
        stored = str([connection.execute(select(table)).all() for table in all_tables().sorted_tables])
    assert "$argon2id$" in stored
    assert not any(secret in stored for secret in (PASSWORD, session, token, unused.rpartition("/")[2]))
    program = Visitor(school.client, token=token)
    assert program.get("/api/progress").status_code == 200
    teacher.form("/account/tokens/revoke", digest=accounts.digest(token))
    assert program.get("/api/progress").status_code == 401


def test_links_for_the_class_leave_those_already_sent_alone(school, teacher):
    def download(**fields):
        text = teacher.form("/teach/students/links", **fields).content.decode("utf-8-sig")
        return {row["id"]: row["link"] for row in csv.DictReader(io.StringIO(text))}

    links = download()
    assert list(links) == [ANN, BO] and download() == {}
    assert school.visitor().form(links[ANN], password=PASSWORD).status_code == 303
    assert list(download(again=1)) == [BO]


def test_sessions_end_on_signing_out_on_a_new_password_and_with_age(school, teacher):
    ann = Visitor(school.client, session_in(school.visitor().form(link_for(teacher, ANN), password=PASSWORD)))
    elsewhere = school.visitor(ANN)
    assert ann.form("/account/password", old="wrong", new="a new password").status_code == 400
    ann = Visitor(
        school.client, session_in(ann.form("/account/password", old=PASSWORD, new="a new password"))
    )
    assert (elsewhere.get("/").status_code, elsewhere.get("/api/exams").status_code) == (303, 401)
    ann.form("/sign-out")
    assert (ann.get("/").status_code, teacher.get("/").status_code) == (303, 200)
    school.wait(days=31)
    assert teacher.get("/").status_code == 303


def test_guessing_locks_one_account_for_a_while_and_not_its_classmates(
    each_database, school, teacher, monkeypatch
):
    for student in (ANN, BO):
        school.visitor().form(link_for(teacher, student), password=PASSWORD)
    assert [sign_in(school, ANN, "guess").status_code for _ in range(11)] == [400] * 10 + [429]
    assert sign_in(school, ANN).status_code == 429
    monkeypatch.setattr(accounts, "TRIES_AN_ADDRESS", 10)
    assert [sign_in(school, "nobody", "guess").status_code for _ in range(3)] == [400, 400, 429]
    assert sign_in(school, BO).status_code == 303
    school.wait(minutes=5)
    assert sign_in(school, ANN).status_code == 303


@pytest.mark.parametrize("student", ["", " ", "a\0b", "x" * 500])
def test_odd_ids_do_not_sign_in(school, student):
    assert sign_in(school, student, "").status_code == 400


def test_other_hosts_and_origins_are_refused(school, ann):
    assert ann.get("/health", headers={"Host": "other.example"}).status_code == 400
    for header in ({"Origin": "http://localhost:9"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}):
        assert ann.send("POST", "/sign-in", headers=header).status_code == 403
        assert ann.send("POST", "/plan/clear", headers=header, json={}).status_code == 403
    assert ann.send("POST", "/plan/clear", headers={"Origin": "http://localhost"}, json={}).status_code == 303


@pytest.mark.parametrize(
    ("address", "own", "foreign"),
    [
        (
            Address(),
            ["localhost:8000", "127.0.0.1", "[::1]:80"],
            ["192.0.2.7", "localhost.example", "a@localhost", "[", ""],
        ),
        (Address("0.0.0.0"), ["192.0.2.7:8000", "[2001:db8::1]", "localhost"], ["other.example"]),
        (Address(public="https://quiz.example"), ["QUIZ.example", "127.0.0.1:8000"], ["a.quiz.example"]),
    ],
)
def test_own_hosts(address, own, foreign):
    assert all(map(address.is_own_host, own)) and not any(map(address.is_own_host, foreign))


def test_one_option_is_enough_behind_tls(db, bank_folder):
    school = School(db, bank_folder, address=Address(public=origin_of("https://Quiz.example:443/")))
    with school.client:
        link = accounts.grant(db, "link", INSTRUCTOR, school.now)
        reply = school.client.get(f"/join/{link}")
        assert re.match("__Host-quizzer=.*Secure", reply.headers["set-cookie"])
        assert "strict-transport-security" in reply.headers
        for origin, status in (("https://quiz.example", 400), ("http://localhost", 403)):
            assert school.client.post("/sign-in", headers={"Origin": origin}).status_code == status


@pytest.mark.parametrize(
    "url", ["quiz.example", "https://quiz.example/sub", "https://quiz.example:x", "ftp://a"]
)
def test_a_bad_public_address_is_explained(url):
    with pytest.raises(UserError, match="no path"):
        origin_of(url)


def test_headers_sizes_and_language(school, ann):
    for path in ("/", "/nowhere", "/a%00b", "/api/exams"):
        headers = ann.get(path).headers
        assert (
            "default-src 'none'" in headers["content-security-policy"]
            and headers["cache-control"] == "no-store"
        )
    big = b" " * 1_000_001
    assert ann.send("POST", "/api/submissions", content=big).status_code == 413
    assert ann.send("POST", "/api/submissions", content=iter([big])).status_code == 413
    assert "开始练习" in ann.get("/", headers={"Accept-Language": "fr, zh-CN;q=0.8, en;q=0.5"}).text
    assert "lang=zh" in ann.get("/?lang=zh").headers["set-cookie"]
