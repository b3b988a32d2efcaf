"""The main journeys, in Chromium against `quizzer serve`."""

import re
from datetime import UTC, datetime, timedelta

import httpx2
import pytest
from playwright.sync_api import expect

from quizzer.bank import Bank
from quizzer.exams.sitting import as_answers, saved_drafts
from quizzer.web.accounts import grant
from quizzer.web.server import listen
from quizzer_db.sittings import clocks
from tests.web.running import Server, chromium
from tests.web.school import ANN, Visitor, drawn_variant, enrol, issue, key_of

OPEN_NOW = "opens = 2020-01-01T00:00:00Z\nminutes = 60"

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def new_page(browser):
    """A visitor with their own cookies. A script error or a breach of the content policy fails the test."""
    faults, contexts = [], []

    def make(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Policy" in message.text and faults.append(message.text))
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    yield make
    for context in contexts:
        context.close()
    assert faults == []


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def as_when_busy(route):
    """The paper without its second question."""
    reply = route.fetch()
    body, count = re.subn(
        r'(?s)<div class="markdown"><figure>.*?</section>',
        '<div data-stem="2"></div></section>',
        reply.text(),
    )
    assert count == 1
    route.fulfill(response=reply, body=body)


def test_joining_practising_and_teaching(db, bank_folder, new_page):
    enrol(db)
    with Server(bank=bank_folder) as server:
        teacher, ann = new_page(), new_page(viewport={"width": 360, "height": 700}, locale="zh-CN")
        elsewhere = []
        ann.on("request", lambda request: request.url.startswith(server.url) or elsewhere.append(request.url))
        teacher.goto(server.url)
        expect(teacher).to_have_url(f"{server.url}/sign-in")
        teacher.goto(server.link)
        teacher.get_by_role("link", name="Teach").click()
        teacher.get_by_role("link", name="Students").click()
        teacher.get_by_role("button", name=f"New link {ANN}").click()

        ann.goto(teacher.inner_text("#link"))
        ann.get_by_label("密码").fill("correct horse")
        ann.keyboard.press("Enter")
        expect(ann.get_by_role("button", name="开始练习")).to_be_visible()
        ann.get_by_role("link", name="English").click()
        ann.get_by_role("link", name="Things").click()
        ann.get_by_role("button", name="Two steps").click()
        expect(ann.get_by_role("textbox")).to_be_focused()
        for number, key in enumerate(drawn_variant(db, ann.url.rpartition("/")[2]).full_marks.values(), 1):
            expect(ann.get_by_role("textbox")).to_be_focused()
            ann.wait_for_load_state()
            ann.keyboard.type(key)
            expect(ann.locator(".reading math").first).to_be_visible()
            ann.keyboard.press("Enter")
            expect(ann.locator(".verdict.correct")).to_have_count(number)
        expect(ann.get_by_role("button", name="Next question")).to_be_focused()
        assert fits(ann)

        ann.get_by_role("link", name="Things").click()
        ann.get_by_role("button", name="Grid").click()
        expect(ann.get_by_label("Row 1, column 1")).to_be_focused()
        ann.keyboard.type("1")
        for entry in ("4/2", "3", "4"):
            ann.keyboard.press("Tab")
            ann.keyboard.type(entry)
        ann.keyboard.press("Enter")
        expect(ann.locator(".verdict.correct")).to_be_visible()
        for name in ("Progress", "Plan", "Mock", "Exams", "Account"):
            ann.get_by_role("link", name=name, exact=True).click()
            expect(ann.get_by_role("heading", level=1)).to_contain_text(name)
            assert fits(ann)
        assert elsewhere == []


def test_an_exam_survives_a_dropped_connection_a_reload_and_a_killed_server(db, bank_folder, new_page):
    enrol(db)
    paper = issue(db, Bank([bank_folder]), OPEN_NOW, ["t/product", "t/grid", "t/fruit"])[ANN]
    page = new_page()
    first, state = page.locator("#item-1"), page.locator("#state")
    with Server(bank=bank_folder) as server:
        session = grant(db, "session", ANN, datetime.now(UTC))
        page.context.add_cookies([{"name": "quizzer", "value": session, "url": server.url}])
        page.goto(server.url)
        page.get_by_role("link", name="Go to the exam").click()
        page.get_by_role("button", name="Start the exam").click()
        expect(page.get_by_role("timer")).to_be_visible()
        page.route("**/exams/*", as_when_busy, times=1)
        page.reload()
        expect(page.get_by_role("timer")).to_have_text(re.compile("59:|1:00:00"))
        page.locator("#item-2").scroll_into_view_if_needed()
        expect(page.locator("#item-2 svg")).to_be_visible()
        page.locator(f"#item-3 [value={key_of(paper, 3)}]").check()
        for place, entry in enumerate("1234"):
            page.locator(".grid input").nth(place).fill(entry)
        expect(state).to_have_text("All saved")

        page.route("**/answers", lambda route: route.abort())
        first.get_by_role("textbox").fill("12")
        expect(first.locator(".saving")).to_contain_text("Not saved")
        page.get_by_label("Row 2, column 2").fill("4.0")
        page.route("**/exams/*", as_when_busy, times=1)
        page.reload()
        expect(first.get_by_role("textbox")).to_have_value("12")
        expect(page.get_by_label("Row 2, column 1")).to_have_value("3")
        expect(page.get_by_label("Row 2, column 2")).to_have_value("4.0")
        page.unroute("**/answers")
        expect(state).to_have_text("All saved")
        expect(first.locator(".saving")).to_have_text("Saved")
        server.process.kill()
        server.process.wait()

    with db.read() as connection:
        assert as_answers(saved_drafts(connection, paper.id))[1] == {"multiplied": "12"}
    first.get_by_role("textbox").fill(key_of(paper, 1))
    page.get_by_role("button", name="Hand in").click()
    page.get_by_role("dialog").get_by_role("button", name="Hand in").click()
    expect(page.get_by_role("alert")).to_contain_text("not saved yet")
    with Server(bank=bank_folder, port=server.port) as server:
        expect(state).to_have_text("All saved")
        with db.write() as connection:
            connection.execute(
                clocks.update(), {"started_at": datetime.now(UTC) - timedelta(minutes=59, seconds=58)}
            )
        page.reload()
        expect(page.get_by_text("Your paper is in")).to_be_visible()

        teacher = new_page()
        teacher.goto(server.link)
        teacher.goto(f"{server.url}/teach/exam?exam=mid")
        teacher.get_by_role("button", name="Release the marks").click()
        expect(teacher.get_by_role("button", name="Hide the marks again")).to_be_visible()
        page.reload()
        expect(page.locator(".big")).to_have_text("6 / 6")


def test_two_servers_share_one_postgresql(postgres_url, monkeypatch, request, bank_folder):
    monkeypatch.setenv("QUIZZER_DATABASE_URL", postgres_url)
    db = request.getfixturevalue("db")
    enrol(db)
    paper = issue(db, Bank([bank_folder]), OPEN_NOW)[ANN]
    session = grant(db, "session", ANN, datetime.now(UTC))
    with (
        Server(bank=bank_folder) as one,
        Server(bank=bank_folder) as other,
        httpx2.Client(base_url=one.url, trust_env=False, timeout=60) as to_one,
        httpx2.Client(base_url=other.url, trust_env=False, timeout=60) as to_other,
    ):
        here, there = Visitor(to_one, session), Visitor(to_other, session)
        path = here.practise("t/grid")
        there.form(path, part="m", answer="[[1, 2], [3, 4]]")
        assert "verdict correct" in here.get(path).text
        there.form(f"/exams/{paper.id}/start")
        assert here.save(paper.id, 1, "1234").status_code == 200
        one.process.kill()
        assert 'value="1234"' in there.get(f"/exams/{paper.id}").text


def test_a_port_in_use_is_explained(cli):
    with listen("127.0.0.1", 0) as taken:
        assert "--port" in cli("serve", "--port", taken.getsockname()[1], code=2).stderr
    assert "http://127.0.0.1:8000/join/" in cli("serve", "--link").stdout
