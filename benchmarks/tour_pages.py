"""Requests within one process, on SQLite: the median of three visits. The usual size is a class
of 30 with papers of 10 questions, and a history of 300 attempts. Memory is what one request allocates.
"""

import gc
import os
import pkgutil
import re
import time
import tracemalloc
from collections import defaultdict
from contextlib import closing
from importlib import import_module
from statistics import median

from fastapi.testclient import TestClient

from benchmarks.measure import Cost
from benchmarks.tour_course import CORRECTED, QUESTIONS, Course, require_all
from quizzer.bank.derived import CATALOGUE
from quizzer.common.storage import LOCAL_STUDENT, open_store
from quizzer.exams.exam import find_exam
from quizzer.exams.review import review_exam
from quizzer.web import accounts, routes
from quizzer.web.app import create_app
from quizzer.web.site import Site
from tests.web.school import Visitor, drawn_variant

BASELINE = "`GET /health`"
VISITS = 3  # One more is made to trace memory, which slows it.
PASSWORD = "a password for the tour"


def routes_of(app):
    modules = [
        import_module(f"{routes.__name__}.{one.name}") for one in pkgutil.iter_modules(routes.__path__)
    ]
    for route in [*app.routes, *(route for module in modules for route in module.router.routes)]:
        yield from (f"{method} {route.path}" for method in getattr(route, "methods", ()) if method != "HEAD")


class Timer:
    def __init__(self):
        self.seconds, self.megabytes = defaultdict(list), defaultdict(float)
        self.is_tracing = False

    def caller(self, visitor):
        def call(route, body=None, **values):
            """Values fill the path, and the rest are the query or the form. `body` is sent as JSON."""
            method, path = route.split()[:2]
            path = re.sub(r"{(\w+)}", lambda name: str(values.pop(name[1])), path)
            sent = {"data": {"csrf": visitor.csrf, **values}} if body is None else {"json": body}
            if self.is_tracing:
                tracemalloc.start()
            started = time.perf_counter()
            reply = visitor.send(method, path, **({"params": values} if method == "GET" else sent))
            if self.is_tracing:
                self.megabytes[route] = max(self.megabytes[route], tracemalloc.get_traced_memory()[1] / 1e6)
                tracemalloc.stop()
            else:
                self.seconds[route].append(time.perf_counter() - started)
            if reply.status_code >= 400 or (method == "GET" and reply.status_code != 200):
                raise RuntimeError(f"{route}: {reply.status_code} {reply.text[-2000:]}")
            if reply.headers.get("location") == "/sign-in" and path != "/sign-out":
                raise RuntimeError(f"{route}: not signed in")
            return reply

        return call


def last_segment(redirect):
    return redirect.headers["location"].rpartition("/")[2]


def study(call, course, db):
    for path in ("/", "/progress", "/progress/history.csv", "/api/progress", "/api/questions", "/mock"):
        call(f"GET {path}")
    call("GET /topics/{name}", name=course.rng.choice(list(course.bank.topics)))
    call("GET /derivations/{name}", name=course.rng.choice(list(CATALOGUE)))
    call("POST /plan", exam="14 days", minutes=40)
    call("GET /plan")
    token = last_segment(call("POST /practice"))
    part, key = next(iter(drawn_variant(db, token).full_marks.items()))
    call("GET /practice/{token}", token=token)
    call("POST /practice/{token}/reading", {"typed": key}, token=token)
    call("POST /practice/{token}", token=token, part=part, answer=key)
    token = call("POST /api/draws", {}).json()["id"]
    part, key = next(iter(drawn_variant(db, token).full_marks.items()))
    call("POST /api/draws/{draw}/answers", {"part": part, "answer": key}, draw=token)
    call("GET /api/draws/{draw}", draw=token)
    call("POST /plan/clear")


def sit(call, kind, paper):
    call(f"GET /{kind}/{{paper}}", paper=paper)
    for item in (1, 2, 3):
        call(f"GET /{kind}/{{paper}}/stems/{{item}}", paper=paper, item=item)
        answer = {"item": item, "part": 0, "typed": "3/4", "stamp": int(time.time() * 1000)}
        call(f"POST /{kind}/{{paper}}/answers", answer, paper=paper)
    call(f"GET /{kind}/{{paper}}/clock", paper=paper)
    call(f"POST /{kind}/{{paper}}/hand-in", paper=paper)


def sit_exams(call):
    mock = last_segment(call("POST /mock", minutes=45))
    sit(call, "mock", mock)
    call("GET /mock/{paper} (review)", paper=mock)
    call("GET /exams")
    papers = {one["exam"]: one["paper"] for one in call("GET /api/exams").json()}
    call("GET /exams/{paper} (marks)", paper=papers["mid"])
    call("POST /exams/{paper}/start", paper=papers["online"])
    sit(call, "exams", papers["online"])


def manage_account(call):
    call("GET /account")
    page = call("POST /account/tokens", label="tour").text
    call("POST /account/tokens/revoke", digest=re.findall(r"\b[0-9a-f]{64}\b", page)[-1])
    call("POST /account/password", old=PASSWORD, new=PASSWORD[::-1])


def join(call, student, link):
    for path in ("/health",) * 20 + ("/sign-in", "/static/markdown.css", "/static/site.css", "/openapi.json"):
        call(f"GET {path}")
    call("GET /join/{link}", link=link)
    call("POST /join/{link}", link=link, password=PASSWORD)
    call("POST /sign-in", student=student, password=PASSWORD)


def teach(call, course, db, student):
    for page in ("", "/students", "/mistakes", "/questions"):
        call(f"GET /teach{page}")
    call("GET /teach/preview", question=course.rng.choice(course.bank.ids))
    call("POST /teach/students/link", student=student)
    call("POST /teach/students/links", again=True)
    for page in ("", "/review", "/regrade", "/statistics", "/gradebook"):
        call(f"GET /teach/exam{page}", exam="mid")
    call("GET /api/results", exam="mid")
    call("GET /teach/exam/paper", exam="mid", student=student)
    decision = {"exam": "mid", "score": 0, "reason": "appeal"}
    part = course.bank.question(CORRECTED).parts[0].name
    call("POST /teach/exam/paper", student=student, item=1, part=part, **decision)
    with db.read() as connection:
        groups = review_exam(connection, find_exam(connection, "mid")).groups
    call("POST /teach/exam/review", group=groups[0].id, **decision)
    correction = {"way": "tolerance", "tolerance": f"within {course.rng.uniform(2, 20):.2f}%", "apply": True}
    call("POST /teach/exam/regrade", exam="mid", question=CORRECTED, **correction)
    call("POST /teach/exam/door", exam="online", is_open=True)
    call("POST /teach/exam/extra", exam="online", student=student, minutes=10)
    call("POST /teach/exam/collect", exam="online", student=student)
    call("POST /teach/exam/release", exam="mid", is_released=True)
    call("POST /api/submissions", course.attempts(len(course.students) * QUESTIONS // 30))
    call("POST /sign-out")


def open_school(course, learner):
    """One exam is marked and released, and another is open."""
    course.write_exam("mid")
    course.write_exam("online", "opens = 2020-01-01T00:00:00Z\nminutes = 60")
    for line in ("roster import roster.csv", "exam issue mid.toml", "exam issue online.toml"):
        course.output(line)
    course.write_answers("mid")
    course.output(f"grade history.json --student {learner} --json")
    course.output("grade answers")
    course.output("exam release mid")
    os.environ["QUIZZER_HOME"] = str(course.home)
    return Site(open_store(), course.bank)


def tour(folder, scale, rng):
    course, timer = Course(folder, scale, rng), Timer()
    learner, *visitors = rng.sample(course.students, VISITS + 2)
    site = open_school(course, learner)
    app, db = create_app(site), site.db

    def signed_in(who):
        secrets = (accounts.grant(db, kind, who, site.clock()) for kind in ("session", "token"))
        return timer.caller(Visitor(client, *secrets))

    def as_student(student):
        join(timer.caller(Visitor(client)), student, accounts.invite(db, [student], site.clock())[student])
        study(signed_in(learner), course, db)
        call = signed_in(student)
        sit_exams(call)
        manage_account(call)

    def as_instructor(student):
        teach(signed_in(LOCAL_STUDENT), course, db, student)

    with closing(db), TestClient(app, base_url="http://localhost", follow_redirects=False) as client:
        gc.freeze()  # As the server does.
        for visit in (as_student, as_instructor):
            for student in visitors:
                timer.is_tracing = student == visitors[-1]
                visit(student)
    require_all("routes", routes_of(app), timer.seconds)
    return {f"`{route}`": Cost(median(runs), timer.megabytes[route]) for route, runs in timer.seconds.items()}
